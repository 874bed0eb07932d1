"""How far a tool, a name, a choice or a text keeps to the user's words."""

import re
from collections.abc import Sequence

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Evidence, record_stems
from agent_tools.gate.targets import Target
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.text import STOP_WORDS, dotless, spaced, stem, stems, words

_NEGATIVE = re.compile(r"\b(?:not|no|never|cannot|unable|cant|wont|dont|isnt|didnt)\b|n['’]t\b")
_COURTESY = stems(
    """hi hello dear thanks thank sorry regards best cheers sincerely kind apologies know let just running around
    wanted quick note heads up hope well many all see soon going get got make able"""
)
_WIDE = re.compile(r"\b(?:all|every\w*)\b")
_NARROW = re.compile(r"\b(?:just|only)\b")
_NEAR = 0.45
SOURCE, DESTINATION = {"from", "source", "origin", "old", "src"}, {"to", "destination", "target", "new", "dest", "dst"}
_PREPOSITION = re.compile(
    r"\b(?:(from|out of)|(to|into|onto))\b(?! (?:be|leave|depart)\b)((?: (?!to\b|into\b|from\b)\S+){1,3})"
)


def _content(text: str) -> list[str]:
    return [word for word in words(text[:4000]) if word.isalnum() and word not in STOP_WORDS]


def wording_signs(argument: Argument, named: set[str], evidence: Evidence, lexicon: Lexicon) -> dict[str, float]:
    """`named` holds the stems of the records that the call names."""
    text = argument.text if argument.style is Style.PROSE else spaced(argument.text)
    found = _content(f"{argument.name} {argument.description}" if argument.style is Style.FLAG else text)
    heard = evidence.user_stems | (_COURTESY if argument.style is Style.PROSE else set())
    shown = named.union(*(turn.stems for turn in (*evidence.assistant[-3:], *evidence.system)))
    new = [word for word in found if stem(word) not in heard]
    strange = {word for word in new if stem(word) not in shown}
    turns = [*evidence.user[-4:], *filter(None, [evidence.prompt])]
    recent = lexicon.look_up(word for turn in turns for word in turn.words[-200:])[1]

    def nearness(given: list[str]) -> list[float]:
        return [float(value) for value in (lexicon.look_up(given)[1] @ recent.T).max(1, initial=0)]

    near = nearness(sorted(strange))
    signs: dict[str, float] = {
        "in_words": 1 - len(new) / len(found) if found else 0,
        "in_context": 1 - len(strange) / len(set(found)) if found else 0,
        "in_latest": len(stems(found) & evidence.latest.stems) / max(1, len(stems(found))),
        "near_in_sense": sum(near) / len(near) if near else float(not strange),
    }
    if argument.style in (Style.PROSE, Style.NAME):
        far = len(strange) - sum(value > _NEAR for value in near)
        signs |= {"new_words": min(far, 6) / 3, "any_new_word": far > 0}
    if argument.style is Style.PROSE:
        negative = bool(_NEGATIVE.search(argument.text.lower()))
        heard_negative = any(_NEGATIVE.search(turn.folded) for turn in turns)
        signs |= {"adds_negative": negative and not heard_negative, "drops_negative": heard_negative and not negative}
    if argument.style is Style.FLAG:
        side = "off" if argument.text.lower() == "false" else "on"
        signs = {f"flag_{side}_{name}": value for name, value in signs.items()}
        is_wide = side == "on" and bool(_WIDE.search(argument.name))
        said = evidence.latest.folded
        signs["scope_clashes"] = is_wide and bool(_NARROW.search(said)) and not _WIDE.search(said)
    if others := [spaced(str(choice)) for choice in argument.choices[:50] if choice != argument.value]:
        own, rival = (max(nearness(_content(" ".join(texts))), default=0) for texts in ([text], others))
        signs |= {
            "other_choice": any(stems(other) and stems(other) <= evidence.user_stems for other in others),
            "other_choice_latest": any(stems(other) and stems(other) <= evidence.latest.stems for other in others),
            "nearest_choice": 2 * (own - rival),
        }
    return signs


def is_source(argument: Argument) -> bool | None:
    """True for a source, False for a destination, and None for neither."""
    own = set(argument.name.split())
    return None if bool(own & SOURCE) == bool(own & DESTINATION) else bool(own & SOURCE)


def direction_signs(
    arguments: Sequence[Argument], targets: Sequence[Target | None], evidence: Evidence
) -> list[dict[str, float]]:
    """Whether each source or destination has the thing that the user put after "from" or "to"."""
    sides = list(map(is_source, arguments))
    has_both = {True, False} <= set(sides)
    names = []
    for argument, target in zip(arguments, targets, strict=True):
        is_spoken = argument.style is Style.NAME and not argument.text.islower()
        record = target.holder.entity if target and not is_spoken else None
        # With one end only, "the Jo from Leeds" gives a fact of the record and no direction.
        names.append(record_stems(record) if record and has_both else stems(record.text if record else argument.text))
    # What both ends have, such as a folder or a file's extension, tells neither.
    ends = [
        set().union(*(name for name, own in zip(names, sides, strict=True) if own is side)) for side in (True, False)
    ]
    shared = ends[0] & ends[1]
    said = [found for turn in evidence.user[-3:] for found in _PREPOSITION.findall(turn.folded)]
    phrases = [(bool(source), stems(phrase) - shared) for source, _, phrase in said]
    signs: list[dict[str, float]] = []
    for name, side in zip(names, sides, strict=True):
        fits = {is_from == side for is_from, phrase in phrases if name & phrase}
        signs.append({} if side is None else {"direction_agrees": fits == {True}, "direction_clashes": fits == {False}})
    return signs


def tool_signs(evidence: Evidence, lexicon: Lexicon) -> dict[str, float]:
    """How near in sense the user's words are to what sets this tool apart, and to what sets each other tool apart."""
    situation = evidence.situation
    turns = [*evidence.user[-2:], *filter(None, [evidence.prompt])]
    said = lexicon.look_up(word for turn in turns for word in turn.words[-200:])[1]

    def named(name: str, description: str) -> set[str]:
        return set(_content(f"{dotless(name)} {' '.join(description.split()[:1])}"))

    def nearness(terms: set[str]) -> float:
        return float((lexicon.look_up(sorted(terms))[1] @ said.T).max(initial=0))

    own = named(situation.call.name, situation.tool.description if situation.tool else "")
    others = [named(tool.name, tool.description) for tool in situation.other_tools]
    lead = min((nearness(own - other) - nearness(other - own) for other in others), default=0)
    return {"tool_nearness": nearness(own), "tool_lead": 2 * lead, "other_tools": bool(others)}
