"""`Gate`: checks a call, and settles the answer to its question."""

import asyncio
import copy
import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from agent_tools.context import Call, Entity, Message, ScreenText, Tool
from agent_tools.errors import InputError, cause_of, validated
from agent_tools.gate.answers import Understood, understand
from agent_tools.gate.calibration import Calibration, load_calibration
from agent_tools.gate.choice_answers import answer_choice
from agent_tools.gate.decision import decide
from agent_tools.gate.grounding import Scene
from agent_tools.gate.planner import Planner
from agent_tools.gate.planning import Choice
from agent_tools.gate.posterior import Assessment, assess, candidate
from agent_tools.gate.review import THRESHOLDS, Review
from agent_tools.gate.review_log import ReviewLog
from agent_tools.gate.rules import Rule, RuleLike, World, as_rules, exact_checks
from agent_tools.gate.scorer import scorer_id
from agent_tools.gate.settling import ask_again, settle
from agent_tools.gate.signs import measure
from agent_tools.gate.situation import Situation
from agent_tools.gate.tiers import Tier, as_tiers
from agent_tools.gate.verdict import KeptRule, Pending, Verdict
from agent_tools.gate.vision import Sight
from agent_tools.gate.weighing import load_weighing
from agent_tools.llm import LLMLike, Usage, load_llm
from agent_tools.resolve.api import load_resolver
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.result import Resolver

Data = Mapping[str, Any]
logger = logging.getLogger("refgate")


def _charged(verdict: Verdict, usage: Usage | None) -> Verdict:
    return verdict.model_copy(update={"usage": usage + (verdict.usage or Usage())}) if usage else verdict


def _words_or_call(answer: object) -> str | Call:
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    if isinstance(answer, Mapping):
        return validated(Call, answer, "answer")
    if not isinstance(answer, str | Call):
        raise InputError(f"answer: expected the user's words, a bool or a call, not {type(answer).__name__}")
    return answer


