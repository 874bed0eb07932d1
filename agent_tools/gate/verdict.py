"""What the gate returns."""

import json
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, PrivateAttr

from agent_tools.context import Call, Entity, Record
from agent_tools.errors import InputError, validated
from agent_tools.gate.rules import Rule
from agent_tools.gate.situation import Situation
from agent_tools.llm import Usage

Action = Literal["act", "ask", "refuse"]
Path = tuple[str | int, ...]
MOST_OFFERED = 5


class Option(Record):
    """One candidate: a `call`, a planner's `text`, or "none of these", which has `not_listed` set.

    `probability` is the posterior, from `prior`, `scene` and `world`. `in_set` marks the prediction set. A rival call
    differs from the proposed one at `argument`, where it has `entity`; `label` is its name in a question.
    """

    call: Call | None = None
    text: str | None = None
    probability: float
    prior: float = 1.0
    scene: float = 1.0
    world: float = 1.0
    in_set: bool = False
    not_listed: bool = False
    label: str = ""
    argument: Path | None = None
    entity: Entity | None = None


class KeptRule(Record):
    """A rule as JSON. One in English keeps its `text`; of a function, only the name is left."""

    name: str
    text: str | None = None
    tools: list[str] | None = None
    user_may_vouch: bool = False

    @classmethod
    def of(cls, rule: Rule) -> Self:
        text = rule.check if isinstance(rule.check, str) else None
        tools = None if rule.tools is None else sorted(rule.tools)
        return cls(name=rule.name, text=text, tools=tools, user_may_vouch=rule.user_may_vouch)

    def revived(self) -> Rule:
        """The rule again. For a function, a stand-in that has its name and tools, and that no one may vouch for."""
        return Rule(self.text or self.name, self.tools, self.user_may_vouch and bool(self.text), self.name)


class Pending(Record):
    """What `Gate.answer` needs to settle a question, in this process or another.

    `offered` indexes the options that the question lists; with fewer than two, it asks for a yes or a no. `doubts`
    are the arguments in doubt, likeliest first, `rules` are those of the check, and `cleared` holds the keys of the
    calls that passed them. `records` labels the record behind each argument that names one, and `warnings` are said
    before every question.
    """

    situation: Situation | None = None
    offered: list[int] = Field(default_factory=list)
    doubts: list[Path] = Field(default_factory=list)
    rules: list[KeptRule] = Field(default_factory=list)
    cleared: list[str] = Field(default_factory=list)
    records: list[tuple[Path, str, Entity]] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    unclear_answers: int = 0


class Verdict(Record):
    """Act, ask or refuse. `call` is set only to act, and `question` only to ask.

    `confidence` is the probability that running `proposed`, as it stands, is right. For `Gate.choose`, `choice` is the
    option to act on. `model_dump(mode="json")` gives plain JSON that `Verdict.model_validate` and `Gate.answer` accept.
    `usage` is set if a language model was asked, and covers the check and its answers.
    """

    format_version: Literal[1] = 1
    action: Action
    call: Call | None = None
    choice: str | None = None
    proposed: Call | None = None
    confidence: float
    options: list[Option] = Field(default_factory=list)
    question: str | None = None
    reason: str
    usage: Usage | None = None
    pending: Pending | None = Field(default=None, repr=False)
    _rules: list[Rule] = PrivateAttr(default_factory=list)

    @classmethod
    def restored(cls, stored: Self | Mapping[str, Any] | str | bytes) -> Self:
        """A verdict from its dump, as a dict or as JSON text."""
        try:
            return validated(cls, json.loads(stored) if isinstance(stored, str | bytes) else stored, "verdict")
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise InputError("verdict: expected a Verdict, or its JSON") from None

    def open_question(self) -> Pending:
        """What is needed to settle the question. Raises `InputError` if there is none."""
        if self.action != "ask":
            raise InputError(f'verdict: its action is "{self.action}", so it has no question to answer')
        if not self.pending or not self.pending.offered:
            raise InputError('verdict: its "pending" field is missing. Store the whole of model_dump(mode="json")')
        return self.pending

    def line(self) -> dict[str, Any]:
        """The verdict as plain JSON, without the conversation."""
        line = self.model_dump(mode="json", include={"action", "confidence", "question", "reason"})
        line |= {"usage": self.usage.model_dump(mode="json")} if self.usage else {}
        hidden = {"entity", "argument"}
        return line | {"options": [o.model_dump(mode="json", exclude=hidden, exclude_none=True) for o in self.options]}
