"""Times of day: "18:30", "half past six", "evening 6:30", "7ish", "2-4pm"."""

import re
from collections.abc import Iterator, Sequence
from datetime import time

from agent_tools.values.days import WEEKDAY, ZONES
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import any_of, rx, vocabulary
from agent_tools.values.plain import Plain
from agent_tools.values.ranges import is_range
from agent_tools.values.units import UNITS

_PERIOD = r"(?:morning|afternoon|evening|night|tonight)"
_TAIL = (
    r"(?P<oclock> ?o['\" ]{0,2}clock\b|(?<=at \d\d)h\b)?"
    r"(?:(?: in the)? ?(?P<half>[ap])(?:\.m\b\.?| ?m\b)"
    r"|(?:(?<=:\d\d)|(?<!\b1[3-9])(?<!\b[2-9]\d))(?P<p>[ap])\b)?"
    rf"(?P<ish>[ -]?ish\b| sharp\b)?(?: (?:in the |at |this )?(?P<period>{_PERIOD}|noon|midnight)\b)?"
)
_CLOCK = (
    r"(?=\d)(?<![\d.,$€£#/])(?:(?<![a-z])|(?<=\dt))(?:(?P<packed>\d{3,4})|(?P<hour>\d\d?)"
    r"(?:(?P<mark>[:;.h -])(?P<minute>[0-5]\d)(?![\d:]\d*[:/]\d\d:|\d)(?:(?<=:\d\d):(?P<second>[0-5]\d)(?:\.\d{1,9})?"
    rf"(?:z|[+-]\d\d:?\d\d(?!:))?|z)?)?){_TAIL}(?![\w%/]|[.,:]\d)"
)
_HOUR_ALONE = rf"(?P<hour>\d\d?)(?P<packed>)(?P<mark>)(?P<minute>)(?P<second>){_TAIL}(?![\w%/]|[.,:]\d)"
_AROUND_HOUR = (
    r"\b(?:(?:a )?(?P<amount>half|quarter|\d\d?)(?P<said> min(?:ute)?s?)?[ -](?P<way>past|after|to|till|til|before"
    r"|(?:(?<=at quarter )|(?<=at a quarter ))of)"
    rf"[ -]|half )(?P<hour>\d\d?|noon|midnight){_TAIL}(?![\w%]|[.,:]\d)"
)
_NAMED = r"\b(?:noon|midday|midnight)(?:ish)?\b"
_LINK = r"(?: ?- ?| (?:to|until|till|til|and|or) )"
_DAY = rf"(?:today|tomorrow|weekdays|daily|{WEEKDAY}s?)\b"
_RANGE_END = (
    rf"(?P<link>{_LINK})(?:(?P<named>noon|midnight)|(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))?(?: ?o'?clock)?"
    rf"(?:(?P<half> ?[ap](?=\.?m\b)|(?<!\d\d)p\b)| (?:in the |this |at |(?:on )?{_DAY} )?(?P<period>{_PERIOD})\b"
    rf"|(?P<day> (?:on |every |next |this )?{_DAY})|(?![\w%/-]|[.,:]\d| (?!for|at|with|please)[a-z])))"
)
_ZONE = rf" (?:{any_of(ZONES)}|eastern|central|pacific|(?:new )?[a-z]{{2,}}(?<!more)(?<!last)(?<!full)(?<!part) time)\b"
_STRONG_LEAD = rf"(?:\b(?:at|until|till|til|{_PERIOD})|@) ?(?:about |around |like )?$"
_WEAK_LEAD = (
    r"(?:\b(?:by|around|about|before|after|from|between|for|to|say|make it|make that|is|\w{0,6}day|tomorrow|no|"
    r"actually|maybe),? |^\W?)$"
)
_COUNT_LEAD = (
    r"\b(?:(?:table|party|room|seats?|tickets?) (?:is |at [\d:]+(?: ?[ap]m)? )?(?:for|to|by)"
    r"|(?:volume|brightness|quantity) (?:is )?(?:for|to|by|at)"
    r"|(?<!pick )(?<!pick it )(?<!\bme )(?:up|down) (?:to|by)) $"
)
_NEXT_WORD = r" ?([a-z]+|[%$€£°])"
_MAY_FOLLOW = vocabulary(
    "on in at to and or for with then please instead today tomorrow tonight this next if so but is works would will "
    "until till i we not thanks monday tuesday wednesday thursday friday saturday sunday every each est pst cst utc gmt"
)
_COUNTED = vocabulary("people person of star adult guest ticket seat bed bedroom more per")
_HINT = (
    r"(?<!good )\b(morning|afternoon|evening|night|tonight|breakfast|brunch|lunch|dinner|supper"
    r"|(?<=after )(?:work|school)|(?<=before )bed)\b"
)
_ROUTINES = vocabulary("breakfast brunch lunch dinner supper work school bed")
# The hours that a word allows, counted on past midnight.
_HOURS = {
    "a": range(12),
    "p": range(12, 24),
    "morning": range(12),
    "afternoon": range(12, 20),
    "evening": range(15, 25),
    "night": range(17, 29),
    "tonight": range(16, 28),
    "noon": range(11, 16),
    "midnight": range(23, 27),
    "breakfast": range(5, 12),
    "brunch": range(9, 15),
    "lunch": range(10, 17),
    "dinner": range(15, 24),
    "supper": range(15, 24),
    "work": range(12, 24),
    "school": range(12, 24),
    "bed": range(18, 28),
}
_HINT_WORDS = frozenset(_HOURS) - {"a", "p"}
_LATE = vocabulary("evening night nights tonight overnight")
_WAKING = vocabulary("wake alarm")
_AROUND_WORDS = vocabulary("past after to till til before half quarter")
_NAMED_WORDS = vocabulary("noon noonish midday midnight")


