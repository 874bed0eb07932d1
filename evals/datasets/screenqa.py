"""Screen Annotation's Rico screens: with ScreenQA's questions as `screenqa`, and on their own as `screen_pool`."""

import csv
import io
import re

from agent_tools.evals.datasets import refexp
from agent_tools.evals.datasets.boxes import HEIGHT, WIDTH
from agent_tools.evals.datasets.records import Record, Rows, entity, reference_case, tidy
from agent_tools.evals.datasets.upstreams import SCREEN_ANNOTATION, SCREEN_QA, Clones
from agent_tools.screen.boxes import overlap

Screens = dict[int, list[Record]]

_FILES = {"train": "short_answers/validation.json", "test": "short_answers/test.json"}
# `TYPE text left right top bottom` on a grid of 1,000, with commas between siblings and brackets around children.
_ELEMENT = re.compile(
    r"(?:^|, |\()(MAP|[A-Z_]{4,}) (.*?) ?(\d{1,3}) (\d{1,3}) (\d{1,3}) (\d{1,3})"
    r"(?=\)*$|\)*, [A-Z_]{3,} | \([A-Z_]{3,} )"
)
_TYPES = {"PICTOGRAM": "icon", "LABEL": "text"}
_NAVIGATION_BAR_TOP = 1780
# An element's text does not show its state or its looks.
_ABOUT_STATE = re.compile(
    r"\b(select(ed)?|status|chosen|checked|enabled|turned|highlighted|(which|what) tab|stars?|colou?r)\b"
    r"|^(is|are|do|does|has|have|can)\b"
)
_NO_ANSWER = "<no answer>"


def _elements(annotation: str) -> list[Record]:
    """The elements that have text. Images, and icons with long names, carry only a machine's caption."""
    elements: list[Record] = []
    for kind, words, left, right, top, bottom in _ELEMENT.findall(annotation):
        edges = [(left, WIDTH), (top, HEIGHT), (right, WIDTH), (bottom, HEIGHT)]
        text, box = tidy(words), [round(int(edge) * (size / 1000)) for edge, size in edges]
        if not text or kind == "IMAGE" or (kind == "PICTOGRAM" and (box[1] > _NAVIGATION_BAR_TOP or len(text) > 25)):
            continue
        if not any(other["text"] == text and overlap(other["box"], box) > 0.1 for other in elements):
            elements.append(entity(_TYPES.get(kind, kind.lower()), "screen", text, box))
    return elements


def _screens(clones: Clones) -> Screens:
    _, *rows = csv.reader(io.StringIO(clones.text(SCREEN_ANNOTATION, "valid.csv")))
    screens = {int(id_): _elements(annotation) for id_, annotation in rows}
    return {id_: elements for id_, elements in screens.items() if len(elements) >= 3}


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", text.lower()))


def _answering(elements: list[Record], answers: list[str]) -> set[int] | None:
    """The one element that holds a rater's answer, or one for each item of a list. `None` if that is unclear."""
    if _NO_ANSWER in answers:
        return set() if len(answers) == 1 else None
    texts, phrases = [_plain(element["text"]) for element in elements], list(filter(None, map(_plain, answers)))
    holding = {
        n
        for n, text in enumerate(texts)
        if elements[n]["type"] != "icon" and any(f" {phrase} " in f" {text} " for phrase in phrases)
    }
    if holding:
        return holding if len(holding) == 1 else None
    items = [_plain(item) for item in max((re.split(r", and |, | and ", answer) for answer in answers), key=len)]
    return set(map(texts.index, items)) if len(items) > 1 and all(texts.count(i) == 1 for i in items) else None


def _cases(clones: Clones, screens: Screens, split: str) -> list[tuple[int, Record]]:
    """Cases after their screens' ids. Screens on the other side of RefExp's split are left out."""
    barred = refexp.screen_ids(clones, "test" if split == "train" else "train")
    cases = []
    for n, asked in enumerate(clones.json(SCREEN_QA, _FILES[split])):
        id_, question = asked["image_id"], asked["question"]
        if id_ not in screens or id_ in barred or _ABOUT_STATE.search(question.lower()):
            continue
        if (meant := _answering(screens[id_], asked["ground_truth"])) is not None:
            slice_ = {0: "none", 1: "single"}.get(len(meant), "multi")
            cases.append((id_, reference_case(f"screenqa-{id_}-{n}", slice_, question, screens[id_], meant)))
    return cases


def derive(clones: Clones) -> Rows:
    screens = _screens(clones)
    return ((split, case) for split in _FILES for _, case in _cases(clones, screens, split))


def derive_pool(clones: Clones) -> Rows:
    """The screens that are in no test split."""
    screens = _screens(clones)
    tested = refexp.screen_ids(clones, "test") | {id_ for id_, _ in _cases(clones, screens, "test")}
    return ((None, {"id": f"rico-{id_}", "entities": screens[id_]}) for id_ in screens if id_ not in tested)
