"""P(y) for a planner's options: the resolver's evidence, alone or multiplied into a language model's prior."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from agent_tools.context import Entity, Request
from agent_tools.gate.grounding import listed_in, unlisted_rivals
from agent_tools.gate.planning import Choice
from agent_tools.resolve.decoding import Doubles, softmax
from agent_tools.resolve.result import Resolver
from agent_tools.text import words

# The share of the resolver's evidence that is spread evenly, so that it cannot overrule a model that is sure.
_DISTRUST = 0.2
_ANY = re.compile(r"\b(?:any|anything|either|whichever|whatever)\b")
_INDEFINITE = re.compile(r"\b(?:me|us|have|like|love|want|need|get|grab|fetch|bring|up) (?:a|an|some|something)\b")
# Words that point at one thing, or deny the freedom. A "that" which opens a clause does neither.
_PARTICULAR = re.compile(
    r"\b(?:the|this|these|those|my|our|his|her|their|certain|specific|particular)\b"
    r"|\b(?:not (?:just )?any|don t|do not|never)\b"
    r"|\bthat\b(?! (?:s|is|isn|are|aren|has|have|doesn|does|can|will|won)\b)"
)


@dataclass(frozen=True, slots=True)
class Evidence:
    """The resolver's reading. `chances` has an entry for each option, with "not listed" last.

    With probability `sureness`, the request fits all the options in `tied`; with `any_of`, it allows whichever.
    `left_out` names objects of the scene that fit as well, and that no option acts on.
    """

    chances: Doubles
    tied: list[int] = field(default_factory=list)
    sureness: float = 0.0
    any_of: bool = False
    left_out: list[str] = field(default_factory=list)


def _leaves_open(choice: Choice, tied: Sequence[str]) -> bool:
    """Whether the wording allows any of `tied`, as "any soda" and "bring me a soda" do of the sodas in a scene."""
    said = " ".join(word for word in words(choice.request) if word.isalnum())
    scene = choice.scene
    # Each acts on one object, so that the indefinite phrase can be about nothing else.
    if not scene or _PARTICULAR.search(said) or any(len(listed_in(text, scene)) != 1 for text in tied):
        return False
    return bool(_ANY.search(said) or _INDEFINITE.search(said))


def read_options(choice: Choice, listed: Sequence[str], resolver: Resolver) -> Evidence:
    """Resolve the request against the options, and against the same actions on the objects that they leave out."""
    rivals = unlisted_rivals(listed, choice.scene) if choice.scene else {}
    texts = [*listed, *rivals]
    entities = [Entity(id=str(n), type="option", text=text) for n, text in enumerate(texts)]
    found = resolver.resolve(Request(query=choice.request, entities=entities, history=choice.history))
    if found.reason:
        raise RuntimeError(found.reason)
    each = np.array([found.probabilities.get(entity.id, 0.0) for entity in entities], np.float64)
    if not (np.isfinite(each) & (each >= 0)).all():
        raise ValueError("the resolver gave a score that is not a probability")
    chances = each[: len(listed)] / max(1.0, each.sum())
    meant = [int(entity.id) for entity in found.entities] if found.ambiguous or found.any_of else []
    any_of = found.any_of or (bool(meant) and _leaves_open(choice, [texts[n] for n in meant]))
    tied = sorted({min(n, len(listed)) for n in meant})
    if any_of and (on_offer := [n for n in tied if n < len(listed)]):
        # What is on offer will do, so it takes the share of what is not.
        chances[on_offer] += sum(each[n] for n in meant if n >= len(listed)) / max(1.0, each.sum()) / len(on_offer)
        meant = tied = on_offer
    left_out = sorted({rivals[texts[n]] for n in meant if n >= len(listed)})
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
    if evidence and evidence.tied and not evidence.any_of:
        # Where the request does not tell options apart, a model's preference among them is a guess, however sure.
        share[evidence.tied] += evidence.sureness * (share[evidence.tied].mean() - share[evidence.tied])
    return share