def find_times(plain: Plain) -> Iterator[Mention]:
    """Times of day, with both halves of the day where nothing says which."""
    if plain.has(_AROUND_WORDS):
        yield from _around_the_hour(plain)
    yield from _on_the_clock(plain)
    if plain.has(_NAMED_WORDS):
        for found in rx(_NAMED).finditer(plain.text):
            if plain.is_free(*found.span()):
                yield plain.mention("time", *found.span(), [time(0 if found[0] == "midnight" else 12)])


def _around_the_hour(plain: Plain) -> Iterator[Mention]:
    for found in rx(_AROUND_HOUR).finditer(plain.text):
        amount, before = found["amount"] or "half", plain.before(found.start())
        minutes = {"half": 30, "quarter": 15}.get(amount) or int(amount)
        is_named = found["hour"].isalpha()
        hour = {"noon": 12, "midnight": 0}[found["hour"]] if is_named else int(found["hour"])
        if minutes > 59 or hour > 24 or not plain.is_free(*found.span("hour")) or _is_counting(plain, found):
            continue
        is_certain = amount.isalpha() or bool(found["said"]) or found["way"] == "past" or before.endswith("at ")
        if not is_certain and (minutes % 5 or minutes > 25 or not plain.is_spelled(found.start())):
            continue
        if not is_certain and before.endswith("from "):
            continue
        if is_certain:
            plain.claim(*found.span())
        offset = -minutes if found["way"] in ("to", "till", "til", "before", "of") else minutes
        hours = [hour] if is_named else _hours(plain, found, hour)
        if hour == 12 and offset < 0 and not is_named:  # "Quarter to twelve in the morning" is just before noon.
            hours = [eleven + 1 for eleven in _hours(plain, found, 11)] + (hours if found["half"] else [])
        yield plain.mention("time", *found.span(), (time(*divmod((h * 60 + offset) % 1440, 60)) for h in hours))


