"""Phones, emails, addresses, links, dates and money in a screen's phrases, as things of their own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from agent_tools.screen.boxes import around
from agent_tools.screen.nodes import TEXTS, Node
from agent_tools.values import CONTACT_TYPES, detect

_TYPES = CONTACT_TYPES | {"date": "date_time", "time": "date_time", "money": "money"}
_RANGE = re.compile(r" ?(?:[-–—]|to) ?", re.IGNORECASE)
_DATE_AND_TIME = re.compile(r",? (?:at )?|T", re.IGNORECASE)
_GOES_ON = re.compile(r"-\d")
_WORD = re.compile(r"\w[^ ]*")
_LABEL_WORDS = 2
_CONTEXT_WORDS = 4


class _Span(NamedTuple):
    kind: str
    start: int
    end: int


def with_values(nodes: list[Node]) -> Iterator[Node]:
    """A phrase that is a value takes its type; one with a short label is split; a longer one is kept beside it."""
    rest = nodes[::-1]
    while rest:
        node = rest.pop()
        spans = _spans(node.text) if node.role in TEXTS | {"link"} and not node.is_label else []
        if spans and rest and (whole := _whole_address(node, spans[-1], rest[-1])):
            rest[-1] = whole
        elif spans:
            yield from _split(node, spans)
        else:
            yield node


def _spans(text: str) -> list[_Span]:
    """A range, and a date with its time, count as one value."""
    spans: list[_Span] = []
    for found in detect(text):
        if spans and (last := spans[-1]).kind in ("date", "time", "money") and _TYPES[last.kind] == _TYPES[found.kind]:
            joint = _RANGE if last.kind == found.kind else _DATE_AND_TIME
            if joint.fullmatch(text, last.end, found.start):
                spans[-1] = _Span(found.kind, last.start, found.end)
                continue
        spans.append(_Span(found.kind, found.start, found.end))
    return [span for span in spans if not _GOES_ON.match(text, span.end)]


def _whole_address(street: Node, span: _Span, town: Node) -> Node | None:
    """The two as one, if `town` is the next line of the address that `street` ends with."""
    if span.kind != "address" or town.role != street.role or not re.search(r"[,\d]", town.text):
        return None
    text = f"{street.text.rstrip(',')}, {town.text}"
    if not (street.box and town.box and _Span("address", span.start, len(text.rstrip(",."))) in _spans(text)):
        return None
    box = around([street.box, town.box])
    if box[3] - box[1] > 4 * (street.box[3] - street.box[1]):
        return None
    return replace(street, text=text, box=box, words=[])


def _split(node: Node, spans: list[_Span]) -> Iterator[Node]:
    edges = [0, *(edge for span in spans for edge in span[1:]), len(node.text)]
    gaps = list(zip(edges[::2], edges[1::2], strict=True))
    words = [_WORD.findall(node.text, *gap) for gap in gaps]
    spare = sum(map(len, words))
    if not spare and len(spans) == 1:
        yield replace(node, role=_TYPES[spans[0].kind], text=node.text[spans[0].start : spans[0].end])
        return
    is_short = spare <= _LABEL_WORDS
    is_captioned = not any(words[1:]) and node.text[: spans[0].start].rstrip().endswith(":")
    if node.role == "link" and is_short:
        yield node
        return
    if keeps_phrase := (node.role == "link" or not (is_short or is_captioned)):
        yield node
    for gap, before, span in zip(gaps, words, [*spans, None], strict=True):
        if before and not keeps_phrase:
            yield replace(_part(node, *gap), is_label=True)
        if span:
            context = " ".join(before[-_CONTEXT_WORDS:]) if keeps_phrase else ""
            yield replace(_part(node, span.start, span.end), role=_TYPES[span.kind], description=context)


def _part(node: Node, start: int, end: int) -> Node:
    """Placed by its words if OCR measured them, else by its share of the phrase's width."""
    part = replace(node, text=node.text[start:end], words=[])
    if node.words:
        first = bisect_right(node.words, start + (node.text[start] == " "), key=lambda word: word[0]) - 1
        last = bisect_left(node.words, end, key=lambda word: word[0])
        part.box = part.target = around(box for _, box in node.words[first : max(last, first + 1)])
    elif node.box:
        left, top, right, bottom = node.box
        step = (right - left) / len(node.text)
        part.box = round(left + start * step, 1), top, round(left + end * step, 1), bottom
    return part
