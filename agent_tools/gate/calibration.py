"""Thresholds fitted to the user's own cases, the file that holds them, and what they guarantee."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, Field

from agent_tools.context import Record
from agent_tools.errors import InputError, check_version, file_errors, validated
from agent_tools.gate.conformal import act_threshold, check_level, set_threshold
from agent_tools.gate.outcomes import CallOutcome, ChoiceOutcome, Outcome, Probability
from agent_tools.gate.picking import is_clear
from agent_tools.jsonl import read_records

FORMAT_VERSION = 1
DEFAULT_RISKS = {"high": 0.05, "medium": 0.1, "low": 0.25}
DEFAULT_MISS = 0.1
# Whatever the cases allow, a call that is likelier wrong than right is asked about.
_LOWEST_THRESHOLD = 0.5
Among = Literal["wrong", "all"]


def check_format(record: Mapping[str, object], where: str, what: str, expected: int) -> None:
    """Refuse a record that is not `what`, or that another version of refgate wrote."""
    if "format_version" not in record or "scorer" not in record:
        raise InputError(f"{where}: not {what}")
    check_version(where, record["format_version"], expected)


class TierBound(Record):
    """A tier's threshold, the risk that it bounds, and what it did on the calibration cases."""

    threshold: float = Field(ge=0, allow_inf_nan=False)
    risk: Probability
    right: int
    wrong: int
    right_asked: int
    wrong_run: int


class SetBound(Record):
    """The planner's threshold, the rate of misses that it bounds, and what it did on the calibration cases."""

    threshold: Probability
    miss: Probability
    recorded_priors: bool
    plans: int
    steps: int
    asked: int


def _tier_bound(tier: str, calls: list[CallOutcome], risk: float, among: Among, confidence: float | None) -> TierBound:
    # Held calls never run, so leaving them out only tightens the bound. An outage among them cannot loosen it.
    free = [call for call in calls if not call.held]
    scores = [-math.inf if call.right else call.confidence for call in free if among == "all" or not call.right]
    what = f"{'wrong calls' if among == 'wrong' else 'calls'} at the {tier} tier"
    what += f" (not counting {len(calls) - len(free):,} calls that never run unasked)" * (len(free) < len(calls))
    threshold = max(_LOWEST_THRESHOLD, act_threshold(scores, risk, confidence, what))
    run = [call.right for call in free if call.confidence >= threshold]
    right = sum(call.right for call in calls)
    return TierBound(
        threshold=threshold,
        risk=risk,
        right=right,
        wrong=len(calls) - right,
        right_asked=right - sum(run),
        wrong_run=len(run) - sum(run),
    )


def _set_bound(choices: list[ChoiceOutcome], miss: float, confidence: float | None, recorded: bool) -> SetBound:
    plans: dict[str | int, float] = {}
    for n, step in enumerate(choices):
        plan = n if step.plan is None else step.plan
        plans[plan] = min(step.truth, plans.get(plan, 1.0))
    what = "plans" if len(plans) < len(choices) else "choice cases"
    threshold = set_threshold(list(plans.values()), miss, confidence, what)
    asked = sum(not is_clear(step.probabilities, threshold) for step in choices)
    return SetBound(
        threshold=threshold, miss=miss, recorded_priors=recorded, plans=len(plans), steps=len(choices), asked=asked
    )