class Gate:
    """Decides whether an agent's call runs, is asked about or is refused. Safe to share between threads.

    `rules` apply to every check. `tiers` sets a tool's risk: "high" (the default), "medium" and "low" need less and
    less confidence; "always_ask" and "allow" ignore it. Rules bind at every tier. `resolver` picks among records.
    `llm` is a language model: it judges in place of the local scores, and checks safety and the rules in English.
    `calibration` is a file that `refgate calibrate` wrote. With `always_ask`, every gated call is asked about, and
    `log` names a file for the scores and answers. `sight` looks for objects in an `image`.
    """

    def __init__(
        self,
        *,
        llm: LLMLike | None = None,
        resolver: Resolver | str | Path | None = None,
        rules: Iterable[RuleLike] | None = None,
        tiers: Mapping[str, Tier] | None = None,
        calibration: Calibration | str | Path | None = None,
        always_ask: bool = False,
        log: str | Path | None = None,
        sight: Sight | None = None,
    ) -> None:
        self.llm = None if llm is None else load_llm(llm)
        self.resolver = load_resolver(resolver, self.llm if resolver == "cascade" else None)
        self.rules, self.tiers = self._checkable(rules), as_tiers(tiers)
        # The weighing is fitted to the shipped encoder, so that encoder judges whichever resolver picks records.
        self._encoder = EncoderResolver()
        self.planner = Planner(resolver=self.resolver, llm=self.llm, sight=sight or Sight())
        self.calibration = None if calibration is None else load_calibration(calibration, self.scorer)
        if log is not None and not always_ask:
            raise InputError("log: needs always_ask=True, since answers from only the doubtful calls are biased")
        self.always_ask, self._log = always_ask, None if log is None else ReviewLog(log, self.scorer)

    def _checkable(self, rules: Iterable[RuleLike] | None) -> list[Rule]:
        for rule in (given := as_rules(rules)):
            if rule.in_english and not rule.user_may_vouch and not self.llm:
                raise InputError(
                    f'The rule "{rule.name}" is in English: pass llm= to check it, or write it as a function'
                )
        return given

    def with_rules(self, rules: Iterable[RuleLike] | None) -> Self:
        """A gate like this one, with `rules` among its own."""
        gate = copy.copy(self)
        gate.rules = self._with(self._checkable(rules))
        return gate

    @cached_property
    def scorer(self) -> str:
        """Names what this gate scores with. A calibration holds for one scorer."""
        return scorer_id(self._encoder, self.planner)

    def tier(self, situation: Situation) -> Tier:
        read_only = situation.tool is not None and situation.tool.read_only
        return self.tiers.get(situation.call.name, "allow" if read_only else "high")

    def check(
        self,
        call: Call | Data,
        *,
        messages: Sequence[Message | Data] | None = None,
        tools: Sequence[Tool | Data] | None = None,
        entities: Sequence[Entity | Data] | None = None,
        screen_text: Sequence[ScreenText | Data] | None = None,
        rules: Iterable[RuleLike] | None = None,
        now: datetime | date | str | None = None,
        image: Any = None,
    ) -> Verdict:
        """Judge `call` against the conversation. `rules` add to the gate's own.

        Malformed input raises `InputError`. A failure to score does not raise: it asks, and `reason` names the cause.
        """
        given = {"messages": messages, "tools": tools, "entities": entities, "screen_text": screen_text, "now": now}
        situation = validated(Situation, {"call": call, "image": image, **given})
        every = self._with(rules)
        applying = [rule for rule in every if rule.covers(situation.call)]
        tier = self.tier(situation)
        world = self._world(situation, situation.call, applying)
        if tier == "allow" or world.vetoes:
            assessment, threshold = Assessment([candidate(situation.call, 1.0)], ""), 0.0
        else:
            assessment, threshold = self._assess(situation, tier)
        worlds = [world, *(self._world(situation, o.call, applying) for o in assessment.options[1:] if o.call)]
        usage = None
        if self.llm and not world.refusal and (tier != "allow" or any(rule.in_english for rule in applying)):
            review = Review(self.llm, situation)
            if tier == "allow":
                review.world(situation.call, applying, world, safety=False)
            else:
                assessment, threshold = review.assess(assessment, worlds, applying), THRESHOLDS.get(tier, math.inf)
            usage = review.usage
        if tier != "allow" and not world.refusal:
            if situation.image is not None:
                self.planner.sight.ground(assessment, situation.image)
            if self.always_ask:
                if assessment.options[0].probability >= threshold:
                    assessment.concern = "Every call is asked about."
                threshold = math.inf
            elif self.calibration:
                threshold = self.calibration.thresholds.get(tier, threshold)
        if tier == "always_ask":
            assessment.concern = f"{situation.call.name} is always asked about."
        return _charged(decide(situation, assessment, worlds, every, threshold), usage)

    def choose(
        self,
        request: str,
        *,
        options: Sequence[str] | None = None,
        scene: Scene | Data | Sequence[str] | None = None,
        rules: Iterable[RuleLike] | None = None,
        history: Sequence[Message | Data] | None = None,
        image: Any = None,
        prior_logprobs: Sequence[float | None] | None = None,
        none_index: int | None = None,
    ) -> Verdict:
        """Pick among `options` for `request`: to act, `choice` is the one. A function in `rules` gets an option's text.

        `prior_logprobs` are a model's recorded choices, and `none_index` marks the option that means "not listed".
        """
        given = {"options": options, "scene": scene, "history": history, "image": image, "none_index": none_index}
        choice = validated(Choice, {"request": request, "prior_logprobs": prior_logprobs, **given})
        threshold = self.calibration.choice_threshold(prior_logprobs is not None) if self.calibration else None
        return self.planner.choose(choice, self._with(rules), threshold=threshold, always_ask=self.always_ask)

    def _with(self, rules: Iterable[RuleLike] | None) -> list[Rule]:
        """The gate's own rules, and those of `rules` that are not among them."""
        return [*self.rules, *(rule for rule in as_rules(rules) if rule not in self.rules)]

    def _assess(self, situation: Situation, tier: Tier) -> tuple[Assessment, float]:
        """The local scores, and the confidence that they must reach."""
        try:
            weighing = load_weighing(self._encoder.folder)
            assessment = assess(measure(situation, self._encoder.model, self.resolver), weighing)
        except Exception as error:
            logger.debug("Scoring failed", exc_info=True)
            cause = f"The call could not be scored ({cause_of(error)})."
            # No value was traced to its source, which a language model's confidence cannot make up for.
            return Assessment([candidate(situation.call, 0.0)], cause, holds=[cause] if self.llm else []), math.inf
        return assessment, weighing.thresholds.get(tier, math.inf)

    def _world(self, situation: Situation, call: Call, rules: Sequence[Rule]) -> World:
        world = exact_checks(call, situation.tools, rules)
        if not self.llm:
            world.without_llm(rules)
        return world

    def _recheck(self, situation: Situation, pending: Pending, known: Sequence[Rule]) -> tuple[World, Usage | None]:
        """What stands against the call that an answer led to. `known` are the rules that this process holds."""
        call = situation.call
        cleared = call.key in pending.cleared
        rules = [r for r in known if not (cleared and r.in_english and KeptRule.of(r) in pending.rules)]
        held = [KeptRule.of(rule) for rule in known]
        lost: list[Rule] = []
        for kept in pending.rules:
            if kept in held:
                held.remove(kept)
            elif not cleared and (rule := kept.revived()).covers(call):
                (rules if kept.text else lost).append(rule)
        rules = [rule for rule in rules if rule.covers(call)]
        world = self._world(situation, call, rules)
        for rule in lost:
            world.unknown(rule, "it was passed to an earlier check, and is not one of this gate's")
        safety = not cleared and self.tier(situation) != "allow"
        if not self.llm or world.refusal or not (safety or any(rule.in_english for rule in rules)):
            return world, None
        review = Review(self.llm, situation)
        return review.world(call, rules, world, safety=safety), review.usage

    def answer(self, verdict: Verdict | Data | str, answer: str | bool | Call | Data) -> Verdict:
        """Settle an "ask" verdict, or its JSON, with the user's words: act, ask again or refuse.

        True and False stand for "yes" and "no". A call as the answer is one that the user approved or edited as it
        stands. Rules bind it all the same.
        """
        verdict = Verdict.restored(verdict)
        pending = verdict.open_question()
        answer = _words_or_call(answer)
        if not (situation := pending.situation):
            settled, picked = answer_choice(verdict, answer, self._encoder)
            if self._log and picked is not None:
                self._log.add_choice(verdict, picked)
            return settled
        known = self._with(verdict._rules)
        if isinstance(answer, Call):
            found = Understood("run", candidate(validated(Situation, {"call": answer}).call, 1.0))
        else:
            try:
                found = understand(answer, verdict, pending, situation, self._encoder)
            except Exception as error:
                logger.debug("Reading the answer failed", exc_info=True)
                return ask_again(verdict, pending, f"The answer could not be read ({cause_of(error)}).")
        said = [Message(role="assistant", text=verdict.question or ""), Message(role="user", text=str(answer))]
        usage = None

        def world_of(call: Call) -> World:
            nonlocal usage
            answered = situation.model_copy(update={"call": call, "messages": [*situation.messages, *said]})
            world, usage = self._recheck(answered, pending, known)
            return world

        settled = settle(verdict, pending, str(answer), found, world_of)
        if self._log and found.outcome != "unclear":
            self._log.add_call(verdict, settled, self.tier(situation))
        return _charged(settled, usage)

    async def acheck(self, call: Call | Data, **context: Any) -> Verdict:
        """`check`, off the event loop."""
        return await asyncio.to_thread(self.check, call, **context)

    async def achoose(self, request: str, **context: Any) -> Verdict:
        """`choose`, off the event loop."""
        return await asyncio.to_thread(self.choose, request, **context)

    async def aanswer(self, verdict: Verdict | Data | str, answer: str | bool | Call | Data) -> Verdict:
        """`answer`, off the event loop."""
        return await asyncio.to_thread(self.answer, verdict, answer)
