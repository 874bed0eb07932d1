"""Boxes for nodes that came without one, so that the resolver can tell rows, columns and order."""

from itertools import groupby

from agent_tools.context import Box
from agent_tools.screen.nodes import CONTROLS, STRUCTURE, Node

_LINE, _COLUMN = 24, 200
_OFF_SCREEN = -10_000
_LETTER = 8


def place(root: Node) -> None:
    """Give every node that shows something a box."""
    if _has_box(root):
        _fill(root, (0, 0, 0, 0))
        return
    slots: list[tuple[Node, int, int]] = []
    lines = _stack(root, 0, 0, 0, slots)
    columns = max((column for _, _, column in slots), default=0) + 1
    # Far above and to the left of any screen, where a click can hit nothing.
    for node, line, column in slots:
        left, top = _OFF_SCREEN + (column - columns) * _COLUMN, _OFF_SCREEN + (line - lines) * _LINE
        node.box = (left, top, left + _COLUMN - 20, top + _LINE - 4)


def _has_box(node: Node) -> bool:
    return node.box is not None or any(map(_has_box, node.children))


def _stack(node: Node, line: int, column: int, width: int, slots: list[tuple[Node, int, int]]) -> int:
    """Lay `node` out from `line` down, and return the next free line. `width` is the column count of its table."""
    if node.role not in STRUCTURE or node.text:
        slots += [(part, line, column) for part in _flattened(node)]
        return line + 1
    if node.role == "table":
        width = max((len(row.children) for row in _flattened(node) if row.role == "row"), default=0)
    if node.role == "row":
        # Spans are not recorded. A short row most often follows a header that spans rows, so it is set to the right.
        first = column + max(0, width - len(node.children))
        ends = [_stack(cell, line, first + n, 0, slots) for n, cell in enumerate(node.children)]
        return max(ends, default=line)
    for is_inline, run in groupby(node.children, lambda child: child.role not in STRUCTURE):
        children = list(run)
        if is_inline and (node.role == "line" or _is_labelled_control(children)):
            for n, child in enumerate(children):
                _stack(child, line, column + n, 0, slots)
            line += 1
        else:
            for child in children:
                line = _stack(child, line, column, width, slots)
    return line


def _is_labelled_control(run: list[Node]) -> bool:
    return len(run) == 2 and run[0].text == run[1].text and any(node.role in CONTROLS for node in run)


def _flattened(node: Node) -> list[Node]:
    nodes = [node]
    for part in nodes:
        nodes += part.children
    return nodes


def _fill(node: Node, outer: Box) -> None:
    """Put bare text in the room that its measured siblings leave."""
    outer = node.box or outer
    runs = [list(run) for _, run in groupby(node.children, lambda child: child.box is None)]
    for n, run in enumerate(runs):
        if run[0].box is None:
            before, after = runs[n - 1][-1].box if n else None, runs[n + 1][0].box if n + 1 < len(runs) else None
            for child in run:
                if child.text or child.role not in STRUCTURE:
                    child.box = _room(outer, before, after, len(child.text) * _LETTER)
    for child in node.children:
        _fill(child, outer)


def _room(outer: Box, before: Box | None, after: Box | None, length: int) -> Box:
    top, bottom = before[3] if before else outer[1], after[1] if after else outer[3]
    if bottom - top >= _LINE / 2 or not (beside := before or after):
        return outer[0], min(top, bottom), outer[2], max(top, bottom)
    left = before[2] if before else outer[0]
    right = after[0] if after and after[0] > left else min(outer[2], left + length)
    return left, beside[1], max(right, left + 1), beside[3]
