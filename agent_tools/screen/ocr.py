"""OCR output, as Tesseract's TSV or as hOCR: words joined into phrases."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from agent_tools.context import Box
from agent_tools.screen.boxes import area, around
from agent_tools.screen.limits import MAX_NODES, DumpError, check_limit
from agent_tools.screen.markup import Element, parse_xml
from agent_tools.screen.nodes import Node, read_box

_PLACE = ("page_num", "block_num", "par_num", "line_num")
_BOX = ("left", "top", "width", "height")
_LINES = frozenset({"ocr_line", "ocrx_line", "ocr_caption", "ocr_header", "ocr_textfloat"})
_BBOX = re.compile(r"(?:^|;)\s*bbox\s([^;]*)")
_WIDEST_SPACE = 1.2  # in line heights
_WRAPPED_WORDS = 6


class _Word(NamedTuple):
    text: str
    box: Box


_Line = list[_Word]


def read_tesseract(text: str) -> Node:
    check_limit(text.count("\n"), MAX_NODES, "nodes")
    rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    all_quoted = text.lstrip().startswith('"')
    rows = [(number, [_unquoted(cell.strip(), all_quoted) for cell in cells]) for number, cells in rows]
    header = [name.lower() for name in rows[0][1]] if rows else []
    if missing := [name for name in ("level", *_PLACE, *_BOX, "text") if name not in header]:
        raise DumpError(f"the header has no column {missing[0]!r}", rows[0][0] if rows else 1)
    pages: dict[str, dict[tuple[str, str], dict[str, _Line]]] = {}
    page_size = math.inf, math.inf
    for number, cells in rows[1:]:
        row = dict(zip(header, cells, strict=False))
        if row.get("level") == "level":
            continue
        if len(cells) < len(header) - (header[-1] == "text") or any(cells[len(header) :]):
            raise DumpError(f"{len(cells)} columns, not {len(header)}; the file may be cut short", number)
        box = read_box((row[name] for name in _BOX), number, sized=True)
        if row["level"] == "1":
            page_size = box[2] - box[0], box[3] - box[1]
        if word := row.get("text"):
            if box[2] - box[0] > page_size[0] or box[3] - box[1] > page_size[1]:
                raise DumpError("a word is larger than its page; write numbers with no thousands separator", number)
            page, block, paragraph, line = (row[name] for name in _PLACE)
            pages.setdefault(page, {}).setdefault((block, paragraph), {}).setdefault(line, []).append(_Word(word, box))
    return _page([[list(lines.values()) for lines in page.values()] for page in pages.values()])


def _unquoted(cell: str, all_quoted: bool) -> str:
    """Tesseract quotes nothing; a spreadsheet quotes a cell that holds a quote mark, and doubles the mark."""
    is_quoted = cell[:1] == cell[-1:] == '"' and (all_quoted or '""' in cell[1:])
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def read_hocr(text: str) -> Node:
    pages = list(_find(parse_xml(text), frozenset({"ocr_page"})))
    if not pages:
        raise DumpError("no element has the class ocr_page")
    return _page([[_hocr_lines(part) for part in _find(page, _LINES | {"ocr_par"})] for page in pages])


def _find(element: Element, classes: frozenset[str]) -> Iterator[Element]:
    if not classes.isdisjoint(element.get("class").split()):
        yield element
    else:
        for child in element.children:
            yield from _find(child, classes)


def _hocr_lines(paragraph: Element) -> list[_Line]:
    lines = list(_find(paragraph, _LINES)) or [paragraph]
    return [[_hocr_word(word) for word in list(_find(line, frozenset({"ocrx_word"}))) or [line]] for line in lines]


def _hocr_word(element: Element) -> _Word:
    found = _BBOX.search(element.get("title"))
    return _Word(" ".join(element.text.split()), read_box(found[1].split() if found else (), element.line))


def _page(pages: list[list[list[_Line]]]) -> Node:
    if len(pages) > 1:
        raise DumpError(f"a screen is one page, and this has {len(pages)}")
    return Node(children=[_node(words) for page in pages for paragraph in page for words in _phrases(paragraph)])


def _runs(line: _Line) -> list[_Line]:
    """A line, split where the gap is too wide for a space."""
    words = [word for word in line if word.text and area(word.box)]
    height = max((word.box[3] - word.box[1] for word in words), default=0)
    runs: list[_Line] = []
    for word in words:
        last = runs[-1][-1].box if runs else None
        if last and max(word.box[0] - last[2], last[0] - word.box[2]) <= _WIDEST_SPACE * height:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _phrases(paragraph: list[_Line]) -> list[_Line]:
    """A long line goes on in the next if that one's first word would not have fitted."""
    lines = [runs for runs in map(_runs, paragraph) if runs]
    margin = max((runs[-1][-1].box[2] for runs in lines), default=0)
    phrases: list[_Line] = []
    above = None
    for runs in lines:
        first = runs[0][0]
        is_item = not first.text[0].isalnum() and len(first.text) == 1
        if above and len(runs) == 1 and not is_item and _wraps(above, first.box, margin):
            phrases[-1] += runs[0]
        else:
            phrases += [list(run) for run in runs]
        above = around(word.box for word in runs[0]) if len(runs) == 1 and len(runs[0]) >= _WRAPPED_WORDS else None
    return phrases


def _wraps(line: Box, word: Box, margin: float) -> bool:
    height = line[3] - line[1]
    return word[1] - line[3] < 1.2 * height and line[2] + height + word[2] - word[0] > margin


def _node(words: _Line) -> Node:
    box = around(word.box for word in words)
    starts = accumulate((len(word.text) + 1 for word in words), initial=0)
    placed = [(start, word.box) for start, word in zip(starts, words, strict=False)]
    return Node("text", " ".join(word.text for word in words), box=box, target=box, words=placed)
