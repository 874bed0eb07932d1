"""P(y) for a planner's options: the resolver's evidence, alone or multiplied into a language model's prior."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from agent_tools.context import Entity, Request
from agent_tools.gate.grounding import listed_in
from agent_tools.gate.misfits import misfits
from agent_tools.gate.planning import Choice
from agent_tools.gate.request_wording import leaves_open, points_at_one
from agent_tools.gate.rivals import rivals
from agent_tools.resolve.decoding import Doubles, softmax
from agent_tools.resolve.result import Resolution, Resolver

# The share of the resolver's evidence that is spread evenly, so that it cannot overrule a model that is sure.
_DISTRUST = 0.1
# A model seldom picks "not listed", even when that is right, so it keeps this much of what the resolver gives it.
_MISSING = 0.5
# What is left of the resolver's probability for an option that the request's own words speak against.
_MISFIT = 0.1
# Where any will do, so will an option with this share of the best one's probability.
_AS_GOOD = 0.4


@dataclass(frozen=True, slots=True)
class Evidence:
    """The resolver's reading. `chances` has an entry for each option, with "not listed" last.

    With probability `sureness`, the request fits all the options in `tied`; with `any_of`, it allows whichever.
    `left_out` has the actions that fit as well, and that are not among the options.
    """

    chances: Doubles
    tied: list[int] = field(default_factory=list)
    sureness: float = 0.0
    any_of: bool = False
    left_out: list[str] = field(default_factory=list)


def resolved(choice: Choice, texts: Sequence[str], resolver: Resolver) -> tuple[Resolution, Doubles]:
    """The resolver's answer, in which an entity's id is its index in `texts`, and the probability of each."""
    entities = [Entity(id=str(n), type="option", text=text) for n, text in enumerate(texts)]
    found = resolver.resolve(Request(query=choice.request, entities=entities, history=choice.history))
    if found.reason:
        raise RuntimeError(found.reason)
    each = np.array([found.probabilities.get(entity.id, 0.0) for entity in entities], np.float64)
    if not (np.isfinite(each) & (each >= 0)).all():
        raise ValueError("the resolver gave a score that is not a probability")
    return found, each


def _fitting(choice: Choice, texts: Sequence[str], found: Resolution, each: Doubles) -> tuple[list[int], bool]:
    """The options that fit the request together, if several do, and whether it allows whichever."""
    close = [n for n in range(len(texts)) if each[n] >= _AS_GOOD * each.max()]
    meant = [n for entity in found.entities if (n := int(entity.id)) in close and (found.ambiguous or found.any_of)]
    any_of = found.any_of and not points_at_one(choice.request)
    # Each acts on one object, so that the indefinite phrase can be about nothing else.
    if (scene := choice.scene) and leaves_open(choice.request):
        any_of |= bool(meant) and all(len(listed_in(texts[n], scene)) == 1 for n in close)
    fitting = close if any_of else meant
    return (fitting, any_of) if len(fitting) > 1 else ([], False)


def _candidates(choice: Choice, listed: Sequence[str], written: bool) -> tuple[list[str], list[bool]]:
    """The options, then those of their rivals that the request's words allow; and which of them all are misfits."""
    others = rivals(listed, choice.scene, written) if choice.scene else []
    unfit = misfits(choice.request, [*listed, *others], choice.scene)
    others = [text for text, barred in zip(others, unfit[len(listed) :], strict=True) if not barred]
    return [*listed, *others], [*unfit[: len(listed)], *[False] * len(others)]


def read_options(choice: Choice, listed: Sequence[str], resolver: Resolver, written: bool) -> Evidence:
    """Resolve the request against the options, which a model may have `written`, and the actions they leave out."""
    if not listed:
        return Evidence(np.ones(1))
    texts, unfit = _candidates(choice, listed, written)
    found, each = resolved(choice, texts, resolver)
    kept = each * np.where(unfit, _MISFIT, 1)
    # What the misfits lose goes to the options that fit, or with none, to "not listed".
    each = kept if all(unfit) or not kept.any() else kept * min(each.sum() / kept.sum(), 1 / kept.max())
    chances = each[: len(listed)] / max(1.0, each.sum())
    meant, any_of = ([], False) if all(unfit) else _fitting(choice, texts, found, each)
    tied = sorted({min(n, len(listed)) for n in meant})
    if any_of and (on_offer := [n for n in tied if n < len(listed)]):
        # What is on offer will do, so it takes the share of what is not.
        chances[on_offer] += sum(each[n] for n in meant if n >= len(listed)) / max(1.0, each.sum()) / len(on_offer)
        meant = tied = on_offer
    left_out = sorted({texts[n] for n in meant if n >= len(listed)})
    return Evidence(np.append(chances, max(0.0, 1 - chances.sum())), tied, found.confidence, any_of, left_out)


def recorded_prior(logprobs: Sequence[float | None], places: Sequence[int], count: int, temperature: float) -> Doubles:
    """KnowNo's softened prior. Duplicates pool their probability, and a null has none."""
    softened = softmax(np.array([-np.inf if logprob is None else logprob for logprob in logprobs]) / temperature)
    return np.bincount(places, softened, count).astype(np.float64)


def combined(prior: Doubles | None, evidence: Evidence | None, count: int) -> Doubles:
    """The product of the two, or whichever there is."""
    if prior is None:
        return evidence.chances if evidence else np.full(count, 1 / count)
    if evidence:
        prior = prior * ((1 - _DISTRUST) * evidence.chances + _DISTRUST / count)
    share: Doubles = prior / prior.sum()
    if evidence and share[-1] < (least := _MISSING * evidence.chances[-1]):
        share = np.append(share[:-1] * (1 - least) / share[:-1].sum(), least)
    if evidence and evidence.tied and not evidence.any_of:
        # Where the request does not tell options apart, a model's preference among them is a guess, however sure.
        share[evidence.tied] += evidence.sureness * (share[evidence.tied].mean() - share[evidence.tied])
    return share
