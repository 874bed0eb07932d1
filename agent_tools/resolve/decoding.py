"""From the model's logits to a set of entities, with probabilities."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]


class Mode(IntEnum):
    """How many entities a request means."""

    NONE = 0
    ONE = 1
    SEVERAL = 2
    AMBIGUOUS = 3
    ANY = 4


@dataclass(frozen=True, slots=True)
class Decoded:
    """`chosen` indexes the candidates; `confidence` is the probability of exactly that set and mode."""

    mode: Mode
    chosen: list[int]
    confidence: float
    probabilities: Doubles


def softmax(logits: Doubles) -> Doubles:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()  # type: ignore[no-any-return]


def decode(pick: Doubles, member: Doubles, modes: Doubles) -> Decoded:
    """Take the likeliest answer under P(mode) P(set | mode).

    Given one, the entity is drawn from `pick`. Given more, each is in the set by `member`, provided that two are.
    """
    mode = softmax(modes if len(pick) > 1 else np.where(np.arange(len(Mode)) <= Mode.ONE, modes, -np.inf))
    alone = softmax(pick)
    best = int(alone.argmax())
    answers = [(mode[Mode.NONE], Mode.NONE, []), ((mode[Mode.ONE]) * alone[best], Mode.ONE, [best])]
    inside = np.zeros(len(pick))
    if len(pick) > 1:
        odds = np.exp(member.clip(-12, 12))
        nobody = np.exp(-np.log1p(odds).sum())
        enough = max(1 - nobody * (1 + odds.sum()), 1e-12)
        inside = ((odds / (1 + odds) - nobody * odds) / enough).clip(1e-12, 1)
        chosen = sorted(np.argsort(-member, kind="stable")[: max(2, int((member > 0).sum()))].tolist())
        exactly = min(1, np.exp(np.log(odds[chosen]).sum() - np.log1p(odds).sum()) / enough)
        answers += [(mode[many] * exactly, many, chosen) for many in (Mode.SEVERAL, Mode.AMBIGUOUS, Mode.ANY)]
    confidence, kind, chosen = max(answers, key=lambda answer: answer[0])
    meant = mode[Mode.ONE] * alone + (mode[Mode.SEVERAL] + mode[Mode.ANY]) * inside
    meant += mode[Mode.AMBIGUOUS] * inside / max(inside.sum(), 1e-12)
    return Decoded(kind, chosen, float(confidence), meant.clip(0, 1))
