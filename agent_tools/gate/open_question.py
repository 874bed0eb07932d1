"""A question about a call, with what is needed to read a reply to it."""

import re
from typing import Any

from agent_tools.gate.action_words import verbs_of
from agent_tools.gate.arguments import arguments_of
from agent_tools.gate.choices import FILLERS
from agent_tools.gate.evidence import Said
from agent_tools.gate.new_values import names_of, new_values
from agent_tools.gate.posterior import EPSILON
from agent_tools.gate.questions import offered_options, proposed_as_option
from agent_tools.gate.replies import read_reply
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Path, Pending, Verdict
from agent_tools.text import stems


class OpenQuestion:
    """`options` are those that a reply can pick, the `listed` ones first. They differ at `path`.

    `about` holds the stems that a reply may repeat without saying anything new.
    """

    def __init__(self, verdict: Verdict, pending: Pending, situation: Situation) -> None:
        offered = offered_options(verdict.options, pending)
        self.path = offered[0].argument
        if pending.offered == [0]:
            self.path = next((option.argument for option in verdict.options if option.entity), None)
            offered = [proposed_as_option(verdict.options, pending, self.path)]
        # No one picks, unseen, a value from text that the question warns of.
        unlisted = [
            o for n, o in enumerate(verdict.options) if n not in pending.offered and o.entity and o.scene > EPSILON
        ]
        self.options, self.listed = [*offered, *(o for o in unlisted if o.argument == self.path)], len(offered)
        assert offered[0].call
        self.call, self.tool, self.now = offered[0].call, situation.tool, situation.current_time()
        self.arguments, self.doubts = arguments_of(self.call, self.tool, self.now), pending.doubts
        self.context = [Said(m.role, 0, m.text, self.now) for m in situation.messages[-8:] if m.role == "user"]
        self.verbs = verbs_of(self.call.name)
        fixed = [f"{a.name} {a.text[:200] if a.path != self.path else ''}" for a in self.arguments]
        self.about = stems(" ".join([*self.verbs, self.tool.description[:100] if self.tool else "", *fixed]))
        self.about.update(*(names_of(argument, self.context) for argument in self.arguments))
        # What the request called the thing: the "song" of "skip this song".
        self.about |= stems(re.findall(r"\b(?:the|my|this|that) (\w+)\W*$", self.request[-60:].lower()))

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

    def is_in_own_words(self, text: str) -> bool:
        """Whether `text` has no words but the question's, fillers and values."""
        rest = new_values(Said("user", 0, text, self.now), self.arguments, self.doubts, self.context)[1]
        return stems(read_reply(rest, self.verbs).rest) <= FILLERS | self.about | stems(self.labels)

    def values_in(self, text: str) -> dict[Path, Any]:
        """The arguments that `text` gives a value for."""
        return new_values(Said("user", 0, text, self.now), self.arguments, self.doubts, self.context)[0]