def _on_the_clock(plain: Plain) -> Iterator[Mention]:
    position, last_end = 0, -1
    last: list[int] = []
    while found := rx(_CLOCK).search(plain.text, position):
        if found["mark"] in (" ", "-") and not _is_spoken_pair(plain, found):
            found = rx(_HOUR_ALONE).match(plain.text, found.start()) or found
        position = found.end()
        hour, minute = (
            divmod(int(found["packed"]), 100) if found["packed"] else (int(found["hour"]), int(found["minute"] or 0))
        )
        if hour > 24 or minute > 59 or not plain.is_free(found.start(), found.start() + 1):
            continue
        if named := rx(rf"(noon|midnight){_LINK}$").search(plain.text, max(0, found.start() - 16), found.start()):
            last_end, last = named.end(1), [0 if named[1] == "midnight" else 720]
        is_marked = any(found.group("oclock", "half", "p", "period")) or found["mark"] == ":"
        range_end = _range_end(plain, found, hour)
        continues = last_end >= 0 and bool(rx(_LINK).fullmatch(plain.text, last_end, found.start()))
        if not (is_marked or range_end or _reads_as_time(plain, found, continues)):
            continue
        if is_marked or (range_end and (range_end["half"] or range_end["named"])):
            plain.claim(*found.span())
        hours = _hours(plain, found, hour, _start_hours(plain, range_end, hour, minute) if range_end else [])
        is_open = len(hours) > 1 or (hour == 12 and not (found["half"] or found["p"]))
        if continues and is_open and len(last) == 1 and is_range(plain.text, last_end, found.start()):
            hours = _end_hours(last[0], hour, minute) or hours
        last_end, last = position, [h * 60 + minute for h in hours]
        yield plain.mention("time", *found.span(), (time(h, minute, int(found["second"] or 0)) for h in hours))


def _halves(hour: int) -> list[int]:
    return [hour % 12, hour % 12 + 12]


def _range_end(plain: Plain, found: re.Match[str], hour: int) -> re.Match[str] | None:
    """The second of two times, where it or the words around them show that the first is a time too."""
    end = rx(_RANGE_END).match(plain.text, found.end())
    if not end or end["half"] or end["named"]:
        return end
    before = plain.before(found.start())
    is_minutes = end["link"] == " to " and hour % 5 == 0 and plain.is_spelled(found.start())  # "Ten to six".
    if max(hour, int(end["hour"])) > 12 or rx(_COUNT_LEAD).search(before) or (is_minutes and "from" not in before):
        return None
    is_on_a_day = end["day"] or rx(rf"\b{_DAY},? (?:from )?$").search(before)
    return end if end["period"] or (is_on_a_day and end["link"] not in (" or ", " and ")) else None


def _end_hours(start: int, hour: int, minute: int) -> list[int]:
    """The hour that closes a range from the minute `start` of the day. "3pm to 2" is too long for a night."""
    length, end = min(((h * 60 + minute - start - 1) % 1440, h) for h in _halves(hour))
    return [end] if end >= 12 or length < 9 * 60 else []


def _start_hours(plain: Plain, end: re.Match[str], hour: int, minute: int) -> list[int]:
    """What the second of two times makes the first one's hour, if anything."""
    end_hour, is_span = int(end["hour"] or 12), is_range(plain.text, *end.span("link"))
    if not (said := end["named"] or end["period"] or (end["half"] or "").strip()):
        is_over_noon = is_span and end_hour % 12 < hour % 12 and not plain.has(_LATE)  # "9-5".
        return [hour] if is_over_noon else []
    end_hour = 12 if (end_hour, said) == (12, "morning") else _within(_halves(end_hour)[::-1], said)[0]
    gaps = {h: ((end_hour - h) * 60 + int(end["minute"] or 0) - minute - 1) % 1440 for h in _halves(hour)}
    if is_span:
        return [min(gaps, key=gaps.__getitem__)]
    nearest = sorted(gaps, key=lambda h: min(gaps[h], 1440 - gaps[h]))
    return nearest[:1] if end["link"] == " or " else nearest


