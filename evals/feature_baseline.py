"""A resolver in the manner of MARRS, ReALM's baseline: hand-made features of category, place and text."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from agent_tools.context import Entity, Request
from agent_tools.errors import InputError
from agent_tools.evals.grading import ReferenceLabels, read_labels
from agent_tools.evals.selection import Selection, case_files, split_of
from agent_tools.resolve.cues import read_cues
from agent_tools.resolve.decoding import Doubles, softmax
from agent_tools.resolve.geometry import rank_features
from agent_tools.resolve.result import Resolution
from agent_tools.resolve.serialise import arranged
from agent_tools.text import spaced, stems, words

Features = dict[str, float]
_CASES_A_FILE, _EPOCHS, _RATE = 1000, 3, 0.3
_DIRECTIONS = {"left", "right", "top", "upper", "bottom", "lower", "middle", "center", "corner"}
_PLURALS = {"all", "both", "every", "each", "them", "these", "those"}


def _features(request: Request) -> tuple[list[Entity], list[Features]]:
    """The entities in reading order, and features for each of them and lastly for "none"."""
    said = words(request.query)
    terms, cues = stems(said), read_cues(said)
    rows, rest = arranged(request)
    lines = [*rows, *([item] for item in rest)]
    placed = [(item, line) for line in lines for item in line if isinstance(item, Entity)]
    entities = [entity for entity, _ in placed]
    ranks = rank_features([(e.origin, e.type) for e in entities], range(len(entities)), cues.places)
    width, height = (max([1.0, *(e.box[n] for e in entities if e.box)]) for n in (2, 3))
    last_turn = stems(request.history[-1].text) if request.history else set()
    found = []
    for (entity, line), rank in zip(placed, ranks, strict=True):
        name, facts = stems(entity.text), stems(" ".join(map(spaced, entity.facts.values())))
        beside = stems(" ".join(item.text for item in line if item is not entity))
        texts = {"name": name, "facts": facts, "type": stems(spaced(entity.type)), "beside": beside}
        row: Features = {f"overlap {part}": math.log1p(len(terms & text)) for part, text in texts.items()}
        row["overlap all"] = math.log1p(len(terms & (name | facts)))
        row["name covered"] = len(terms & name) / max(1, len(name))
        row["negated"] = math.log1p(len(cues.negated & (name | facts)))
        row["just mentioned"] = len(name & last_turn) / max(1, len(name))
        row["place named"] = rank[0]
        row |= dict.fromkeys([f"is {entity.type}", *(f"{term} means {entity.type}" for term in sorted(terms))], 1.0)
        if box := entity.box:
            for direction in sorted(_DIRECTIONS.intersection(said)):
                for axis, offset in (("x", (box[0] + box[2]) / width - 1), ("y", (box[1] + box[3]) / height - 1)):
                    row |= {f"{direction} {axis}": offset, f"{direction} far {axis}": abs(offset)}
        found.append(row)
    best = max((row["overlap all"] for row in found), default=0)
    for row in found:
        row["best overlap"] = 0 < row["overlap all"] == best
    return entities, [*found, dict.fromkeys(["none", *(f"{term} means none" for term in sorted(terms))], 1.0)]


def training_files(path: Path) -> list[Path]:
    """A folder's `train` files, or one file. Splits that are kept for measuring are refused."""
    if path.is_dir():
        return [file for file in case_files(path) if split_of(file) == "train" and file.parent.name != "assistant"]
    if split_of(path) in ("test", "dev") or path.absolute().parent.name == "assistant":
        raise InputError(f"{path}: is kept for measuring, so nothing is fitted on it")
    return [path]


class FeatureResolver:
    """A softmax over the entities and "none". A plural request gets every entity that is near the likeliest."""

    def __init__(self) -> None:
        self._weights: dict[str, float] = {}

    def _probabilities(self, rows: Sequence[Features]) -> Doubles:
        return softmax(np.array([sum(self._weights.get(k, 0.0) * v for k, v in row.items()) for row in rows]))

    @classmethod
    def fitted(cls, path: Path) -> Self:
        """Fit by AdaGrad on up to 1,000 reference cases from each training file at `path`."""
        examples = []
        for file in training_files(path):
            for case in Selection(only=["query"], sample=_CASES_A_FILE).cases(file):
                labels = read_labels(case)
                assert isinstance(case.inputs, Request) and isinstance(labels, ReferenceLabels)
                entities, rows = _features(case.inputs)
                meant = np.array([*(entity.id in labels.answer for entity in entities), not labels.answer])
                examples.append((rows, meant / meant.sum()))
        if not examples:
            raise InputError(f"{path}: holds no reference cases to fit on; in a folder, they are in train.jsonl")
        model, draw = cls(), random.Random(0)
        squares: defaultdict[str, float] = defaultdict(lambda: 1.0)
        for _ in range(_EPOCHS):
            for rows, target in draw.sample(examples, len(examples)):
                gradient: defaultdict[str, float] = defaultdict(float)
                for row, error in zip(rows, (target - model._probabilities(rows)).tolist(), strict=True):
                    for name, value in row.items():
                        gradient[name] += error * value
                for name, slope in gradient.items():
                    squares[name] += slope**2
                    model._weights[name] = model._weights.get(name, 0.0) + _RATE * slope / math.sqrt(squares[name])
        return model

    def resolve(self, request: Request) -> Resolution:
        entities, rows = _features(request)
        *chances, none = self._probabilities(rows).tolist()
        by_id = {entity.id: chance for entity, chance in zip(entities, chances, strict=True)}
        if none >= (best := max(chances, default=0)):
            return Resolution.of(request, (), by_id, confidence=none)
        plural = _PLURALS.intersection(words(request.query))
        ids = [i for i, chance in by_id.items() if chance >= best / 2] if plural else [entities[chances.index(best)].id]
        return Resolution.of(request, ids, by_id, confidence=sum(by_id[i] for i in ids))
