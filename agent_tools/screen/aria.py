"""Playwright's ARIA snapshots, with or without refs and boxes."""

import json
import re
from dataclasses import dataclass, field
from itertools import islice

import yaml

from agent_tools.screen.boxes import area
from agent_tools.screen.limits import MAX_NODES, DumpError, check_depth, check_limit
from agent_tools.screen.nodes import FIELDS, TOGGLES, Node, read_box
from agent_tools.screen.web import ROLES, name_without, web_node

_KEY = re.compile(r'(?P<role>[a-z][\w-]*)(?: +(?P<name>"(?:[^"\\]|\\.)*+"))?(?P<marks>(?: +\[[^][]*\])*+) *')
_ITEM = re.compile(r"^ *+- ", re.MULTILINE)
_MARK = re.compile(r"\[([\w-]+)(?:=([^]]*))?\]")
_FENCED = re.compile(r"^```yaml\n(.*?)(?:^(```)|\Z)", re.MULTILINE | re.DOTALL)
_FIELDS_IN_A_LABEL = 20
_NOT_AN_ITEM = 'expected an item such as - button "Save"; the snapshot may be cut short'


@dataclass(slots=True)
class _Item:
    """`- key`, `- key: text`, or `- key:` over a list."""

    key: str
    line: int
    text: str = ""
    children: list["_Item"] = field(default_factory=list)


def read_aria(text: str) -> Node:
    """Reads a bare snapshot, or the one fenced in a reply from Playwright's MCP server."""
    if fenced := _FENCED.search(text):
        if not fenced[2]:
            raise DumpError("the snapshot is cut short", text.count("\n") + 1)
        text = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]
    check_limit(sum(1 for _ in islice(_ITEM.finditer(text), MAX_NODES + 1)), MAX_NODES, "nodes")
    try:
        return Node(children=_nodes(_items(text), (0, 0))[0])
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise DumpError("the snapshot is cut short or is not valid YAML", mark.line + 1 if mark else None) from None


def _items(text: str) -> list[_Item]:
    """Built from the parser's events, so that aliases are never expanded and limits apply as it goes."""
    root = _Item("", 0)
    stack, count = [root], 0
    expects = "list"
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.ScalarEvent) and expects in ("item", "key"):
            count += 1
            check_limit(count, MAX_NODES, "nodes", line)
            stack[-1].children.append(_Item(event.value, line))
            expects = "value" if expects == "key" else "item"
        elif isinstance(event, yaml.ScalarEvent) and expects == "value" and (event.value or event.style):
            stack[-1].children[-1].text, expects = event.value, "end"
        elif isinstance(event, yaml.MappingStartEvent) and expects == "item":
            expects = "key"
        elif isinstance(event, yaml.MappingEndEvent) and expects == "end":
            expects = "item"
        elif isinstance(event, yaml.SequenceStartEvent) and expects in ("list", "value"):
            stack.append(root if expects == "list" else stack[-1].children[-1])
            check_depth(len(stack), line)
            expects = "item"
        elif isinstance(event, yaml.SequenceEndEvent):
            stack.pop()
            expects = "end"
        elif isinstance(event, yaml.NodeEvent):
            raise DumpError(_NOT_AN_ITEM, line)
    return root.children


def _nodes(items: list[_Item], origin: tuple[float, float]) -> tuple[list[Node], list[str]]:
    """The nodes for a list of siblings, and the values of the text boxes among and under them."""
    nodes: list[Node] = []
    typed: list[str] = []
    beside: list[str] = []
    for item in items:
        if not item.key.startswith("/"):
            node, values = _node(item, origin)
            nodes.append(node)
            typed += values
            beside += values if node.role == "textbox" else []
    for node in nodes:
        if node.role in TOGGLES or node.role in FIELDS:
            node.text = name_without(node.text, beside[:_FIELDS_IN_A_LABEL])
    return nodes, typed


def _node(item: _Item, origin: tuple[float, float]) -> tuple[Node, list[str]]:
    key = _KEY.fullmatch(item.key)
    if not key or not (key["role"] in ROLES or key["name"] or key["marks"] or item.text or item.children):
        raise DumpError(_NOT_AN_ITEM, item.line)
    role = key["role"]
    if role == "text":
        return Node("text", item.text), []
    try:
        name = json.loads(key["name"], strict=False) if key["name"] else ""
    except ValueError:
        raise DumpError("a name has a bad escape", item.line) from None
    marks = {mark: setting or "true" for mark, setting in _MARK.findall(key["marks"])}
    box = None
    if "box" in marks:
        left, top, right, bottom = read_box(marks["box"].split(","), item.line, sized=True)
        box = left + origin[0], top + origin[1], right + origin[0], bottom + origin[1]
    children, typed = _nodes(item.children, box[:2] if box and role == "iframe" else origin)
    children = [Node("text", item.text)] if item.text else children
    facts = {child.key: child.text for child in item.children if child.key.startswith("/")}
    name, value = name_without(name, typed) or facts.get("/placeholder", ""), ""
    if ROLES.get(role) in FIELDS:
        value = " ".join(child.text for child in children if child.role == "text")
    if role == "textbox":
        # A snapshot shows a password in the clear, and nothing in it tells that field from any other text box.
        typed, value = [value], ""
    if box and not area(box) and role != "option":
        return Node(children=[child for child in children if child.box or child.children]), typed
    handle = {"ref": marks.get("ref", ""), "url": facts.get("/url", "")}
    clickable = marks.get("cursor") == "pointer"
    return web_node(role, name, marks, children, value=value, box=box, handle=handle, clickable=clickable), typed
