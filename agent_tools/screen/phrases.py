"""From a tree to the things that a person sees on it, each once."""

from dataclasses import replace
from itertools import pairwise

from agent_tools.screen.boxes import around
from agent_tools.screen.nodes import CONTROLS, FIELDS, IMAGES, STRUCTURE, TEXTS, TOGGLES, Node


def visible(root: Node) -> list[Node]:
    """The phrases and controls under `root`, in the order of the source."""
    distinct: dict[object, Node] = {}
    for node in _things(root):
        distinct.setdefault((node.role, node.text, node.box), node)
    nodes = list(distinct.values())
    for pair in pairwise(nodes):
        for label, control in (pair, pair[::-1]):
            if label.role in TEXTS and control.role in TOGGLES | FIELDS and _same(label.text, control.text):
                label.is_label = True
    return nodes


def _squashed(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _same(one: str, other: str) -> bool:
    return _squashed(one) == _squashed(other)


def _things(node: Node) -> list[Node]:
    below: list[Node] = []
    for child in node.children:
        below += _things(child)
        if not child.handle and child.role == "text" and "ref" in node.handle:
            child.handle = {"parent_ref": node.handle["ref"]}
    if node.role in CONTROLS or (node.clickable and node.role in IMAGES):
        return _control(node, below)
    if node.role in IMAGES:
        return [node, *below]
    if node.role in STRUCTURE and node.clickable:
        return _clickable(node, below)
    if not any(map(str.isalnum, node.text)) and not (node.text and node.clickable):
        return below
    if any(_same(node.text, part.text) for part in below):
        return _undecorated(below)
    return [replace(node, role="text") if node.role in STRUCTURE else node, *below]


def _undecorated(parts: list[Node]) -> list[Node]:
    return [part for part in parts if part.role not in IMAGES or part.clickable]


def _control(node: Node, below: list[Node]) -> list[Node]:
    """A control is one thing with the text and pictures in it. Only another control in it stands apart."""
    inner = [part for part in below if part.role in CONTROLS or part.clickable]
    content = [part for part in below if part.role not in CONTROLS and not part.clickable]
    name = _squashed(node.text)
    unsaid = " ".join(part.text for part in content if _squashed(part.text) not in name)
    if node.text:
        node.description = node.description or unsaid
    else:
        node.text = unsaid
        node.name = node.name or next((part.name for part in content if part.name), "")
    return [node, *(part for part in inner if not (part.text and _same(part.text, node.text)))]


def _clickable(node: Node, below: list[Node]) -> list[Node]:
    """A row, card or tab that takes the clicks on what it holds."""
    texts = [part for part in below if part.role in TEXTS and not part.clickable]
    parts = _undecorated(below) if texts else below
    passive = [part for part in parts if not part.clickable]
    for part in passive:
        if part.role not in CONTROLS or part.role in TOGGLES:
            part.target = part.target or node.target
            part.handle = node.handle | part.handle
            part.states += [state for state in node.states if state not in part.states]
            part.clickable = bool(texts) or part.role in TOGGLES
    toggles = [part for part in passive if part.role in TOGGLES]
    if len(toggles) == 1 and texts and not toggles[0].text:
        toggles[0].text, texts[0].is_label = texts[0].text, True
    said = _squashed("".join(part.text for part in parts))
    if node.text and _squashed(node.text) in said and (texts or any(_same(node.text, part.text) for part in parts)):
        return parts
    if not node.text and any(part.role not in IMAGES or part.clickable for part in parts):
        return parts
    if not node.text and not parts and node.children:
        return []
    boxes = [part.box for part in parts if part.box]
    button = replace(node, role="button", box=node.box or (around(boxes) if boxes else None))
    repeated = {part for part in texts if _squashed(part.text) in _squashed(node.text)}
    return _control(button, [part for part in parts if part not in repeated])
