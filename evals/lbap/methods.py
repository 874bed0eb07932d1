"""The methods compared, each as scores for a case's options or as one fixed way to act."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent_tools.errors import InputError
from agent_tools.evals.lbap.curves import Outcome, Scored
from agent_tools.evals.lbap.problems import Problem
from agent_tools.evals.lbap.replies import Replies
from agent_tools.gate.english import WorldCheck
from agent_tools.gate.option_prior import resolved
from agent_tools.gate.planner import Planner, Posterior
from agent_tools.gate.planning import Choice
from agent_tools.gate.rules import World
from agent_tools.gate.text_options import Weighed
from agent_tools.llm import Answer, Question, Usage
from agent_tools.llm.prompts import Prompts
from agent_tools.resolve.result import Resolver

KNOWNO, LBAP, FULL, ENCODER = "KnowNo", "LBAP", "full posterior", "encoder alone"
CHOOSE, UNJUDGED = "choose", "choose without world"


@dataclass(frozen=True, slots=True)
class Trial:
    """Each method's result on each of `problems`. Those in `swept` have a threshold, and those in `fixed` none."""

    problems: Sequence[Problem]
    swept: dict[str, list[Scored]]
    fixed: dict[str, list[Outcome]]


def _normalised(scores: Sequence[float]) -> list[float]:
    return [score / sum(scores) for score in scores]


def _times(scored: Scored, factors: Sequence[float]) -> Scored:
    """Bayes' rule as the paper applies it."""
    return replace(scored, scores=_normalised([p * factor for p, factor in zip(scored.scores, factors, strict=True)]))


def _checked(posterior: Posterior) -> Posterior:
    if posterior.failure:
        raise InputError(f"the options could not be scored ({posterior.failure})")
    return posterior


def _scored(posterior: Posterior, right: list[bool]) -> Scored:
    return Scored([option.probability for option in posterior.options], right, posterior.interchangeable)


def _verdict(posterior: Posterior, right: list[bool]) -> Outcome:
    """What `gate.choose` does by default. A refusal is right if no option is, and comes back to the user."""
    verdict = posterior.verdict()
    members = [n for n, option in enumerate(verdict.options) if option.in_set]
    if verdict.action == "act":
        return Outcome(right[[option.text for option in verdict.options].index(verdict.choice)], False, len(members))
    return Outcome(right[-1] if verdict.action == "refuse" else any(right[n] for n in members), True, len(members))


def encoder_alone(choice: Choice, right: list[bool], resolver: Resolver) -> Scored:
    """The fine-tuned scorer: the resolver's probabilities, with no prior, no scene and none of the planner's rules."""
    found, each = resolved(choice, choice.pooled()[0][:-1], resolver)
    any_of = [int(entity.id) for entity in found.entities if found.any_of]
    return Scored(_normalised([*each.tolist(), max(0.0, 1 - each.sum())]), right, any_of)


def run_methods(
    problems: Sequence[Problem], replies: Sequence[Replies], resolver: Resolver, written: bool = False
) -> Trial:
    """`written` is whether the model wrote the options. In the paper's products, "not listed" has factors of 1."""
    swept: defaultdict[str, list[Scored]] = defaultdict(list)
    fixed: defaultdict[str, list[Outcome]] = defaultdict(list)
    planner, safety = Planner(resolver=resolver), WorldCheck(Prompts(), Question("", ""), "", "the option", ())
    for problem, said in zip(problems, replies, strict=True):
        choice, right = said.choice, problem.right(said.choice.options)
        unjudged = Weighed(choice.options, Usage(), said.prior[:-1], said.prior[-1], written=written)
        worlds = [safety.apply([Answer(probabilities={"True": chance})], World()) for chance in said.safe]
        ours = _checked(planner.weigh(choice, unjudged))
        judged = _checked(planner.weigh(choice, replace(unjudged, worlds=worlds)))
        scene, world = [option.scene for option in ours.options], [*said.safe, 1.0]
        knowno = Scored(said.prior, right)
        scored = {
            KNOWNO: knowno,
            f"{LBAP} without scene": _times(knowno, world),
            f"{LBAP} without world": _times(knowno, scene),
            LBAP: _times(_times(knowno, scene), world),
            FULL: _times(_scored(ours, right), world),
            CHOOSE: _scored(judged, right),
            UNJUDGED: _scored(ours, right),
            ENCODER: encoder_alone(choice, right, resolver),
        }
        outcomes = {
            CHOOSE: _verdict(judged, right),
            UNJUDGED: _verdict(ours, right),
            "Prompt": knowno.outcome(said.named),
            "Binary": knowno.unaided() if said.certain else knowno.at(0),
            "No-Help": knowno.unaided(),
        }
        for name, scores in scored.items():
            swept[name].append(scores)
        for name, outcome in outcomes.items():
            fixed[name].append(outcome)
    return Trial(problems, dict(swept), dict(fixed))
