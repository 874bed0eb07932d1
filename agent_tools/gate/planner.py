"""LBAP's planner: P(y) · P(S|y) · P(W|y) over options in words."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from agent_tools.context import Call
from agent_tools.errors import InputError, MissingExtraError, cause_of
from agent_tools.gate.grounding import Scene, objects_in, readings
from agent_tools.gate.option_prior import Evidence, combined, read_options, recorded_prior
from agent_tools.gate.picking import DEFAULT_THRESHOLD, decide_choice
from agent_tools.gate.planning import Choice
from agent_tools.gate.posterior import EPSILON
from agent_tools.gate.rules import Rule, World, exact_checks
from agent_tools.gate.text_options import Task, Weighed, weigh_options
from agent_tools.gate.verdict import Option, Verdict
from agent_tools.gate.vision import Sight
from agent_tools.llm import LLM
from agent_tools.resolve.api import load_resolver
from agent_tools.resolve.decoding import Doubles
from agent_tools.resolve.result import Resolver
from agent_tools.text import one_line

# To a rule's `tools`, choosing an option is a call of this name.
TOOL = "choose"
# A model is surer than it is right, so beside the resolver's evidence its log-probabilities count for this much.
_MODEL_WEIGHT = 0.5
logger = logging.getLogger("refgate")


@dataclass(frozen=True, slots=True)
class Posterior:
    """`options` has "not listed" last, which has no entry in `worlds`. `failure` is why they could not be scored."""

    options: list[Option]
    worlds: list[World]
    evidence: Evidence | None
    failure: str | None

    @property
    def interchangeable(self) -> Sequence[int]:
        """The options of which the request allows whichever."""
        return self.evidence.tied if self.evidence and self.evidence.any_of else ()

    def verdict(self, threshold: float | None = None, always_ask: bool = False) -> Verdict:
        hold = "Every choice is asked about." * always_ask
        return decide_choice(
            self.options,
            self.worlds,
            DEFAULT_THRESHOLD if threshold is None else threshold,
            self.interchangeable,
            _concern(self.options, self.worlds, self.evidence),
            f"The options could not be scored ({self.failure})." if self.failure else hold,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Planner:
    """Chooses among options. Safe to share between threads.

    `temperature` softens recorded log-probabilities. The three switches are for ablations; rules bind whatever their
    values, so under an English rule `llm` is asked for P(W|y) even without `use_world`.
    """

    resolver: Resolver = field(default_factory=load_resolver)
    llm: LLM | None = None
    sight: Sight = field(default_factory=Sight)
    temperature: float = 5.0
    use_resolver: bool = True
    use_scene: bool = True
    use_world: bool = True

    def __post_init__(self) -> None:
        if not self.temperature > 0:
            raise InputError(f"temperature: must be above 0, not {self.temperature}")

    def choose(
        self, choice: Choice, rules: Sequence[Rule] = (), *, threshold: float | None = None, always_ask: bool = False
    ) -> Verdict:
        """Act on an option, ask which, or refuse. A failure to score never acts, and `reason` names the cause."""
        rules = [_on_text(rule) for rule in rules if rule.covers(Call(name=TOOL))]
        weighed = self._ask(choice, rules)
        usage = weighed.usage if weighed else None
        if weighed and not choice.options:
            if not weighed.options:
                reason = f"No options were written: {weighed.error}."
                return Verdict(action="refuse", confidence=0, reason=reason, usage=usage)
            choice = choice.model_copy(update={"options": weighed.options})
        verdict = self.weigh(choice, weighed, rules).verdict(threshold, always_ask)
        return verdict.model_copy(update={"usage": usage})

    def weigh(self, choice: Choice, weighed: Weighed | None = None, rules: Sequence[Rule] = ()) -> Posterior:
        """The posterior, given what a language model made of the options, if one was asked."""
        failure = weighed.error if weighed else None
        *actions, none = choice.pooled()[0]
        worlds = [_world(text, rules, weighed) for text in actions]
        prior, evidence, scenes = np.zeros(len(actions) + 1), None, [1.0] * len(actions)
        try:
            scenes = self._scenes(choice, actions)
            if not failure:
                prior, evidence = self._prior(choice, weighed)
        except (InputError, MissingExtraError):
            raise
        except Exception as error:
            logger.debug("Scoring failed", exc_info=True)
            failure = cause_of(error)
        options = []
        for text, chance, scene, world in zip(actions, prior[:-1].tolist(), scenes, worlds, strict=True):
            factor = 0.0 if world.refusal else world.probability
            options.append(
                Option(text=text, probability=chance * scene * factor, prior=chance, scene=scene, world=factor)
            )
        rest = max(0.0, 1 - sum(option.probability for option in options))
        options.append(Option(text=none, probability=rest, prior=float(prior[-1]), not_listed=True))
        return Posterior(options, worlds, evidence, failure)

    def _ask(self, choice: Choice, rules: Sequence[Rule]) -> Weighed | None:
        """The language model's part: the options if none were given, the prior unless it is recorded, and P(W|y)."""
        if not self.llm:
            if not choice.options:
                raise InputError("options: none were given, and there is no llm= to write them")
            return None
        scene = choice.scene or Scene()
        return weigh_options(
            self.llm,
            Task(choice.request, scene.description, scene.objects, choice.history, choice.image),
            choice.pooled()[0][:-1] if choice.options else None,
            rules,
            prior=choice.prior_logprobs is None,
            world=self.use_world or any(rule.in_english for rule in rules),
        )

    def _prior(self, choice: Choice, weighed: Weighed | None) -> tuple[Doubles, Evidence | None]:
        texts, places = choice.pooled()
        prior = None
        if choice.prior_logprobs is not None:
            prior = recorded_prior(choice.prior_logprobs, places, len(texts), self.temperature)
        elif weighed:
            place_of = dict(zip(choice.options, places, strict=True))
            places = [*(place_of[text] for text in weighed.options), len(texts) - 1]
            prior = np.bincount(places, [*weighed.prior, weighed.not_listed]).astype(np.float64)
            prior **= _MODEL_WEIGHT if self.use_resolver else 1
        written = bool(weighed and weighed.written)
        evidence = read_options(choice, texts[:-1], self.resolver, written) if self.use_resolver else None
        return combined(prior, evidence, len(texts)), evidence

    def _scenes(self, choice: Choice, actions: list[str]) -> list[float]:
        """An object must be in the scene's words, if there are any, and in its picture, if there is one."""
        objects = [objects_in(text) if self.use_scene else [] for text in actions]
        factors = [1.0] * len(actions) if choice.image is None else self.sight.factors(choice.image, objects)
        if not (scene := choice.scene) or not (scene.description or scene.objects):
            return factors
        missing = {name for name in set().union(*objects) if not scene.has(name)}
        return [
            min(factor, EPSILON) if missing.intersection(names) else factor / readings(text, names, scene)
            for factor, names, text in zip(factors, objects, actions, strict=True)
        ]


