"""Word vectors, which tell the model that "fruit" is near "bananas"."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from agent_tools.resolve.geometry import Floats


class Lexicon:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            words = stored["words"].tobytes().decode().split()
            self._vectors = stored["vectors"]
        self._rows = dict(zip(words, range(len(words)), strict=True))

    def look_up(self, words: Iterable[str]) -> tuple[list[str], Floats]:
        """The distinct words that are known, and a unit vector for each."""
        rows = {word: row for word in words if (row := self._rows.get(word) or self._rows.get(word.removesuffix("s")))}
        vectors = self._vectors[list(rows.values())].astype(np.float32)
        return list(rows), vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
