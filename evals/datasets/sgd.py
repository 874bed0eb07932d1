"""Reads Schema-Guided Dialogue, from which one reference set and one gate set are derived."""

import re
from collections.abc import Iterator

from agent_tools.evals.datasets.records import Record
from agent_tools.evals.datasets.upstreams import SGD, Clones

ROLES = {"USER": "user", "SYSTEM": "assistant"}
# The published figures and the shipped weights rest on sets derived without these files.
_LEFT_OUT = {
    "train": {37, *range(52, 57), 58, 60, 66, 68, *range(70, 86), 93, 94, 104, 117, 118},
    "test": {12, 16, 19, 22, 23, *range(26, 30), 31},
}


def dialogue_files(clones: Clones, split: str) -> Iterator[list[Record]]:
    for path in clones.paths(SGD, split):
        if (number := re.search(r"dialogues_(\d+)", path)) and int(number[1]) not in _LEFT_OUT[split]:
            yield clones.json(SGD, path)


def acts(frame: Record, *names: str) -> list[Record]:
    return [action for action in frame["actions"] if action["act"] in names]
