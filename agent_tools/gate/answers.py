"""What a user's answer to the gate's question comes to."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from agent_tools.context import Call
from agent_tools.gate.arguments import Style, arguments_of, replaced
from agent_tools.gate.choices import FILLERS, pick_option
from agent_tools.gate.evidence import Said
from agent_tools.gate.new_values import new_values
from agent_tools.gate.questions import offered_options, proposed_as_option
from agent_tools.gate.replies import Reply, read_reply
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Option, Path, Pending, Verdict
from agent_tools.resolve.result import Resolver
from agent_tools.text import spaced, stems

_LONGEST_ANSWER = 500
_SYNONYMS = (
    "message sms text tell msg",
    "call ring phone dial",
    "delete remove bin trash",
    "book reserve",
    "pay transfer",
)
_OPENING = re.compile(r"^\W*(?:no+|nope|nah|yes|yeah|yep|ok|okay|sure)\b\W*", re.IGNORECASE)
_PLACE = re.compile(
    r"(?:(?:the|number|option) )?(?:[1-5](?: st| nd| rd| th)?|one|two|three|first|second|third|fourth)(?: one)?"
)
_OTHER = re.compile(r"(?:i meant? )?(?:the )?other(?: \w+)?")
_NEW_WORDING = re.compile(
    r"\b(?:say|write|make it|change it to|it should (?:be|say))\b[:,]?\s+[\"“']?(.+?)[\"”']?\s*(?:instead)?\.?$", re.I
)


@dataclass(frozen=True, slots=True)
class Understood:
    """`run` an option, `confirm` it first, ask `which` again with `changes` made, `decline`, or it was `unclear`."""

    outcome: Literal["run", "confirm", "which", "decline", "unclear"]
    option: Option | None = None
    changes: dict[Path, Any] | None = None


def _changed(call: Call, changes: dict[Path, Any]) -> Option:
    return Option(call=replaced(call, changes), probability=1)


class _Question:
    """An open question. `options` are those that a reply can pick, the `listed` ones first."""

    def __init__(self, verdict: Verdict, pending: Pending, situation: Situation, resolver: Resolver) -> None:
        self.text, self.pending, self.situation, self.resolver = verdict.question or "", pending, situation, resolver
        offered = offered_options(verdict.options, pending)
        self.path = offered[0].argument
        if pending.offered == [0]:
            self.path = next((option.argument for option in verdict.options if option.entity), None)
            offered = [proposed_as_option(verdict.options, pending, self.path)]
        # No one picks, unseen, a value from text that the question warns of.
        unlisted = [
            o for n, o in enumerate(verdict.options) if n not in pending.offered and o.entity and o.scene > 0.02
        ]
        self.options, self.listed = [*offered, *(o for o in unlisted if o.argument == self.path)], len(offered)
        assert offered[0].call
        self.call, self.now = offered[0].call, situation.current_time()
        self.arguments = arguments_of(self.call, situation.tool, self.now)
        name = spaced(self.call.name).split()
        self.verbs = frozenset(name).union(*(group.split() for group in _SYNONYMS if set(group.split()) & set(name)))
        fixed = [f"{a.name} {a.text[:200] if a.path != self.path else ''}" for a in self.arguments]
        self.about = stems(" ".join([*self.verbs, situation.tool.description[:100] if situation.tool else "", *fixed]))

    def pick(self, text: str) -> int | None:
        if not self.path and self.listed == 1:
            return None
        return pick_option(text, self.options, self.listed, self.text, self.about, self.resolver)

    def is_agreement(self, reply: Reply) -> bool:
        """A yes that adds nothing, or the action said back, as in "send it"."""
        terms = stems(reply.rest)
        if reply.yes:
            return terms <= self.about | stems("send thats do go right") and "but" not in reply.rest
        echo = reply.rest[1:] in (["it"], ["them"], ["that"]) and reply.rest[0] in self.verbs | {"send"}
        return echo and not reply.no and not read_reply(reply.rest[0]).stop

    def with_new_values(self, text: str, reply: Reply) -> Understood | None:
        context = [Said(m.role, 0, m.text, self.now) for m in self.situation.messages[-8:] if m.role == "user"]
        changes, rest = new_values(Said("user", 0, text, self.now), self.arguments, self.pending.doubts, context)
        changed = _changed(self.call, changes)
        is_option = not self.options[0].entity and any(option.call == changed.call for option in self.options)
        if not changes or (self.listed > 1 and _PLACE.fullmatch(" ".join(reply.rest)) and not is_option):
            return None
        left = read_reply(rest, self.verbs).rest
        if stems(left) <= FILLERS | self.about:
            if self.listed > 1 and self.path not in changes:
                return Understood("which", changes=changes)
            return None if self.listed == 1 and reply.no and changed.call == self.call else Understood("run", changed)
        chosen = self.pick(" ".join(word for word in left if word not in ("but", "and")))
        picked = None if chosen is None else self.options[chosen].call
        return Understood("run", _changed(picked, changes)) if picked else None

    def with_choice(self, text: str, reply: Reply) -> Understood | None:
        if self.listed == 1 and len(self.options) > 1 and _OTHER.fullmatch(" ".join(reply.rest)):
            return Understood("confirm", self.options[1])
        chosen = self.pick(_OPENING.sub("", text))
        if chosen is None or (self.listed == 1 and chosen == 0 and reply.no):
            return None
        return Understood("run", self.options[chosen])

    def with_new_wording(self, text: str) -> Understood | None:
        texts = [argument for argument in self.arguments if argument.style is Style.PROSE]
        wording = _NEW_WORDING.search(text) if self.listed == 1 and len(texts) == 1 else None
        return Understood("confirm", _changed(self.call, {texts[0].path: wording[1]})) if wording else None


def understand(text: str, verdict: Verdict, pending: Pending, situation: Situation, resolver: Resolver) -> Understood:
    """Read the answer. Only an answer with nothing left over leads to a call."""
    if len(text) > _LONGEST_ANSWER:
        return Understood("unclear")
    question = _Question(verdict, pending, situation, resolver)
    # An option's own name may hold a word such as "stop" or "no".
    named = [o for o in question.options[: question.listed] if o.label.casefold() == text.strip().casefold()]
    if question.listed > 1 and len(named) == 1 and read_reply(text).rest:
        return Understood("run", named[0])
    reply = read_reply(text, question.verbs)
    refusing = reply.no or (reply.stop and not reply.hesitant)
    otherwise = Understood("decline" if refusing and not reply.yes else "unclear")
    if reply.hesitant or reply.stop or (reply.yes and reply.no):
        return otherwise
    if question.listed == 1 and question.is_agreement(reply):
        return Understood("run", question.options[0])
    if not reply.rest:
        return otherwise
    found = question.with_new_values(text, reply) or question.with_choice(text, reply)
    return found or question.with_new_wording(text) or otherwise
