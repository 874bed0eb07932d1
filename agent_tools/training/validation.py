"""Measures a model on the cases kept out of training, and fits its temperatures to them."""

from collections.abc import Sequence

import numpy as np

from agent_tools.context import Request
from agent_tools.evals.grading import ReferenceLabels
from agent_tools.evals.scorers import as_answer
from agent_tools.resolve.decoding import Doubles, softmax
from agent_tools.resolve.model import Model
from agent_tools.resolve.result import Resolver
from agent_tools.training.batch import Reference
from agent_tools.training.examples import reference
from agent_tools.training.written import Case

_TEMPERATURES = np.geomspace(0.7, 4, 36)
_CASES_A_SOURCE = 1000
FEWEST_CASES = 50


def accuracy(cases: Sequence[Case], resolver: Resolver) -> float:
    """Exact-set accuracy."""
    right = 0
    for case in cases:
        found = resolver.resolve(Request.model_validate(case))
        right += ReferenceLabels.model_validate(case).grade(as_answer(found, "entities")).passed
    return right / len(cases)


def references(cases: Sequence[Case], model: Model) -> list[Reference]:
    spread = cases[:: 1 + len(cases) // _CASES_A_SOURCE]
    return [reference(case, model.vocabulary) for case in spread if "query" in case]


def _surprise(example: Reference, logits: list[Doubles], temperature: float) -> list[float]:
    """The negative log-likelihood under each of the three outputs."""
    pick, member, modes = (values / temperature for values in logits)
    sides = np.where(np.isin(np.arange(len(member)), example.answer), -1, 1)
    return [
        -np.log(softmax(pick)[example.answer[0]] + 1e-9) if len(example.answer) == 1 else 0,
        np.logaddexp(0, sides * member).sum() if len(example.answer) > 1 else 0,
        -np.log(softmax(modes)[example.mode] + 1e-9),
    ]


def _likeliest(surprises: Doubles) -> list[float]:
    """The best temperature of each output. One that no case bears on stays at 1."""
    return [round(float(_TEMPERATURES[column.argmin()]), 3) if column.any() else 1.0 for column in surprises.sum(0).T]


def fit_temperatures(examples: Sequence[Reference], model: Model) -> dict[str, object]:
    """The settings that make the labels likeliest. Given enough wordy cases, the pick among them gets its own."""
    scored = [(example, model.logits(example.reading)) for example in examples]
    surprises = np.array([[_surprise(*pair, t) for t in _TEMPERATURES] for pair in scored])
    wordy = np.array([example.reading.is_wordy and len(example.answer) == 1 for example in examples])
    if wordy.sum() < FEWEST_CASES:
        return {"temperatures": _likeliest(surprises)}
    softened = _likeliest(surprises[wordy])[0]
    surprises[wordy, :, 0] = 0
    return {"temperatures": _likeliest(surprises), "wordy_temperature": softened}
