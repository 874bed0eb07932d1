"""Fits the weighing of the gate's signs, on calls that the encoder has not trained on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from agent_tools.errors import validated
from agent_tools.gate.signs import Signs, measure
from agent_tools.gate.situation import Situation
from agent_tools.gate.weighing import sign_matrix
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.training.examples import row_kinds
from agent_tools.training.written import Case

_HIDDEN = 24
_STEPS = 400
_DECAY = 4e-4
# An ambiguous call is a guess that is sometimes right.
_AMBIGUOUS_CHANCE = 0.15
# Each tier's threshold lets this share of the wrong calls run, in the cases fitted on.
_WRONG_CALLS_RUN = {"high": 0.04, "medium": 0.1, "low": 0.25}


@dataclass(frozen=True, slots=True)
class Measured:
    """A call's signs: the action's, then each argument's. `rows` says which of them are known to be right."""

    signs: list[Signs]
    rows: dict[int, bool]
    right: float
    weight: float


def measured(case: Case, resolver: EncoderResolver, weight: float = 1.0) -> Measured:
    findings = measure(validated(Situation, case), resolver.model, resolver)
    kinds = row_kinds(case, [finding.argument for finding in findings.arguments], findings.evidence)
    right = _AMBIGUOUS_CHANCE if case.get("kind") == "ambiguous" else float(case["correct"])
    signs = [findings.action, *(finding.trace.signs for finding in findings.arguments)]
    return Measured(signs, {row: kind == 0 for row, kind in kinds.items()}, right, weight)


class _Scale(nn.Module):
    """The trainable form of `weighing.Scale`, over fixed rows."""

    def __init__(self, rows: Sequence[Signs]) -> None:
        super().__init__()
        self.names = sorted({name for row in rows for name in row})
        self.signs = torch.tensor(sign_matrix(rows, self.names), dtype=torch.float32)
        self.linear, self.bias = nn.Parameter(torch.zeros(len(self.names))), nn.Parameter(torch.tensor(1.5))
        self.hidden = nn.Parameter(torch.randn(len(self.names), _HIDDEN) * 0.1)
        self.hidden_bias, self.output = nn.Parameter(torch.zeros(_HIDDEN)), nn.Parameter(torch.randn(_HIDDEN) * 0.1)

    def forward(self) -> Tensor:
        return (
            self.signs @ self.linear + self.bias + torch.tanh(self.signs @ self.hidden + self.hidden_bias) @ self.output
        )

    def stored(self) -> dict[str, Any]:
        return {"signs": self.names} | {
            name: p.detach().double().round(decimals=4).tolist() for name, p in self.named_parameters()
        }


def fit_weighing(calls: Sequence[Measured], path: Path) -> None:
    """Write `gate.json`. A call is right when its action and every argument are, so their probabilities multiply."""
    torch.manual_seed(0)
    action, argument = (
        _Scale([call.signs[0] for call in calls]),
        _Scale([row for call in calls for row in call.signs[1:]]),
    )
    places = [(n, 0) for n in range(len(calls))] + [
        (n, row) for n, c in enumerate(calls) for row in range(1, len(c.signs))
    ]
    owner = torch.tensor([n for n, _ in places])
    weight, right = torch.tensor([call.weight for call in calls]), torch.tensor([call.right for call in calls])
    row_weight = torch.tensor([calls[n].weight * (row in calls[n].rows) for n, row in places])
    row_right = torch.tensor([float(calls[n].rows.get(row, True)) for n, row in places])
    parameters = [*action.parameters(), *argument.parameters()]
    optimiser = torch.optim.Adam(parameters, 0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    entropy = nn.functional.binary_cross_entropy
    for _ in range(_STEPS):
        rows = torch.cat([action(), argument()]).sigmoid().clamp(1e-6, 1 - 1e-6)
        whole = torch.zeros(len(calls)).index_add(0, owner, rows.log()).exp()
        fit = entropy(whole, right, weight, reduction="sum") + entropy(rows, row_right, row_weight, reduction="sum")
        total = fit / weight.sum() + _DECAY * sum(
            parameter.square().sum() for parameter in parameters if parameter.dim()
        )
        optimiser.zero_grad()
        total.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    wrong = whole.detach().numpy()[(right < 0.5) & (weight == 1)]
    thresholds = {
        tier: round(max(0.5, float(np.quantile(wrong, 1 - share))), 3) for tier, share in _WRONG_CALLS_RUN.items()
    }
    path.write_text(
        json.dumps({"thresholds": thresholds, "action": action.stored(), "argument": argument.stored()}) + "\n"
    )
