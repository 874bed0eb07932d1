"""Whether a number, a date or a contact detail has been overtaken by another of its kind."""

import re

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.evidence import Said
from agent_tools.values import Mention
from agent_tools.values.units import MONEY_UNITS

_CORRECTION = re.compile(
    r"\b(?:no|nope|not|actually|instead|wait|(?:hang|hold) on|oops|sorry|change|rather|meant?|"
    r"make (?:it|that)|scratch)\b"
)
_LABEL = re.compile(r"\b(?:zip|zipcode|postcode|postal|pin)\b")
_COUNT = re.compile(
    r"\b(?:number of|num|count|quantity|qty)\b|(?<!cent)(?<!dollar)(?<!euro)(?<!pound)(?<!fund)(?<![su])s$"
)
_LONG_TURN = 45


def _may_correct(turn: Said, value: Mention) -> bool:
    """A long turn has values that concern other things, so there a correction must be worded as one."""
    return len(turn.words) <= _LONG_TURN or bool(
        _CORRECTION.search(turn.folded[max(0, value.start - 30) : value.end + 12])
    )


def _could_stand_for(other: Mention, argument: Argument, kinds: set[str]) -> bool:
    """A price is no rival to a count, and nothing but digits of the same length is a rival to an id or a postcode."""
    if other.kind != "number" or other.kind not in kinds:
        return other.kind in kinds
    if argument.style is Style.CODE or _LABEL.search(argument.name):
        return other.text.isdecimal() and abs(len(other.text) - len(argument.text)) <= (len(argument.text) < 4)
    return other.unit not in MONEY_UNITS or not _COUNT.search(argument.name)


def correction_signs(
    argument: Argument, part: list[Mention], said: Said | None, start: int, since: int, values: CallValues
) -> tuple[dict[str, float], list[Mention]]:
    """The signs, and the values that could stand for `part`, newest first.

    The user last gave `part` in `said`, at `start`. Either speaker last gave it in the turn `since`.
    """
    evidence, kinds = values.evidence, {mention.kind for mention in part}
    ending = re.sub(r"\D", "", argument.text) if kinds & {"phone", "account"} and said else ""
    # As in "no, it ends in 0184".
    heard = (said.dictated or said).text[start:] if said else ""
    mended = ending and any(run not in ending for run in re.findall(r"\d{3,}", heard))
    unused = ((turn, other) for turn in evidence.user[-8:] if kinds for other in values.unused(turn))
    rivals = [(turn, other) for turn, other in unused if _could_stand_for(other, argument, kinds)]
    later = [other for turn, other in rivals if not said or (turn.turn, other.start) > (said.turn, start)]
    prompted = values.unused(evidence.prompt) if evidence.prompt and kinds else []
    offered = [other for other in prompted if _could_stand_for(other, argument, kinds)]
    after = [turn.folded for turn in evidence.user if turn.turn > since >= 0]
    signs: dict[str, float] = {
        "other_later": bool(later or (mended and said and _CORRECTION.search(said.folded[start:]))),
        "other_earlier": len(rivals) > len(later),
        "other_latest": any(turn is evidence.latest for turn, _ in rivals),
        "other_read_back": bool(offered),
        "corrected_since": any(_CORRECTION.search(text) for text in after),
        "corrected_in_turn": bool(said and _CORRECTION.search(said.folded[start + 1 :])),
        "replaced": bool(later) and any(turn.turn > since >= 0 and _may_correct(turn, o) for turn, o in rivals),
        "age": min(len(after), 4) / 4,
    }
    return signs, [*(other for _, other in reversed(rivals)), *offered]