def _is_spoken_pair(plain: Plain, found: re.Match[str]) -> bool:
    """Whether two numbers side by side are an hour and its minutes, as in "six thirty" or "6 30 pm"."""
    if plain.is_spelled(found.start("minute")):
        return found["mark"] == " " or int(found["minute"]) > 12
    return found["mark"] == " " and (bool(found["half"] or found["period"]) or plain.before(found.start(), 3) == "at ")


def _next_word(plain: Plain, index: int) -> str:
    following = rx(_NEXT_WORD).match(plain.text, index)
    return following[1] if following else ""


def _is_counting(plain: Plain, found: re.Match[str]) -> bool:
    """Whether a unit or a counted noun follows a number that nothing marks as a time."""
    word = _next_word(plain, found.end())
    if any(found.group("oclock", "half", "period")) or word in _MAY_FOLLOW:
        return False
    return word in UNITS or word in _COUNTED or (len(word) > 3 and word.endswith("s") and not word.endswith("days"))


def _reads_as_time(plain: Plain, found: re.Match[str], continues: bool) -> bool:
    """Whether the words around a bare number make it a time."""
    word, before = _next_word(plain, found.end()), plain.before(found.start())
    if found["packed"] and not plain.source.startswith(found["packed"], plain.source_span(*found.span())[0]):
        return bool(rx(_STRONG_LEAD).search(before)) and word == "hours"  # "At eighteen hundred hours".
    if rx(_ZONE).match(plain.text, found.end()) and not found["packed"] and rx(_WEAK_LEAD).search(before):
        return True
    if found["packed"] and len(found["packed"]) == 4 and word in ("hours", "hrs"):
        return True
    if _is_counting(plain, found) or rx(_COUNT_LEAD).search(before):
        return False
    if found["ish"] or found["mark"] in (" ", "-") or continues:
        return True
    if rx(_STRONG_LEAD).search(before):
        return not found["packed"] or not word or word in _MAY_FOLLOW
    if found["packed"] and (len(found["packed"]) == 3 or int(found["packed"]) % 5):
        return False
    return (not word or (word in _MAY_FOLLOW and word != "at")) and bool(rx(_WEAK_LEAD).search(before))


def _hours(plain: Plain, found: re.Match[str], hour: int, implied: Sequence[int] = ()) -> list[int]:
    """The hours of the day that `hour` can be, likeliest first."""
    if not 0 < hour <= 12:
        return [hour % 24]
    is_morning_first = 8 <= hour < 12 or (4 <= hour < 12 and plain.has(_WAKING))
    both = _halves(hour)[:: 1 if is_morning_first else -1]
    if said := found["half"] or found["p"] or found["period"]:
        return _within(both, said)
    if found[0].startswith("0") or found.groupdict().get("second") or plain.before(found.start(), 1) == "t":
        return [hour]
    if implied:
        return list(implied)
    return _within(both, _hint(plain, found)) if plain.has(_HINT_WORDS) else both


def _within(hours: list[int], word: str) -> list[int]:
    allowed = _HOURS.get(word, range(24))
    return [hour for hour in hours if hour in allowed or hour + 24 in allowed] or hours


def _hint(plain: Plain, found: re.Match[str]) -> str:
    """The word nearest to a time, in its sentence, that tells the part of the day."""
    before = rx(r"[.!?;\n] ").split(plain.before(found.start(), 60))[-1]
    after = rx(r"[.!?;,\n\d]| (?:to|and|that|about) ").split(plain.text[found.end() : found.end() + 32])[0]
    hints = [(len(before) - hint.end(), hint[1]) for hint in rx(_HINT).finditer(before)]
    hints = [(gap, word) for gap, word in hints if not rx(r"\d(?::|pm|am| [ap]m)").search(before, len(before) - gap)]
    hints += [
        (hint.start(), hint[1]) for hint in rx(_HINT).finditer(after) if hint[1] not in _ROUTINES or hint.start() < 9
    ]
    return min(hints, key=lambda hint: (hint[1] in _ROUTINES, hint[0]))[1] if hints else ""
