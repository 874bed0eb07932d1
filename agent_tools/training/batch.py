"""Labelled examples, and many of them as one set of tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from agent_tools.gate.judge import KINDS
from agent_tools.resolve.decoding import Mode
from agent_tools.resolve.features import FEATURES
from agent_tools.resolve.geometry import NEIGHBOURS, Integers
from agent_tools.resolve.reading import Reading
from agent_tools.resolve.tokens import MARK_SIZES, WINDOW, Window

# Half-precision kernels are compiled for each shape, so the shapes are kept few.
_ROUND_TO = 16


@dataclass(frozen=True, slots=True)
class Reference:
    """A request, with the candidates that it means."""

    reading: Reading
    answer: list[int]
    mode: Mode

    @property
    def windows(self) -> list[Window]:
        return self.reading.windows


@dataclass(frozen=True, slots=True)
class Judgement:
    """A call in its conversation. `rows` gives the kind of each row that is known: the action, then the arguments."""

    windows: list[Window]
    rows: dict[int, int]
    correct: bool


Example = Reference | Judgement
Batch = dict[str, Tensor]


def _padded(rows: Sequence[ArrayLike], value: int) -> Integers:
    lengths = [np.size(row) for row in rows]
    table = np.full((len(rows), max(lengths, default=1)), value)
    for line, row, length in zip(table, rows, lengths, strict=True):
        line[:length] = row
    return table


def _lines(windows: Sequence[Window]) -> tuple[dict[str, ArrayLike], list[Integers]]:
    """The windows laid end to end in lines of equal length, and where each one's rows stand in the encoder's output."""
    lines: list[list[int]] = []
    used: list[int] = []
    for n in sorted(range(len(windows)), key=lambda n: -len(windows[n].tokens)):
        at = next((at for at, size in enumerate(used) if size + len(windows[n].tokens) <= WINDOW), len(used))
        if at == len(used):
            lines.append([])
            used.append(0)
        lines[at].append(n)
        used[at] += len(windows[n].tokens)
    height = -(-max(sum(len(windows[n].pool) for n in line) for line in lines) // _ROUND_TO) * _ROUND_TO
    tokens = np.zeros((len(lines), WINDOW, 1 + len(MARK_SIZES)), np.int64)
    places, token_windows = np.zeros((len(lines), WINDOW), np.int64), np.full((len(lines), WINDOW), -1)
    pool, features = (np.zeros((len(lines), height, size), np.float32) for size in (WINDOW, FEATURES))
    row_windows = np.zeros((len(lines), height), np.int64)
    outputs = {}
    for at, line in enumerate(lines):
        across = down = slice(0, 0)
        for part, n in enumerate(line):
            window = windows[n]
            across = slice(across.stop, across.stop + len(window.tokens))
            down = slice(down.stop, down.stop + len(window.pool))
            tokens[at, across], places[at, across] = window.tokens, np.arange(len(window.tokens))
            pool[at, down, across], features[at, down] = window.pool, window.features
            token_windows[at, across] = row_windows[at, down] = part
            outputs[n] = at * height + np.arange(down.start, down.stop)
    inputs: dict[str, ArrayLike] = {"tokens": tokens, "places": places, "pool": pool, "features": features}
    inputs |= {"token_windows": token_windows, "row_windows": row_windows}
    return inputs, [outputs[n] for n in range(len(windows))]


def _references(examples: Sequence[Reference], items: Sequence[Integers]) -> dict[str, ArrayLike]:
    """The items of all the requests stand in one list, which `neighbours` and `candidates` index."""
    starts = np.cumsum([0, *map(len, items)])[:-1]
    placed = [(example.reading, start) for example, start in zip(examples, starts, strict=True)]
    neighbours = [np.where(reading.neighbours < 0, -1, reading.neighbours + start) for reading, start in placed]
    candidates = _padded([reading.candidates + start for reading, start in placed], -1)
    meant = np.zeros(candidates.shape, np.float32)
    for row, example in zip(meant, examples, strict=True):
        row[example.answer] = 1
    return {
        "items": np.concatenate([np.zeros(0, np.int64), *items]),
        "owners": np.repeat(np.arange(len(items)), [len(rows) for rows in items]),
        "neighbours": np.concatenate([np.zeros((0, NEIGHBOURS), np.int64), *neighbours]),
        "candidates": candidates,
        "meant": meant,
        "modes": np.array([example.mode for example in examples], np.int64),
    }


def _judgements(examples: Sequence[Judgement], items: Sequence[Integers]) -> dict[str, ArrayLike]:
    arguments = _padded(items, -1)
    kinds = np.zeros((len(examples), 1 + arguments.shape[1], len(KINDS)), np.float32)
    for known, example in zip(kinds, examples, strict=True):
        known[list(example.rows), list(example.rows.values())] = 1
    return {"arguments": arguments, "kinds": kinds, "correct": np.array([e.correct for e in examples], bool)}


def batched(examples: Sequence[Example]) -> Batch:
    """The references come first, then the judgements, each in the order given. Padding is -1."""
    references = [example for example in examples if isinstance(example, Reference)]
    judgements = [example for example in examples if isinstance(example, Judgement)]
    ordered: list[Example] = [*references, *judgements]
    inputs, outputs = _lines([window for example in ordered for window in example.windows])
    each = iter(outputs)
    rows = [[next(each) for _ in example.windows] for example in ordered]
    items = [np.concatenate([window[1:] for window in windows]) for windows in rows]
    inputs["requests"] = _padded([[window[0] for window in windows] for windows in rows], -1)
    inputs |= _references(references, items[: len(references)]) | _judgements(judgements, items[len(references) :])
    return {name: torch.as_tensor(array) for name, array in inputs.items()}
