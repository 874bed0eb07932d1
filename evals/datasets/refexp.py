"""UIBert RefExp: expressions for the elements of Android screens.

The candidates are the leaves of the view hierarchy, which is what a dump holds. The upstream's own candidates have no
text, and its answer was added to them separately.
"""

import re
from collections.abc import Iterator

from agent_tools.evals.datasets.boxes import HEIGHT, WIDTH, is_visible, share_inside
from agent_tools.evals.datasets.records import Record, Rows, entity, reference_case, tidy
from agent_tools.evals.datasets.tfrecord import Example, read_examples
from agent_tools.evals.datasets.upstreams import UIBERT, Clones
from agent_tools.screen.boxes import overlap

_FILES = {"train": "ref_exp/dev.tfrecord", "test": "ref_exp/test.tfrecord"}
_SYSTEM_BARS = ("navigationBarBackground", "statusBarBackground")
_SLICES = {
    "visual": r"red|blue|green|yellow|orange|pink|purple|black|white|gr[ae]y|colou?r(ed)?|image of|picture of",
    "spatial": r"left|right|top|bottom|above|below|beside|next to|under|before|after"
    r"|first|second|third|fourth|last|\d(st|nd|rd|th)",
}


def _examples(clones: Clones, split: str) -> Iterator[Example]:
    return read_examples(clones.read(UIBERT, _FILES[split]))


def screen_ids(clones: Clones, split: str) -> set[int]:
    """The Rico ids of the screens that a split draws on."""
    return {int(example["image/id"][0]) for example in _examples(clones, split)}


def _boxes(example: Example, part: str) -> list[list[int]]:
    scales = {"xmin": WIDTH, "ymin": HEIGHT, "xmax": WIDTH, "ymax": HEIGHT}
    edges = ([round(v * scale) for v in example[f"image/{part}/bbox/{edge}"]] for edge, scale in scales.items())
    return [list(box) for box in zip(*edges, strict=True)]


def _leaves(example: Example) -> list[Record]:
    columns = (example[f"image/view_hierarchy/{name}"] for name in ("class/name", "text", "description", "id/name"))
    leaves = []
    for box, widget, text, description, name in zip(_boxes(example, "view_hierarchy"), *columns, strict=True):
        blank = widget == "View" and not (text or description or name)
        words = " ".join(re.findall(r"[a-z0-9]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()))
        leaf = entity(widget.lower(), "screen", tidy(text), box, description=tidy(description), resource_id=words)
        if is_visible(box) and not blank and name not in _SYSTEM_BARS and leaf not in leaves:
            leaves.append(leaf)
    return leaves


def _leaf_at(marked: list[int], boxes: list[list[int]]) -> int | None:
    """The leaf that the rater marked, unless none fits or another lies on top of it."""
    (fit, best), (_, second), *_ = sorted(((overlap(marked, box), n) for n, box in enumerate(boxes)), reverse=True)
    fits = fit > 0.5 or (fit > 0.15 and share_inside(marked, boxes[best]) > 0.85)
    return best if fits and overlap(boxes[best], boxes[second]) <= 0.8 else None


def derive(clones: Clones) -> Rows:
    for split in _FILES:
        for example in _examples(clones, split):
            leaves, query = _leaves(example), example["image/ref_exp/text"][0]
            marked = _boxes(example, "object")[example["image/ref_exp/label"][0]]
            if len(leaves) < 2 or (meant := _leaf_at(marked, [leaf["box"] for leaf in leaves])) is None:
                continue
            slice_ = next((name for name, cues in _SLICES.items() if re.search(rf"\b({cues})\b", query)), "named")
            yield split, reference_case(f"refexp-{example['image/id'][0]}", slice_, tidy(query), leaves, [meant])
