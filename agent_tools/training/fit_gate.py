"""Fits the weighing of the gate's signs."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from agent_tools.errors import validated
from agent_tools.gate.calibration import DEFAULT_RISKS
from agent_tools.gate.conformal import act_threshold
from agent_tools.gate.posterior import assess
from agent_tools.gate.signs import Signs, measure, trace_call
from agent_tools.gate.situation import Situation
from agent_tools.gate.weighing import OPINION, Weighing, logits, sign_matrix, with_traced
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.model import SHIPPED
from agent_tools.training.examples import row_kinds
from agent_tools.training.sources import weighing_calls
from agent_tools.training.written import Case, written

_HIDDEN = 24
_STEPS = 400
_DECAYS = (1e-4, 1e-3)
# An ambiguous call is a guess that is sometimes right.
_AMBIGUOUS_CHANCE = 0.15
# How surely each tier's threshold bounds the share of wrong calls that run, on ordinary cases kept out of the fit.
_CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Measured:
    """A call's signs: the action's, then each argument's. `rows` says which of them are known to be right."""

    signs: list[Signs]
    rows: dict[int, bool]
    right: float
    weight: float


def measured(case: Case, resolver: EncoderResolver, weight: float, kept_out: bool) -> Measured:
    """The model's opinions are taken only of a call that was `kept_out` of its training."""
    situation, model = validated(Situation, case), resolver.model
    findings = measure(situation, model, resolver) if kept_out else trace_call(situation, model.vocabulary.lexicon)
    kinds = row_kinds(case, [finding.argument for finding in findings.arguments], findings.evidence)
    right = _AMBIGUOUS_CHANCE if case.get("kind") == "ambiguous" else float(case["correct"])
    signs = [findings.action, *(finding.trace.signs for finding in findings.arguments)]
    return Measured(signs, {row: kind == 0 for row, kind in kinds.items()}, right, weight)


class _Stage(nn.Module):
    """The trainable form of `weighing.logits`, over fixed rows."""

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


def _fit_stage(calls: Sequence[Measured], decay: float) -> tuple[dict[str, Any], dict[str, Any]]:
    """A stage for the action and one for the arguments. A call's probability is the product of theirs."""
    torch.manual_seed(0)
    action, argument = (
        _Stage([call.signs[0] for call in calls]),
        _Stage([row for call in calls for row in call.signs[1:]]),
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
        total = fit / weight.sum() + decay * sum(
            parameter.square().sum() for parameter in parameters if parameter.dim()
        )
        optimiser.zero_grad()
        total.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return action.stored(), argument.stored()


def _thresholds(weighing: Weighing, resolver: EncoderResolver) -> dict[str, float]:
    chances = []
    for case in written("left_out/calls"):
        if not case["correct"]:
            found = assess(measure(validated(Situation, case), resolver.model, resolver), weighing)
            chances.append(0 if found.holds else found.options[0].probability)
    return {tier: round(max(0.5, act_threshold(chances, run, _CONFIDENCE)), 3) for tier, run in DEFAULT_RISKS.items()}


def fit_weighing(calls: Sequence[Measured], resolver: EncoderResolver) -> None:
    """Write `gate.json` in the resolver's folder."""

    def traced(row: Signs) -> Signs:
        return {name: value for name, value in row.items() if not name.startswith(OPINION)}

    action, argument = _fit_stage([replace(call, signs=list(map(traced, call.signs))) for call in calls], _DECAYS[0])
    kept_out = []
    for call in calls:
        if f"{OPINION}right" in call.signs[0]:
            found = np.concatenate([logits(action, call.signs[:1]), logits(argument, call.signs[1:])])
            kept_out.append(replace(call, signs=with_traced(call.signs, found)))
    second_action, second_argument = _fit_stage(kept_out, _DECAYS[1])
    stored = {"thresholds": {}, "action": [action, second_action], "argument": [argument, second_argument]}
    thresholds = _thresholds(Weighing(json.dumps(stored).encode()), resolver)
    (resolver.folder / "gate.json").write_text(json.dumps(stored | {"thresholds": thresholds}) + "\n")


def fit_gate(data: Path | None, folder: Path) -> None:
    """Fit the weighing to the encoder in `folder`, on the project's calls and the public ones under `data`."""
    resolver = EncoderResolver(folder)
    calls = [measured(case, resolver, weight, kept_out) for case, weight, kept_out in weighing_calls(data)]
    fit_weighing(calls, resolver)


if __name__ == "__main__":
    fit_gate(Path(sys.argv[1]), SHIPPED)