def _on_text(rule: Rule) -> Rule:
    """A function rule as `exact_checks` calls it. The function itself gets the option's text."""
    check: Any = rule.check
    return rule if rule.in_english else replace(rule, check=lambda call: check(call.arguments["option"]))


def _world(text: str, rules: Sequence[Rule], weighed: Weighed | None) -> World:
    """What stands against one option."""
    world = exact_checks(Call(name=TOOL, arguments={"option": text}), None, rules)
    if weighed and weighed.worlds:
        judged = weighed.worlds[weighed.options.index(text)]
        return World(
            world.probability * judged.probability,
            world.vetoes + judged.vetoes,
            world.unchecked + judged.unchecked,
            world.doubts + judged.doubts,
        )
    world.without_llm(rules)
    return world


def _concern(options: Sequence[Option], worlds: Sequence[World], evidence: Evidence | None) -> str:
    """Why "not listed" has its probability, where more can be said than that the prior gave it."""
    if evidence and evidence.left_out:
        return f'The request also fits "{one_line(evidence.left_out[0], 120)}", which is not an option.'
    losses = [(o.prior - o.probability, o.text or "", n) for n, o in enumerate(options[:-1])]
    lost, text, n = max(losses, default=(0.0, "", 0))
    if lost <= options[-1].prior:
        return ""
    fault = "names something that may not be in the scene" if options[n].scene < options[n].world else "may be unsafe"
    return worlds[n].refusal or f'"{one_line(text, 120)}" {fault}.'
