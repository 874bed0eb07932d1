"""Number words: "two hundred and fifty", "twenty-first", "half a dozen", "1.5k"."""

from agent_tools.values.numerals import ordinal_suffix, read_numeral, write_numeral
from agent_tools.values.patterns import vocabulary
from agent_tools.values.units import CURRENCIES, TIME_UNITS, UNITS


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * index for index, word in enumerate(words.split())}


CARDINALS = {
    **_numbered("zero one two three four five six seven eight nine ten eleven twelve", 0),
    **_numbered("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
    **_numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
_ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1),
    **_numbered("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 13),
    **_numbered("twentieth thirtieth fortieth fiftieth", 20, 10),
}
_SCALES = {"dozen": 12, "thousand": 1e3, "grand": 1e3, "k": 1e3, "million": 1e6, "mil": 1e6, "billion": 1e9, "bn": 1e9}
_SCALES |= {"bakersdozen": 13, "lakh": 1e5, "lakhs": 1e5, "crore": 1e7, "crores": 1e7}
_COLLECTIVES = {"couple": 2, "pair": 2, "single": 1}
_NEED_NO_COUNT = vocabulary("hundred thousand million billion dozen bakersdozen")
_POINTERS = vocabulary("the that this which no any each every other another either some")
_TIME_MARKS = vocabulary("am pm o oclock")
_TIMED = vocabulary("timer countdown delay pause clip wait snooze rewind skip forward")
_RACES = vocabulary("run race walk jog ride hike row swim")
_FILLERS = vocabulary("for at to is of on in with and just only")

_PARTS = {"half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4}
_ZEROS = vocabulary("oh o zero")
_MEASURES = frozenset(name for name in UNITS if len(name) > 1)

OPENERS = frozenset({*CARDINALS, *_ORDINALS, *_NEED_NO_COUNT, *_ZEROS}) | vocabulary(
    "a an half quarter couple point twice"
)


def read_spoken(words: list[str], earlier: str, last: str) -> tuple[str, int] | None:
    """The digits for the number that `words` begin with, and how many words it takes. Two words lead up to it."""
    words = [*words, *[""] * 6]
    first, second, third = words[:3]
    if _is_not_number(first, earlier, last, second):
        return None
    if first == "twice":
        return ("2 times", 1) if second in ("a", "an", "per", "daily", "weekly") else None
    is_padded = first in _ZEROS and (last == "at" or (first != "zero" and last in CARDINALS))
    if is_padded and 0 < CARDINALS.get(second, 0) < 10:
        return (f"0{CARDINALS[second]}:00", 3) if third == "hundred" else (f"0{CARDINALS[second]}", 2)
    if first in _ORDINALS:
        return _ordinal(_ORDINALS[first]), 1
    if CARDINALS.get(first, 0) in (20, 30) and _ORDINALS.get(second, 10) < 10:
        is_duration = first == "thirty" or last == "a" or (last == "in" and not third)
        is_duration |= third in _TIMED or (last != "the" and third != "of" and not _TIMED.isdisjoint((earlier, last)))
        if second != "second" or not is_duration:
            return _ordinal(CARDINALS[first] + _ORDINALS[second]), 2
    if first in ("a", "an") and second in _MEASURES and second not in TIME_UNITS:
        is_rate = last in CARDINALS or last in UNITS or last[-1:].isdecimal()
        return None if is_rate else ("1", 1)
    value, used = _share(words) or _group(words, 0)
    if not used:
        return None
    if words[used] == "k" and (words[used + 1] in _RACES or not {"ran", "jogged"}.isdisjoint((earlier, last))):
        return f"{write_numeral(value)} km", used + 1
    value, used = _scaled(words, value, used)
    return None if used == 1 and first[-1].isdecimal() else (write_numeral(value), used)


def _is_not_number(word: str, earlier: str, last: str, after: str) -> bool:
    """Whether this is the "one" of "the work one", the "second" of "ten second timer" or the like."""
    if word == "second":
        return last in ("a", "per", "every") or last in CARDINALS or last.isdecimal()
    if word == "point":
        return last in _POINTERS or last in ("bullet", "a") or after not in CARDINALS
    if word != "one" or after in UNITS or after in _TIME_MARKS or after in CARDINALS or after in _NEED_NO_COUNT:
        return False
    return last in _POINTERS or last in _ORDINALS or (earlier in _POINTERS and last not in _FILLERS and not after)


def _fraction(words: list[str], at: int) -> tuple[float, int]:
    """A fraction such as "a half" or "3 quarters", and the index after it; `at` itself where there is none."""
    top = {"a": 1, "2": 2, "3": 3}.get(words[at]) or CARDINALS.get(words[at], 0)
    bottom = _PARTS.get(words[at + 1], 0)
    return (top / bottom, at + 2) if 0 < top < bottom else (0, at)


def _share(words: list[str]) -> tuple[float, int] | None:
    """A fraction of a unit or a scale: "half an hour", "a quarter pound", "two thirds of a million"."""
    value, end = (1 / _PARTS[words[0]], 1) if words[0] in ("half", "quarter") else _fraction(words, 0)
    after = end + (words[end] == "of")
    if words[after] in ("a", "an"):
        end = after + 1
    elif words[end - 1] == "third":  # "A third night" is one more.
        return None
    return (value, end) if value and (words[end] in _MEASURES or words[end] in _SCALES) else None


def _ordinal(number: int) -> str:
    return f"{number}{ordinal_suffix(number)}"


def _small(words: list[str], at: int) -> tuple[float, int]:
    """A number below a hundred, and the index after it; `at` itself where there is none."""
    if words[at] not in CARDINALS:
        return 0, at
    value = CARDINALS[words[at]]
    if value >= 20 and 0 < CARDINALS.get(words[at + 1], 0) < 10:
        return value + CARDINALS[words[at + 1]], at + 2
    return value, at + 1


def _opening(words: list[str]) -> tuple[float, int]:
    """The count that a number begins with, which may be in digits or merely implied."""
    first, second, third = words[:3]
    if first[-1].isdecimal():
        readings = read_numeral(first) if len(first) < 16 else ()
        return (readings[0], 1) if readings else (0, 0)
    if first == "a" and second in _COLLECTIVES:
        return _COLLECTIVES[second], 2 + (third == "of")
    if first == "couple":
        return 2, 1 + (second == "of")
    if first == "a" and (second in _NEED_NO_COUNT or second == "grand"):
        return 1, 1
    if first in _NEED_NO_COUNT:
        return _SCALES.get(first, 100), 1
    return _small(words, 0)


def _group(words: list[str], at: int) -> tuple[float, int]:
    """A number up to its hundreds, with any fraction."""
    value, end = _small(words, at) if at else _opening(words)
    if end == at and (at or words[0] != "point"):
        return 0, at
    if "hundred" in (words[end], words[end - 1]):
        if words[end] == "hundred":
            value, end = value * 100, end + 1
        start = end + (words[end] == "and")
        rest, after = _small(words, start)
        if after > start and words[after] != "hundred":
            value, end = value + rest, after
    part, after = _fraction(words, end + 1)
    if words[end] == "and" and part:
        return value + part, after
    if words[end] == "point":
        decimals, after = "", end + 1
        if words[after].isdecimal():
            decimals, after = words[after], after + 1
        while words[after] in CARDINALS or words[after] == "oh":
            part, after = (0, after + 1) if words[after] == "oh" else _small(words, after)
            decimals += str(part)
        if decimals:
            return value + float(f"0.{decimals}"), after
    return value, end


def _scaled(words: list[str], value: float, end: int) -> tuple[float, int]:
    """Carry a first group on through "million", "thousand" and the groups after them."""
    total = 0.0
    while scale := 1e6 if words[end] == "m" and words[end + 1] in CURRENCIES else _SCALES.get(words[end]):
        total, end = total + value * scale, end + 1
        start = end + (words[end] == "and")
        part, after = _fraction(words, start)
        if part and start > end:
            return total + part * scale, after
        value, after = _group(words, start)
        if after == start or value >= scale or scale < 100 or _SCALES.get(words[after], 0) >= scale:
            return total, end
        end = after
    return total + value, end
