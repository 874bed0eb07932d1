"""Scores labelled cases for calibration. A label meets its case only after the gate has judged it."""

from collections.abc import Iterable
from typing import Any

from pydantic import StrictInt

from agent_tools.context import Record
from agent_tools.errors import InputError, validated
from agent_tools.evals.cases import CallInputs, ChoiceInputs, as_case
from agent_tools.evals.grading import CallLabels, choice_fields, option_places
from agent_tools.gate.gate import Gate
from agent_tools.gate.outcomes import CallOutcome, ChoiceOutcome, Outcome


class _ChoiceLabels(Record):
    acceptable: list[StrictInt]
    plan: str | None = None


def score_labelled(records: Iterable[tuple[str, dict[str, Any]]], gate: Gate) -> tuple[list[Outcome], bool]:
    """Each case's outcome, and whether the choices came with recorded priors."""
    outcomes: list[Outcome] = []
    recorded: set[bool] = set()
    for number, (where, record) in enumerate(records, 1):
        case = as_case(number, where, record, "call", "request")
        if isinstance(inputs := case.inputs, CallInputs):
            right = validated(CallLabels, record, where).correct
            outcomes.append(CallOutcome.of(inputs.run(gate), inputs.call.name, gate.tier(inputs), right))
        elif isinstance(inputs, ChoiceInputs):
            recorded.add(inputs.prior_logprobs is not None)
            if len(recorded) > 1:
                raise InputError(f"{where}: prior_logprobs: either every choice case has them, or none")
            labels = validated(_ChoiceLabels, choice_fields(case), where)
            acceptable = option_places(case, "acceptable", labels.acceptable)
            outcomes.append(ChoiceOutcome.of(inputs.run(gate), acceptable, labels.plan))
    return outcomes, True in recorded
