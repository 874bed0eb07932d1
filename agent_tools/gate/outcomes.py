"""A score and its label: all that calibration needs of a case. It holds no user text."""

from collections.abc import Collection
from typing import Annotated, Self

from pydantic import Field, StrictBool

from agent_tools.context import Record
from agent_tools.gate.verdict import Verdict

Probability = Annotated[float, Field(ge=0, le=1 + 1e-6)]


class CallOutcome(Record):
    """One call. It is `held` if no threshold would let it run: a rule or a warning stops it, or it was not scored."""

    tool: str = ""
    tier: str
    confidence: Probability
    held: StrictBool = False
    right: StrictBool

    @classmethod
    def of(cls, verdict: Verdict, tool: str, tier: str, right: bool) -> Self:
        held = (
            verdict.action == "refuse" or not verdict.confidence or bool(verdict.pending and verdict.pending.warnings)
        )
        return cls(tool=tool, tier=tier, confidence=verdict.confidence, held=held, right=right)


class ChoiceOutcome(Record):
    """One choice: the posterior, with "not listed" last, and that of the best acceptable option.

    Choices with the same `plan` are the steps of one plan.
    """

    probabilities: list[Probability] = Field(min_length=1)
    truth: Probability
    plan: str | None = None

    @classmethod
    def of(cls, verdict: Verdict, acceptable: Collection[int], plan: str | None = None) -> Self:
        """`acceptable` indexes the verdict's options. If it is empty, the truth is "not listed"."""
        probabilities = [option.probability for option in verdict.options] or [1.0]
        return cls(probabilities=probabilities, truth=max(probabilities[n] for n in acceptable or [-1]), plan=plan)


Outcome = CallOutcome | ChoiceOutcome
