"""Plain text: a row for each line, and a column at each tab or run of spaces."""

import re

from agent_tools.screen.limits import MAX_CHARACTERS, MAX_NODES, check_limit
from agent_tools.screen.nodes import Node


def read_plain(text: str) -> Node:
    check_limit(len(text), MAX_CHARACTERS, "characters of text")
    check_limit(text.count("\n") + len(re.findall(r"\t| {2,}", text)), MAX_NODES, "nodes")
    rows = (re.split(r"\t| {2,}", line.strip(" ")) for line in text.split("\n") if line.strip())
    return Node(children=[Node("row", children=[Node("text", cell) for cell in row]) for row in rows])
