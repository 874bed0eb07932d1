"""The one record that a description leaves, by its words, its dates and its extremes: "Bo's oldest draft"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agent_tools.context import Entity
from agent_tools.gate.action_words import verbs_of
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.evidence import Said, giving, held, record_stems
from agent_tools.gate.targets import Target
from agent_tools.gate.traits import fact_traits, rank_traits
from agent_tools.text import dotless, spaced, stems
from agent_tools.values import parse_value

# After these, a word that fits a record may be there to rule it out, or to point to its neighbour.
_INDIRECT = re.compile(
    r"n['’]t\b|\b(?:no|not|dont|never|without|except|but|keep|leave|other|others|rest|than|instead|before|after|since|"
    r"until|second|third|least|less|next|previous|last|if|unless|or)\b"
)
_OPENING = re.compile(r"^(?:[a-z']+ ){1,3}?(?=(?:the|my|our) )")
_IDLE = stems("show find list most go take want like get need make put ll lets now ok okay yes yeah")
_MOST_RECORDS = 200
_LONGEST_TURN = 400


@dataclass(frozen=True, slots=True)
class Described:
    """`inferred` means that the words as written did not settle it. `whole` means that no word is left over."""

    entity: Entity
    inferred: bool
    whole: bool


def _leaders(hits: Sequence[set[str]]) -> list[int]:
    """Those that have every hit that any has."""
    every = set().union(*hits)
    return [n for n, own in enumerate(hits) if own == every]


def _written(entity: Entity) -> set[str]:
    return record_stems(entity) | stems(spaced(" ".join([entity.text, *entity.facts.values()])[:400]))


def _describing(turn: Said, values: CallValues) -> str:
    """The turn without its new values: the "Friday" of "move it to Friday" describes nothing."""
    text, parts = turn.folded, [part for argument in values.arguments for part in argument.parts]
    for said in turn.values:
        if giving([said], parts) or text.endswith(" to ", 0, said.start):
            text = f"{text[: said.start]}{' ' * (said.end - said.start)}{text[said.end :]}"
    return re.sub(r"\b(?:extra|x)[ -]([sl])(?:mall|arge)\b", r"x\1", text)


def _misses_a_date(entity: Entity, text: str, values: CallValues) -> bool:
    """Whether the text gives a day or a time, and the record has another."""
    now = values.evidence.now
    own = [m for fact in entity.facts.values() for m in parse_value(fact[:60], now) if m.kind in ("date", "time")]
    said = (m for m in Said("user", 0, text, now).values if m.kind in {part.kind for part in own})
    return any(not giving([m], own) for m in said)


def described(target: Target, values: CallValues) -> Described | None:
    """What the user's last turn makes of the target's list, if it leaves exactly one record."""
    evidence, own = values.evidence, target.holder.entity
    records, turn = [own, *target.rivals], evidence.latest
    if len(records) > _MOST_RECORDS or len(turn.text) > _LONGEST_TURN or _INDIRECT.search(turn.folded):
        return None
    text = _describing(turn, values)
    asked = stems(text)
    written = [asked & _written(record) for record in records]
    hits = [found | (asked & fact_traits(record, evidence.now)) for record, found in zip(records, written, strict=True)]
    left = _leaders(hits)
    ranks = [asked & found for found in rank_traits([records[n] for n in left], evidence.now)]
    if len(best := _leaders(ranks)) != 1 or _misses_a_date(entity := records[left[best[0]]], text, values):
        return None
    tool = evidence.situation.tool
    about = [evidence.action, *verbs_of(evidence.situation.call.name), tool.description[:200] if tool else ""]
    about += [entity.type, dotless(target.holder.group.source), *(dotless(name) for name, _ in held(entity, False))]
    about += [f"{a.name} {spaced(a.text[:200])}" for a in values.arguments[:50]]
    known = stems(" ".join(about)) | hits[left[best[0]]] | ranks[best[0]] | _IDLE
    is_clear = stems(_OPENING.sub("", text)) <= known
    # A word left over may be a condition, as in "the cheapest nonstop". "The cheaper" has already come down to two.
    if len(left) > 1 and not is_clear and not (len(left) == 2 and all(word.endswith("er") for word in ranks[best[0]])):
        return None
    earlier = (stems(_OPENING.sub("", said.folded)) for said in evidence.user[:-1])
    return Described(entity, len(_leaders(written)) != 1, is_clear and all(terms <= known for terms in earlier))


def description_signs(target: Target, found: Described | None) -> dict[str, float]:
    if not found:
        return {}
    name = "described" if found.entity is target.holder.entity else "rival_described"
    return {name: 1, f"{name}_inferred": found.inferred, f"{name}_wholly": found.whole}
