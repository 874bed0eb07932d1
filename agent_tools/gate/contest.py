"""How the words of a conversation divide between the record in a call and its rivals."""

from agent_tools.context import Entity, Request
from agent_tools.gate.evidence import Evidence, held, record_stems
from agent_tools.gate.targets import Target
from agent_tools.resolve.cues import read_cues, spared
from agent_tools.text import spaced, stems

_KEEPING = stems("keep leave spare save pin merge")


def _word_signs(target: Target, rivals: list[Entity], request: Request, evidence: Evidence) -> dict[str, float]:
    """Which records the user's latest words fit, taken literally."""
    own, asked = target.holder.entity, stems(request.query)
    own_hits, *hits = (asked & record_stems(e) for e in (own, *rivals))
    prompt = evidence.prompt.stems if evidence.prompt else set()
    offered = [bool(name := stems(entity.text)) and name <= prompt for entity in (own, *rivals)]
    denied = read_cues(evidence.latest.words[-200:]).negated
    singling = own_hits.difference(*hits)
    left_alone = set() if _KEEPING & stems(evidence.action) else spared(evidence.latest.words[-200:])
    return {
        "contested": 1,
        "words_single_out": bool(own_hits) and all(own_hits - other for other in hits),
        "words_tie": bool(own_hits) and own_hits in hits,
        "words_favour_rival": any(other > own_hits for other in hits),
        "words_deny": bool(singling & denied),
        "words_spare": bool(singling) and singling <= left_alone,
        "only_one_offered": offered[0] and not any(offered[1:]),
        "vague": target.vague,
    }


def _facts(entity: Entity) -> set[frozenset[str]]:
    """The stems of each of the entity's short facts."""
    short = (value for _, value in held(entity, False) if 2 < len(value) <= 80 and value not in ("true", "false"))
    return {frozenset(stems(spaced(value))) for value in short} - {frozenset()}


def _fact_signs(own: Entity, rivals: list[Entity], evidence: Evidence) -> dict[str, float]:
    """Whether the last turn that tells the records apart, by any of their facts, is about the one in the call."""
    signs: dict[str, float] = {}
    facts = [_facts(entity) for entity in (own, *rivals)]
    rival_words = stems(" ".join(rival.text[:60] for rival in rivals)) - stems(own.text[:200])
    for turn in reversed(evidence.recent):
        shown, *others = ({fact for fact in own_facts if fact <= turn.stems} for own_facts in facts)
        if all(other == shown for other in others):
            continue
        leads = all(len(shown - other) > len(other - shown) for other in others)
        # "Jo Ames or Bell?" gives one name in full, and offers both.
        leads &= not ("or" in turn.words and rival_words & turn.stems)
        trails = any(len(other - shown) > len(shown - other) for other in others)
        if turn is evidence.prompt:
            signs["facts_read_back"] = leads
        if (leads or trails) and "facts_age" not in signs:
            signs[f"facts_{'own' if leads else 'rival'}_{turn.role}"] = 1
            signs["facts_age"] = min(sum(other.turn > turn.turn for other in evidence.recent), 8) / 8
        signs["facts_ever_own"] = signs.get("facts_ever_own") or leads
    return signs


def contest_signs(target: Target, rivals: list[Entity], request: Request, evidence: Evidence) -> dict[str, float]:
    return _word_signs(target, rivals, request, evidence) | _fact_signs(target.holder.entity, rivals, evidence)


def sole_signs(record: Entity, evidence: Evidence, names_left: float) -> dict[str, float]:
    """With no rival, a part of its name is enough to pick a record, unless the user gave a name that it lacks."""
    named = bool(stems(record.text[:200]) & evidence.user_stems)
    return {
        "sole": 1,
        "sole_named": named and not names_left,
        "sole_misnamed": bool(names_left),
    }
