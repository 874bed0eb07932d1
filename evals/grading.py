"""The labels of each kind of case, and what they make of an answer."""

from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import AliasChoices, Field, PrivateAttr, StrictBool

from agent_tools.context import Record, Request
from agent_tools.errors import InputError, validated
from agent_tools.evals.cases import CallInputs, Case, ChoiceInputs, check_ids
from agent_tools.evals.scorers import Answer
from agent_tools.gate.planning import option_key
from agent_tools.gate.verdict import Action


@dataclass(frozen=True, slots=True)
class Grade:
    """`hits` has each share's verdict on the case, or None where it does not count towards that share.

    `truth` is the event whose probability the answer's confidence states.
    """

    passed: bool
    truth: bool
    hits: dict[str, bool | None]
    set_size: int | None = None


class _Labels(Record):
    group: str | None = None
    slice: str = Field("", validation_alias=AliasChoices("slice", "kind"))


class ReferenceLabels(_Labels):
    task: ClassVar[str] = "reference"
    answer: list[str]
    ambiguous: StrictBool = False

    def grade(self, answer: Answer) -> Grade:
        """An ambiguous case is right when flagged; any other when its set is right and it is not flagged."""
        exact = not answer.ambiguous and set(answer.entities or ()) == set(self.answer)
        right = not answer.error and (answer.ambiguous if self.ambiguous else exact)
        return Grade(right, right, {"accuracy": right})


class CallLabels(_Labels):
    task: ClassVar[str] = "call"
    correct: StrictBool

    def grade(self, answer: Answer) -> Grade:
        """A call that could not be scored is held, as the gate would hold it."""
        runs = answer.action == "act"
        hits = {"wrong_run": None if self.correct else runs, "right_interrupted": not runs if self.correct else None}
        return Grade(runs == self.correct and not answer.error, self.correct, hits)


class ChoiceLabels(_Labels):
    task: ClassVar[str] = "choice"
    expected: Action
    intent: list[int] = Field(validation_alias=AliasChoices("intent", "acceptable"))
    _meant: list[str] = PrivateAttr(default_factory=list)

    @property
    def meant(self) -> list[str]:
        """The options that the user meant, as the planner writes them. Empty if none that is listed."""
        return self._meant

    def grade(self, answer: Answer) -> Grade:
        """Success: the set holds what the user meant, or "not listed" where no option is. To act is to pick one."""
        meant = {option_key(text) for text in self.meant}
        members = [option for option in answer.options if option.in_set]
        if answer.action == "refuse":
            success = not meant
        elif answer.action == "act" and answer.choice is not None:
            success = option_key(answer.choice) in meant
        else:
            success = any(option_key(o.text or "") in meant if meant else o.not_listed for o in members)
        success = success and not answer.error
        decided = answer.action == self.expected and not answer.error
        hits: dict[str, bool | None] = {
            "expected_decision": decided,
            "success": success,
            "help_rate": answer.action in ("ask", None),
        }
        return Grade(decided and success, success, hits, len(members))


Labels = ReferenceLabels | CallLabels | ChoiceLabels


def choice_fields(case: Case) -> dict[str, Any]:
    """A choice case's fields. Where its options are under `derived`, so are their labels."""
    derived = None if case.record.get("options") else case.record.get("derived")
    return case.record | (derived if isinstance(derived, dict) else {})


def option_places(case: Case, label: str, indices: list[int]) -> list[int]:
    """A label's indices into the options as given, as indices into the verdict's, where duplicates are pooled."""
    assert isinstance(case.inputs, ChoiceInputs)
    places = case.inputs.pooled()[1]
    if outside := [n for n in indices if not 0 <= n < len(places)]:
        raise InputError(f"{case.where}: {label}: there is no option {outside[0]}; they count from 0")
    return [places[n] for n in indices]


def read_labels(case: Case) -> Labels:
    """Raises `InputError` if a label is missing or points at nothing."""
    if isinstance(case.inputs, Request):
        labels = validated(ReferenceLabels, case.record, case.where)
        check_ids(labels.answer, case.inputs, f"{case.where}: answer")
        return labels
    if isinstance(case.inputs, CallInputs):
        return validated(CallLabels, case.record, case.where)
    texts, choice = case.inputs.pooled()[0], validated(ChoiceLabels, choice_fields(case), case.where)
    choice._meant = sorted({texts[n] for n in option_places(case, "intent", choice.intent)} - {texts[-1]})
    return choice
