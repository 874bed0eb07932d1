"""The one tree that every format is read into."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from agent_tools.context import Box
from agent_tools.screen.limits import DumpError
from agent_tools.text import one_line

TOGGLES = frozenset({"checkbox", "radio_button", "switch"})
FIELDS = frozenset({"textbox", "dropdown", "slider"})
CONTROLS = TOGGLES | FIELDS | {"button", "image_button", "link", "tab", "menu_item", "option"}
IMAGES = frozenset({"image", "image_view"})
TEXTS = frozenset({"text", "text_view", "heading"})
STRUCTURE = frozenset({"group", "line", "table", "row"})


@dataclass(slots=True, eq=False)
class Node:
    """A part of a screen. `role` is an entity type, or one of `STRUCTURE` for a node that only holds others.

    `box` is where the node lies, measured or estimated; `target` is where a click reaches it, and is only ever
    measured. `words` gives OCR's box for each word, by its offset in `text`.
    """

    role: str = "group"
    text: str = ""
    description: str = ""
    value: str = ""
    name: str = ""
    states: list[str] = field(default_factory=list)
    clickable: bool = False
    is_label: bool = False
    box: Box | None = None
    target: Box | None = None
    handle: dict[str, str] = field(default_factory=dict)
    words: list[tuple[int, Box]] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text, self.description, self.value = one_line(self.text), one_line(self.description), one_line(self.value)
        self.handle = {key: value for key, value in self.handle.items() if value}


def states_of(role: str, *, checked: bool, selected: bool, disabled: bool) -> list[str]:
    on, off = ("on", "off") if role == "switch" else ("checked", "unchecked")
    states = [on] if checked else [off] if role in TOGGLES else []
    return states + ["selected"] * selected + ["disabled"] * disabled


def read_box(numbers: Iterable[str], line: int | None, *, sized: bool = False) -> Box:
    """Left, top, right and bottom; or, if `sized`, left, top, width and height."""
    try:
        left, top, third, fourth = map(float, numbers)
    except ValueError:
        raise DumpError("a box needs four numbers", line) from None
    box = (left, top, left + third, top + fourth) if sized else (left, top, third, fourth)
    if not math.isfinite(sum(box)):
        raise DumpError("a box needs four finite numbers", line)
    return box
