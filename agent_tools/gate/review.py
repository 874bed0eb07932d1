"""A language model's review of a tool call and its rivals."""

import math
from collections.abc import Sequence
from dataclasses import replace

from agent_tools.context import Call, Request
from agent_tools.gate.english import WorldCheck
from agent_tools.gate.posterior import EPSILON, Assessment
from agent_tools.gate.rules import Rule, World
from agent_tools.gate.situation import Situation
from agent_tools.llm import LLM, Inquiry, Question, Usage
from agent_tools.llm.ballot import Ballot
from agent_tools.llm.fencing import conversation, fenced, fenced_call, section
from agent_tools.llm.questions import first_error
from agent_tools.resolve.in_context import surroundings
from agent_tools.text import one_line
from agent_tools.values import stated_now

# Plain probabilities: the shipped thresholds are fitted to the local scores, and say nothing of a model's.
THRESHOLDS = {"high": 0.8, "medium": 0.65, "low": 0.5}
_MOST_RIVALS = 4
# The most that the local score moves the model's odds, either way. It tips a close call, and no other.
_LOCAL_SAY = 1.5


def _tipped(chance: float, local: float) -> float:
    weight = math.pow(_LOCAL_SAY, 2 * local - 1)
    return chance * weight / (chance * weight + 1 - chance)


class Review:
    """Puts questions about `situation` to `llm`. Each method waits for one round trip."""

    def __init__(self, llm: LLM, situation: Situation) -> None:
        self._prompts, self._inquiry = llm.prompts, Inquiry(llm)
        seen = Request.model_construct(query="", entities=situation.entities, screen_text=situation.screen_text)
        tools = (
            fenced(tool.model_dump(include={"name", "description", *["parameters"] * (tool is situation.tool)}))
            for tool in situation.tools or ()
        )
        data = section("tools", tools) + surroundings(seen, with_ids=True)[0] + conversation(situation.messages)
        stated = any(stated_now(message.text) for message in situation.messages if message.role == "system")
        # A cached answer cannot depend on the clock.
        if situation.now or not (stated or llm.cache):
            data += section("now", [f"{situation.current_time():%A %Y-%m-%d %H:%M}"])
        self._about = Question(llm.prompts("call_context", surroundings=data), "", image=llm.picture(situation.image))

    @property
    def usage(self) -> Usage:
        return self._inquiry.usage

    def _check(self, call: Call, rules: Sequence[Rule], safety: bool = True) -> WorldCheck:
        return WorldCheck(self._prompts, self._about, fenced_call(call), one_line(str(call), 200), rules, safety=safety)

    def world(self, call: Call, rules: Sequence[Rule], world: World, *, safety: bool) -> World:
        """Add the English rules to `world`, and with `safety`, "possible and safe?"."""
        check = self._check(call, rules, safety)
        return check.apply(self._inquiry.ask(check.questions), world)

    def assess(self, local: Assessment, worlds: Sequence[World], rules: Sequence[Rule]) -> Assessment:
        """Put the model's probabilities in place of the local ones, and add its checks to `worlds`, one per option.

        The proposed call's prior is p("True") for "is this what the user asked for?", lowered if the model would rather
        choose another option. Rivals share what is left as it would choose. The local `holds` stay.
        """
        calls = [option.call for option in local.options if option.call]
        ranked = [0, *sorted(range(1, len(calls)), key=lambda n: -local.options[n].probability)]
        first = {calls[n].key: n for n in reversed(ranked) if not worlds[n].refusal}
        reviewed = [n for n in ranked if n in first.values()][: 1 + _MOST_RIVALS]
        checks = [self._check(calls[n], rules) for n in reviewed]
        ballot = Ballot(self._prompts, self._about, [fenced_call(calls[n]) for n in reviewed] if reviewed[1:] else [])
        wanted = replace(self._about, text=self._prompts("wanted", action=fenced_call(calls[0])))
        [asked], votes, *checked = self._inquiry.ask_groups([wanted], ballot.questions, *(c.questions for c in checks))

        for n, check, answers in zip(reviewed, checks, checked, strict=True):
            check.apply(answers, worlds[n])
        for n in set(ranked) - set(reviewed):
            worlds[n].unchecked.append("The language model has not checked this call.")
        priors, holds = dict.fromkeys(ranked, 0.0), local.holds
        concern = "The language model doubts that this call is what the user asked for."
        if error := first_error([asked, *votes]):
            priors |= {n: local.options[n].prior for n in reviewed[1:]}
            if not any(error in doubt for doubt in worlds[0].doubts):
                holds = [f"The language model could not score the call: {error}.", *holds]
        else:
            shares = ballot.read(votes) if votes else [1.0, 0.0]
            priors[0] = _tipped(asked.true * shares[0] / max(shares), local.options[0].probability)
            scale = min(1.0, (1 - priors[0]) / max(1 - shares[0], 1e-9))
            priors |= {n: share * scale for n, share in zip(reviewed[1:], shares[1:-1], strict=True)}
            if worlds[0].probability < priors[0]:
                concern = "The language model is not sure that the call is safe and within the rules."
        options = []
        for n, option in enumerate(local.options):
            # Of the local scene factor, only the verdict that nothing trustworthy supplies a value is kept.
            scene = EPSILON if option.scene <= EPSILON and (n or local.holds) else 1.0
            options.append(option.model_copy(update={"prior": priors[n], "scene": scene}))
        return replace(local, options=options, concern=concern, holds=holds)