class Calibration(Record):
    """Thresholds for one scorer. An absent tier, like absent `choices`, keeps its default and has no guarantee."""

    model_config = ConfigDict(extra="forbid")

    format_version: int = FORMAT_VERSION
    scorer: str
    among: Among = "wrong"
    confidence: float | None = None
    tiers: dict[Literal["high", "medium", "low"], TierBound] = Field(default_factory=dict)
    choices: SetBound | None = None

    @classmethod
    def fit(
        cls,
        outcomes: Sequence[Outcome],
        scorer: str,
        *,
        risks: Mapping[str, float] | None = None,
        among: Among = "wrong",
        miss: float = DEFAULT_MISS,
        confidence: float | None = None,
        recorded_priors: bool = False,
    ) -> Self:
        """Fit each tier on its own calls, and the planner on the choices.

        A tier's risk is the share of wrong calls that run or, with `among="all"`, the share of all calls that are wrong
        and run. Too few cases raise an `InputError` that says how many are needed.
        """
        check_levels(risks or {}, miss, confidence)
        calls = [outcome for outcome in outcomes if isinstance(outcome, CallOutcome)]
        tiers = {
            tier: _tier_bound(tier, own, risk, among, confidence)
            for tier, risk in {**DEFAULT_RISKS, **(risks or {})}.items()
            if (own := [call for call in calls if call.tier == tier])
        }
        steps = [outcome for outcome in outcomes if isinstance(outcome, ChoiceOutcome)]
        if not tiers and not steps:
            raise InputError("nothing to calibrate: there is no choice, and no call at the high, medium or low tier")
        choices = _set_bound(steps, miss, confidence, recorded_priors) if steps else None
        return validated(
            cls, {"scorer": scorer, "among": among, "confidence": confidence, "tiers": tiers, "choices": choices}
        )

    def save(self, path: str | Path) -> None:
        with file_errors(path):
            Path(path).write_text(self.model_dump_json(indent=2, exclude_none=True) + "\n", "utf-8")

    @property
    def thresholds(self) -> dict[str, float]:
        return {tier: bound.threshold for tier, bound in self.tiers.items()}

    def choice_threshold(self, recorded_priors: bool) -> float | None:
        """The planner's threshold, if it was calibrated. Recorded priors make another scorer than the gate's own."""
        if self.choices and self.choices.recorded_priors != recorded_priors:
            fitted = "with" if self.choices.recorded_priors else "without"
            raise InputError(f"calibration: it was fitted {fitted} prior_logprobs, and holds only for choices {fitted}")
        return self.choices.threshold if self.choices else None

    def report(self) -> str:
        """What is guaranteed, and what it costs in questions."""

        def share(part: int, whole: int) -> str:
            return f"{part:,} of {whole:,}" + (f" ({part / whole:.0%})" if whole else "")

        lines = []
        for tier, bound in self.tiers.items():
            calls, asked = bound.right + bound.wrong, bound.right_asked + bound.wrong - bound.wrong_run
            loss = "wrong calls run unasked" if self.among == "wrong" else "all calls are wrong and run unasked"
            lines += [
                f"Tier {tier}: a call runs from a confidence of {bound.threshold:.3f}.",
                f"  Guarantee: at most {100 * bound.risk:g}% of {loss}.",
                f"  Cost, on these cases: {share(bound.right_asked, bound.right)} right calls are interrupted.",
                f"  Against approving every call, {share(calls - asked, calls)} questions go,"
                f" and {share(bound.wrong_run, bound.wrong)} wrong calls run.",
            ]
        if sets := self.choices:
            scope = "at every step of at least {} of plans" if sets.plans < sets.steps else "in at least {} of choices"
            lines += [
                f"Choices: an option is in the prediction set from a probability of {sets.threshold:.3f}.",
                f"  Guarantee: the set holds an acceptable option {scope.format(f'{100 * (1 - sets.miss):g}%')}.",
                f"  Cost, on these cases: up to {share(sets.asked, sets.steps)} choices are asked about.",
            ]
        holds = f"with {100 * self.confidence:g}% confidence" if self.confidence else "on average over calibration sets"
        lines.append(f"This holds {holds}, for scorer {self.scorer}, on new cases drawn as these were.")
        if others := [tier for tier in DEFAULT_RISKS if tier not in self.tiers] + ["choices"] * (not sets):
            lines.append(f"No cases, so default thresholds and no guarantee: {', '.join(others)}.")
        return "\n".join(lines)


def check_levels(risks: Mapping[str, float], miss: float, confidence: float | None) -> None:
    """Refuse levels that make no sense, before any case is scored."""
    for tier, risk in risks.items():
        if tier not in DEFAULT_RISKS:
            raise InputError(f"risk: {tier!r} is not a tier with a threshold; those are {', '.join(DEFAULT_RISKS)}")
        check_level("risk", risk)
    check_level("miss", miss)
    check_level("confidence", confidence)


def load_calibration(source: Calibration | str | Path, scorer: str) -> Calibration:
    """The calibration, or the one in a file, provided that it was fitted to `scorer`."""
    name = str(source) if isinstance(source, str | Path) else "calibration"
    if isinstance(source, str | Path):
        record = next((record for _, record in read_records(source)), {})
        what = "a file that `refgate calibrate` wrote"
        check_format(record if record.get("tiers") or record.get("choices") else {}, name, what, FORMAT_VERSION)
        source = validated(Calibration, record, name)
    if not isinstance(source, Calibration):
        raise InputError(f"calibration: expected a path or a Calibration, not {type(source).__name__}")
    if source.scorer != scorer:
        raise InputError(
            f"{name}: fitted to scorer {source.scorer}, but this gate's is {scorer}. The version, weights, resolver or"
            " LLM differ, so its guarantee does not hold: run `refgate calibrate` again"
        )
    return source
