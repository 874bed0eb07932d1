"""Scores labelled cases for calibration. A label meets its case only after the gate has judged it."""

from collections.abc import Iterable
from typing import Any

from pydantic import StrictBool, StrictInt

from agent_tools.context import Record
from agent_tools.errors import InputError, validated
from agent_tools.evals.cases import CallInputs, Case, ChoiceInputs, as_case
from agent_tools.gate.gate import Gate
from agent_tools.gate.outcomes import CallOutcome, ChoiceOutcome, Outcome


class _CallLabels(Record):
    correct: StrictBool


class _ChoiceLabels(Record):
    acceptable: list[StrictInt]
    plan: str | None = None


def acceptable_options(case: Case) -> list[int]:
    """The options that a choice case's label allows, as indices into its verdict's options."""
    assert isinstance(case.inputs, ChoiceInputs)
    places = case.inputs.pooled()[1]
    acceptable = _choice_labels(case).acceptable
    if not all(0 <= n < len(places) for n in acceptable):
        raise InputError(f"{case.where}: acceptable: expected indices of the {len(places)} options, from 0")
    return [places[n] for n in acceptable]


def _choice_labels(case: Case) -> _ChoiceLabels:
    derived = case.record.get("derived") if not case.record.get("options") else None
    return validated(_ChoiceLabels, case.record | (derived if isinstance(derived, dict) else {}), case.where)


def score_labelled(records: Iterable[tuple[str, dict[str, Any]]], gate: Gate) -> tuple[list[Outcome], bool]:
    """Each case's outcome, and whether the choices came with recorded priors."""
    outcomes: list[Outcome] = []
    recorded: set[bool] = set()
    for number, (where, record) in enumerate(records, 1):
        case = as_case(number, where, record, "call", "request")
        if isinstance(inputs := case.inputs, CallInputs):
            right = validated(_CallLabels, record, where).correct
            outcomes.append(CallOutcome.of(inputs.run(gate), inputs.call.name, gate.tier(inputs), right))
        elif isinstance(inputs, ChoiceInputs):
            recorded.add(inputs.prior_logprobs is not None)
            if len(recorded) > 1:
                raise InputError(f"{where}: prior_logprobs: either every choice case has them, or none")
            acceptable = acceptable_options(case)
            outcomes.append(ChoiceOutcome.of(inputs.run(gate), acceptable, _choice_labels(case).plan))
    return outcomes, True in recorded
