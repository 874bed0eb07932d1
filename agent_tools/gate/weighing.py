"""The fitted weights that turn measured signs into probabilities."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from agent_tools.resolve.decoding import Doubles

# Starts the name of each sign that comes from a model.
OPINION = "model_"


def sign_matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> Doubles:
    return np.array([[row.get(name, 0) for name in names] for row in rows], np.float64).reshape(len(rows), len(names))


def logits(stage: Mapping[str, Any], rows: Sequence[Mapping[str, float]]) -> Doubles:
    """A linear model with one hidden layer beside it."""
    signs = sign_matrix(rows, stage["signs"])
    hidden = np.tanh(signs @ stage["hidden"] + stage["hidden_bias"]) @ stage["output"]
    return np.asarray(signs @ stage["linear"] + stage["bias"] + hidden)


def with_traced(rows: Sequence[Mapping[str, float]], traced: Doubles) -> list[dict[str, float]]:
    """The second stage's inputs: every sign, and what the first stage made of the trace."""
    return [{**row, "traced": logit / 2} for row, logit in zip(rows, traced, strict=True)]


class Scale:
    """Two stages. The first reads the trace alone, so it is fitted on every labelled call. The second adds the model's
    opinions, and is fitted only on calls that the model has not trained on.
    """

    def __init__(self, stored: Sequence[Mapping[str, Any]]) -> None:
        self._first, self._second = (
            {name: value if name == "signs" else np.array(value) for name, value in stage.items()} for stage in stored
        )

    def __call__(self, rows: Sequence[Mapping[str, float]]) -> list[float]:
        found = logits(self._second, with_traced(rows, logits(self._first, rows)))
        return [float(p) for p in 1 / (1 + np.exp(-found.clip(-30, 30)))]


class Weighing:
    """The contents of `gate.json`: a scale for the action, one for each argument, and each tier's threshold."""

    def __init__(self, content: bytes) -> None:
        stored = json.loads(content)
        self.fingerprint = hashlib.sha256(content).hexdigest()[:8]
        self.action, self.argument = Scale(stored["action"]), Scale(stored["argument"])
        self.thresholds: dict[str, float] = stored["thresholds"]


@lru_cache(maxsize=4)
def load_weighing(folder: Path) -> Weighing:
    return Weighing((folder / "gate.json").read_bytes())
