"""A question that the gate asked, with what is needed to read a reply to it."""

import re
from collections.abc import Sequence
from typing import Any, Self

from agent_tools.gate.action_words import verbs_of
from agent_tools.gate.arguments import Argument, arguments_of
from agent_tools.gate.evidence import Said
from agent_tools.gate.new_values import names_of, new_values
from agent_tools.gate.posterior import EPSILON
from agent_tools.gate.questions import offered_options, proposed_as_option
from agent_tools.gate.replies import FILLERS, read_reply
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Option, Path, Pending, Verdict
from agent_tools.text import stems

_END = re.compile(r"\b(from|to) (?:the |my )?(\w+)")


class OpenQuestion:
    """`options` are those that a reply can pick, the `listed` ones first. They differ at `path`.

    `about` holds the stems that a reply may repeat without saying anything new. `numbered` says whether the question
    gave each option a number.
    """

    def __init__(
        self,
        offered: Sequence[Option],
        unlisted: Sequence[Option],
        situation: Situation,
        doubts: Sequence[Path] = (),
        numbered: bool = False,
    ) -> None:
        assert offered[0].call
        self.options, self.listed, self.numbered = [*offered, *unlisted], len(offered), numbered
        self.call, self.path, self.doubts = offered[0].call, offered[0].argument, doubts
        self.tool, self.now = situation.tool, situation.current_time()
        self.arguments = arguments_of(self.call, self.tool, self.now)
        self.context = [self.said(m.text) for m in situation.messages[-8:] if m.role == "user"]
        self.verbs = frozenset.intersection(*(verbs_of(option.call.name) for option in offered if option.call))
        fixed = [f"{a.name} {a.text[:200] if a.path != self.path else ''}" for a in self.arguments]
        self.about = stems(" ".join([*self.verbs, self.tool.description[:100] if self.tool else "", *fixed]))
        self.about.update(*(names_of(argument, self.context) for argument in self.arguments))
        # What the request called the thing: the "song" of "skip this song".
        self.about |= stems(re.findall(r"\b(?:the|my|this|that) (\w+)\W*$", self.request[-60:].lower()))

    @classmethod
    def of(cls, verdict: Verdict, pending: Pending, situation: Situation) -> Self:
        """The question that `check` asked about a call."""
        offered = offered_options(verdict.options, pending)
        if pending.offered == [0]:
            contested = next((option.argument for option in verdict.options if option.entity), None)
            offered = [proposed_as_option(verdict.options, pending, contested)]
        path, calls = offered[0].argument, [option.call for option in offered]
        others = [proposed_as_option(verdict.options, pending, path), *verdict.options[1:]]
        # No one picks, unseen, a value from text that the question warns of.
        unlisted = [o for o in others if o.call not in calls and o.entity and o.argument == path and o.scene > EPSILON]
        return cls(offered, unlisted, situation, pending.doubts, numbered=len(offered) > 1 and not path)

    @property
    def labels(self) -> str:
        """The options' own words."""
        entities = [option.entity for option in self.options if option.entity]
        choices = [str(choice) for argument in self.arguments for choice in argument.choices]
        return " ".join(
            [
                *(o.label for o in self.options if o.argument),
                *choices,
                *(fact[:60] for e in entities for fact in e.facts.values()),
            ]
        )

    @property
    def argument(self) -> str:
        """The name of the argument in which the options differ."""
        return str(self.path[-1]) if self.path else ""

    @property
    def request(self) -> str:
        return self.context[-1].text if self.context else ""

    def said(self, text: str) -> Said:
        return Said("user", 0, text, self.now)

    def changes_in(self, text: str, arguments: Sequence[Argument] | None = None) -> tuple[dict[Path, Any], str]:
        """The values that `text` gives for `arguments`, by default the call's own, and the text without them."""
        return new_values(self.said(text), arguments or self.arguments, self.doubts, self.context)

    def values_in(self, text: str) -> dict[Path, Any]:
        return self.changes_in(text)[0]

    def swaps_ends(self, text: str) -> bool:
        """Whether `text` says "from" of where the call sends something to, or the reverse."""
        said = [(end, stems(place)) for end, place in _END.findall(text.lower())]
        return any(
            {"from": "to", "to": "from"}[end] in argument.name.split() and place & stems(argument.text)
            for argument in self.arguments
            for end, place in said
        )

    def is_in_own_words(self, text: str) -> bool:
        """Whether `text` has no words but the question's, fillers and values."""
        rest = read_reply(self.changes_in(text)[1], self.verbs).rest
        return stems(rest) <= FILLERS | self.about | stems(self.labels)
