"""The fitted weights that turn measured signs into probabilities."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from agent_tools.resolve.decoding import Doubles


def sign_matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> Doubles:
    return np.array([[row.get(name, 0) for name in names] for row in rows], np.float64).reshape(len(rows), len(names))


class Scale:
    """A linear model with one hidden layer beside it."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.names: list[str] = stored["signs"]
        self._weights = {name: np.array(stored[name]) for name in ("linear", "bias", "hidden", "hidden_bias", "output")}

    def __call__(self, rows: Sequence[Mapping[str, float]]) -> list[float]:
        signs, w = sign_matrix(rows, self.names), self._weights
        logits = signs @ w["linear"] + w["bias"] + np.tanh(signs @ w["hidden"] + w["hidden_bias"]) @ w["output"]
        return [float(p) for p in 1 / (1 + np.exp(-logits.clip(-30, 30)))]


class Weighing:
    """The contents of `gate.json`: a scale for the action, one for each argument, and each tier's threshold."""

    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        stored = json.loads(content)
        self.fingerprint = hashlib.sha256(content).hexdigest()[:8]
        self.action, self.argument = Scale(stored["action"]), Scale(stored["argument"])
        self.thresholds: dict[str, float] = stored["thresholds"]


@lru_cache(maxsize=4)
def load_weighing(folder: Path) -> Weighing:
    return Weighing(folder / "gate.json")
