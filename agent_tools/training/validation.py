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


def accuracy(cases: Sequence[Case], resolver: Resolver) -> float:
    """Exact-set accuracy."""
    right = 0
    for case in cases:
        request = Request.model_validate(case)
        right += ReferenceLabels.model_validate(case).grade(as_answer(resolver.resolve(request), request)).passed
    return right / len(cases)


def references(cases: Sequence[Case], model: Model) -> list[Reference]:
    """A spread of the cases that the encoder decides alone."""
    spread = cases[:: 1 + len(cases) // _CASES_A_SOURCE]
    examples = (reference(case, model.vocabulary) for case in spread if "query" in case)
    return [example for example in examples if not example.reading.is_wordy]


def _surprise(example: Reference, logits: list[Doubles], temperature: float) -> list[float]:
    """The negative log-likelihood under each of the three outputs."""
    pick, member, modes = (values / temperature for values in logits)
    sides = np.where(np.isin(np.arange(len(member)), example.answer), -1, 1)
    return [
        -np.log(softmax(pick)[example.answer[0]] + 1e-9) if len(example.answer) == 1 else 0,
        np.logaddexp(0, sides * member).sum() if len(example.answer) > 1 else 0,
        -np.log(softmax(modes)[example.mode] + 1e-9),
    ]


def fit_temperatures(sources: Sequence[Sequence[Reference]], model: Model) -> list[float]:
    """The temperature of each output that makes the labels likeliest. One that no case bears on stays at 1."""
    scored = [(example, model.logits(example.reading)) for source in sources for example in source]
    totals = np.array([np.sum([_surprise(*pair, t) for pair in scored], 0) for t in _TEMPERATURES])
    return [round(float(_TEMPERATURES[column.argmin()]), 3) if column.any() else 1.0 for column in totals.T]
