"""Number words: "two hundred and fifty", "twenty-first", "half a dozen", "1.5k"."""

from agent_tools.values.numerals import ordinal_suffix, read_numeral, write_numeral
from agent_tools.values.patterns import vocabulary
from agent_tools.values.units import UNITS


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * index for index, word in enumerate(words.split())}


_CARDINALS = {
    **_numbered("zero one two three four five six seven eight nine ten eleven twelve", 0),
    **_numbered("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
    **_numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    "fourty": 40,
}
_ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1),
    **_numbered("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 13),
    **_numbered("twentieth thirtieth fortieth fiftieth", 20, 10),
}
_SCALES = {"dozen": 12, "thousand": 1e3, "grand": 1e3, "k": 1e3, "million": 1e6, "mil": 1e6, "billion": 1e9, "bn": 1e9}
_COLLECTIVES = {"couple": 2, "pair": 2, "single": 1}
_NEED_NO_COUNT = vocabulary("hundred thousand million billion dozen")
_POINTERS = vocabulary("the that this which no any each every other another either some")
_TIME_MARKS = vocabulary("am pm o oclock")
_FILLERS = vocabulary("for at to is of on in with and just only")

OPENERS = frozenset({*_CARDINALS, *_ORDINALS, *_NEED_NO_COUNT, "a", "half", "couple", "oh"})


def read_spoken(words: list[str]) -> tuple[str, int] | None:
    """The digits for the number that `words` begin with, and how many words it takes."""
    words = [*words, "", "", "", ""]
    first, second = words[:2]
    if first == "oh":
        return (f"0{_CARDINALS[second]}", 2) if 0 < _CARDINALS.get(second, 0) < 10 else None
    if first in _ORDINALS:
        return _ordinal(_ORDINALS[first]), 1
    if _CARDINALS.get(first, 0) in (20, 30) and _ORDINALS.get(second, 10) < 10:
        is_duration = second == "second" and (first == "thirty" or words[2] in ("timer", "delay", "pause", "clip"))
        if not is_duration:
            return _ordinal(_CARDINALS[first] + _ORDINALS[second]), 2
    value, used = _group(words, 0)
    if not used:
        return None
    value, used = _scaled(words, value, used)
    return None if used == 1 and first[-1].isdecimal() else (write_numeral(value), used)


def is_not_number(word: str, before: list[str], after: str) -> bool:
    """Whether this is the "one" of "the work one", the "second" of "ten second timer" or the "oh" of a sigh."""
    earlier, last = ["", "", *before][-2:]
    if word == "second":
        return last in ("a", "per", "every") or last in _CARDINALS or last.isdecimal()
    if word == "oh":
        return last not in _CARDINALS
    if word != "one" or after in UNITS or after in _TIME_MARKS or after in _CARDINALS or after in _NEED_NO_COUNT:
        return False
    return last in _POINTERS or last in _ORDINALS or (earlier in _POINTERS and last not in _FILLERS and not after)


def _ordinal(number: int) -> str:
    return f"{number}{ordinal_suffix(number)}"


def _small(words: list[str], at: int) -> tuple[float, int]:
    """A number below a hundred, and the index after it; `at` itself where there is none."""
    if words[at] not in _CARDINALS:
        return 0, at
    value = _CARDINALS[words[at]]
    if value >= 20 and 0 < _CARDINALS.get(words[at + 1], 0) < 10:
        return value + _CARDINALS[words[at + 1]], at + 2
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
    if first == "half" and second == "a" and (third in _NEED_NO_COUNT or third == "grand"):
        return 0.5, 2
    if first in ("half", "a") and second in ("half", "quarter") and third in _NEED_NO_COUNT:
        return (0.5 if second == "half" else 0.25), 2
    if first in _NEED_NO_COUNT:
        return _SCALES.get(first, 100), 1
    return _small(words, 0)


def _group(words: list[str], at: int) -> tuple[float, int]:
    """A number up to its hundreds, with any fraction."""
    value, end = _small(words, at) if at else _opening(words)
    if end == at:
        return 0, at
    if "hundred" in (words[end], words[end - 1]):
        if words[end] == "hundred":
            value, end = value * 100, end + 1
        start = end + (words[end] == "and")
        rest, after = _small(words, start)
        if after > start and words[after] != "hundred":
            value, end = value + rest, after
    if words[end : end + 2] == ["and", "a"] and words[end + 2] in ("half", "quarter"):
        return value + (0.5 if words[end + 2] == "half" else 0.25), end + 3
    if words[end] == "point":
        decimals, after = "", end + 1
        while words[after] in _CARDINALS or words[after] == "oh":
            part, after = (0, after + 1) if words[after] == "oh" else _small(words, after)
            decimals += str(part)
        if decimals:
            return value + float(f"0.{decimals}"), after
    return value, end


def _scaled(words: list[str], value: float, end: int) -> tuple[float, int]:
    """Carry a first group on through "million", "thousand" and the groups after them."""
    total = 0.0
    while scale := _SCALES.get(words[end]):
        total, end = total + value * scale, end + 1
        start = end + (words[end] == "and")
        value, after = _group(words, start)
        if after == start or value >= scale or scale == 12 or _SCALES.get(words[after], 0) >= scale:
            return total, end
        end = after
    return total + value, end
