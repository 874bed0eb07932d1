"""Sums that a request asks for: "split it three ways", "plus a 20% tip", "up by two"."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import ceil, floor, isfinite

from agent_tools.values.mention import Mention
from agent_tools.values.numerals import AND_FRACTION, FRACTIONS, NUMERAL, read_numeral
from agent_tools.values.patterns import rx
from agent_tools.values.plain import Plain
from agent_tools.values.units import MONEY_UNITS

MAX_OPERANDS = 24
MAX_STEPS = 5
MAX_RESULTS = 256

_Step = Callable[[float], Sequence[float]]

_N = rf"[$€£]?(?<![\d.,])(?P<n>{NUMERAL})(?![\d:]|[.,]\d|st|nd|rd|th| ?(?:%|percent|per cent|[ap]m\b))"
_PERCENT = rf"(?<![\d.,])(?P<n>{NUMERAL}) ?(?:%|percent|per cent)"
_FEW_WORDS = r"(?: (?!to\b)[a-z']{1,15}){0,4}?"
_MORE = r"up|raise|increase|bump|boost|extend|higher|warmer|louder|brighter|hotter|more|extra|additional"
_LESS = r"down|lower|decrease|reduce|drop|cut|dim|cooler|colder|quieter|dimmer|less|fewer|off"
_ADDED = (
    rf"\b(?:plus|add|adding|another|an (?:extra|additional)|(?:{_MORE})(?:{_FEW_WORDS} by| it)?) (?:an? )?{_N}",
    rf"\+ ?{_N}",
    rf"{_N}(?: [a-z]{{1,10}})? (?:{_MORE}|tip|on top)\b",
)
_TAKEN = (
    rf"\b(?:minus|all but|subtract|deduct|remove|take (?:away|off|out)"
    rf"|(?:{_LESS})(?:{_FEW_WORDS} by| it)?) (?:the )?{_N}",
    rf"{_N}(?: [a-z]{{1,10}})? (?:{_LESS}|discount)\b",
)
_DIVIDED = (
    rf"{_N}[ -]ways?\b",
    rf"\b(?:between|among|amongst|across)(?: the| all| us)? {_N}(?! and \d)",
    rf"\b(?:split|divided?|shared?){_FEW_WORDS} (?:by|into|in) {_N}",
)
_MULTIPLIED = (rf"{_N} ?(?:times|x)\b", rf"\b(?:times|x|multipl(?:y|ied){_FEW_WORDS} by) ?{_N}")
_FACTORS = {"half": 1 / 2, "halve": 1 / 2, "halves": 1 / 2, "double": 2, "twice": 2, "triple": 3, "quadruple": 4}
_FACTOR = (
    r"\b(?:(?P<word>half|halve|halves|double|twice|triple|quadruple)(?! (?:past|room|bed|check))"
    r"|(?P<top>a|[1-9])[ -](?P<part>3rd|thirds|quarters?|4th|5th|fifths|10th))\b(?! (?:past|to \d))"
)
_PARTS = {"3rd": 3, "thirds": 3, "quarter": 4, "quarters": 4, "4th": 4, "5th": 5, "fifths": 5, "10th": 10}
_ROUND = (
    r"\bround(?:ed)?(?: [a-z$\d.]{1,10}){0,3}? (?:(?P<way>up|down|off)\b|(?=to the))(?: ?to the \w+ \$?(?P<n>\d{1,4}))?"
)
_COMPANION = (
    r"(?:(?:my|our|a|an|the|his|her) )?(?:(?P<n>\d\d?) (?:of my |other |more )?)?"
    r"(?P<who>(?:best |little |old )?[a-z]{2,15})"
)
_PEOPLE = (
    r"(?:wife|husband|partner|spouse|(?:girl|boy)?friend|son|daughter|kid|child|children|mom|mum|mother|dad|father|"
    r"parent|brother|sister|colleague|co-?worker|other|guest|people|person|adult|buddy|buddies|mate|cousin|boss|date)s?"
)
_ALONE = r"\b(?:just|only|for) (?:me|myself)\b(?!,? (?:and|plus|&))|\b(?:by myself|alone|solo|on my own)\b"
_SPLIT = r"\b(?:split|divided?|shared?)\b"


def computed(text: str, mentions: Sequence[Mention], bases: Sequence[float]) -> set[float]:
    """Results of the arithmetic that `text` asks for, over its own numbers and `bases`.

    Each operation needs its cue word. Only the first `MAX_OPERANDS` bases are used, and results are rounded to cents.
    """
    plain = Plain(text)
    people = _headcounts(plain)
    steps = sorted(islice(_steps(plain, people), MAX_STEPS), key=lambda step: step[0])
    rounding = rx(_ROUND).search(plain.text)
    operands = [plain.source_span(*span) for span, _ in steps]
    if rounding and rounding["n"]:
        operands.append(plain.source_span(*rounding.span("n")))
    numbers = [m for m in mentions if m.kind in ("number", "money") and m.readings and m.unit != "%"][:MAX_OPERANDS]
    own = [m for m in numbers if not any(start < m.end and m.start < end for start, end in operands)]
    known = [float(base) for base in bases[:MAX_OPERANDS] if abs(base) < 1e15]
    totals = [*_totals(plain, own, known), *_products(plain, numbers, known, people)]
    start = [abs(m.readings[0]) if m.text[0].isalpha() else m.readings[0] for m in own] + known + totals
    results, chain = people + totals, start
    for _, step in steps:
        chain = [result for value in chain[:MAX_RESULTS] for result in step(value)]
        results += [result for value in start for result in step(value)] + chain
    if rounding:
        results += [result for value in chain[:MAX_RESULTS] if isfinite(value) for result in _rounded(rounding, value)]
    distinct = dict.fromkeys(cents for value in results if isfinite(value) for cents in _to_cents(value))
    return set(islice(distinct, MAX_RESULTS))


def _to_cents(value: float) -> tuple[float, ...]:
    """Half a cent may go either way."""
    return round(value + 1e-7, 2) + 0.0, round(value - 1e-7, 2) + 0.0


def _operands(plain: Plain, patterns: Sequence[str]) -> Iterator[tuple[re.Match[str], float]]:
    """The numbers that follow or precede a cue, each used once."""
    for pattern in patterns:
        for found in rx(pattern).finditer(plain.text):
            if plain.is_free(*found.span("n")) and (readings := read_numeral(found["n"])) and readings[0]:
                plain.claim(*found.span("n"))
                more = rx(rf" [a-z]+{AND_FRACTION}").match(plain.text, found.end("n"))
                yield found, readings[0] + (FRACTIONS.get(more["extra"], 0) if more else 0)


def _steps(plain: Plain, people: list[float]) -> Iterator[tuple[tuple[int, int], _Step]]:
    """Each operation that the text asks for, with the span of its operand."""
    is_divided = False
    if rx(r"\d").search(plain.text):
        for found, percent in _operands(plain, [_PERCENT]):
            yield found.span("n"), _percentage(plain, found, percent)
        for found, n in _operands(plain, _DIVIDED):
            is_divided = True
            yield found.span("n"), _times(1 / n)
        for found, n in _operands(plain, _MULTIPLIED):
            yield found.span("n"), _times(n)
        for sign, patterns in ((1, _ADDED), (-1, _TAKEN)):
            for found, n in _operands(plain, patterns):
                yield found.span("n"), _plus(sign * n)
    for found in rx(_FACTOR).finditer(plain.text):
        if not plain.before(found.start(), 6).endswith("and a "):
            is_divided = True
            top = int(found["top"]) if (found["top"] or "").isdecimal() else 1
            factor = _FACTORS[found["word"]] if found["word"] else top / _PARTS[found["part"]]
            is_change = plain.before(found.start(), 3) == "by " or plain.text.startswith(" off", found.end())
            yield found.span(), _percentage(plain, found, 100 * factor) if is_change else _times(factor)
    if not is_divided and (split := rx(_SPLIT).search(plain.text)) and (people or split[0] == "split"):
        yield split.span(), _times(1 / (people[0] if people else 2))


def _times(*factors: float) -> _Step:
    return lambda value: [value * factor for factor in factors]


def _plus(amount: float) -> _Step:
    return lambda value: [value + amount]


def _percentage(plain: Plain, found: re.Match[str], percent: float) -> _Step:
    """A share, a surcharge or a discount. A level that is itself in percent, such as volume, moves by points."""
    before, after = plain.before(found.start(), 40), plain.text[found.end() : found.end() + 16]
    around, share = f"{before} {after}", percent / 100
    if before.endswith(" to "):
        return _times()
    if after.startswith(" of "):
        return _times(share)
    if rx(r"\b(?:tip|tax|vat|gratuity|fee|service|interest)\b").search(around):
        return _times(1 + share, share)
    if rx(r"\b(?:off|discount|coupon)\b").search(around):
        return _times(1 - share, share)
    for sign, cue in ((-1, rf"\b(?:{_LESS}|minus)\b"), (1, rf"\b(?:{_MORE}|plus|add|another)\b")):
        if rx(cue).search(around):
            return _change(sign * percent)
    return _times()


def _change(percent: float) -> _Step:
    return lambda value: [value * (1 + percent / 100), *([value + percent] if 0 <= value <= 100 else [])]


def _rounded(found: re.Match[str], value: float) -> list[float]:
    way = {"up": ceil, "down": floor}.get(found["way"], lambda exact: floor(exact + 0.5))
    sizes = [int(found["n"]) or 1] if found["n"] else [1, 5, 10] if found["way"] == "up" else [1]
    return [float(way(round(value / size, 9)) * size) for size in sizes]


def _totals(plain: Plain, own: Sequence[Mention], bases: Sequence[float]) -> Iterator[float]:
    """Sums of like things, and the difference of two."""
    money = [m for m in own if m.unit in MONEY_UNITS]
    values = [m.readings[0] for m in (money if len(money) > 1 else own)]
    if rx(r"\b(?:total|both|sum|altogether|together|combined|all (?:of them|\d)|everything)\b").search(plain.text):
        yield from (sum(group) for group in (values, bases) if len(group) > 1)
    elif len(values) > 1 and rx(r"\d [a-z ]{0,30}\band [$€£]?\d").search(plain.text):
        is_party = rx(r"\d (?:adults?|kids?|child(?:ren)?)\b").search(plain.text)
        if is_party or len(money) > 1:
            yield sum(values)
    if rx(r"\b(?:difference|the rest|remainder|remaining|what's left)\b").search(plain.text):
        yield from (abs(group[0] - group[1]) for group in (values, bases) if len(group) == 2)
        yield from (base - sum(values) for base in bases if 0 < sum(values) < base)


def _products(plain: Plain, numbers: Sequence[Mention], bases: Sequence[float], people: list[float]) -> Iterator[float]:
    """A price "each" or "per night", times a count."""
    cue = rx(r"\b(?:each|apiece|per [a-z]+|an? (?:head|piece|night|person|ticket|hour|day))\b").search(plain.text)
    if not cue or not numbers:
        return
    position = plain.source_span(*cue.span())[0]
    prices = [m for m in numbers if m.unit in MONEY_UNITS] or numbers
    price = min(prices, key=lambda m: abs(m.end - position))
    counts = [m.readings[0] for m in numbers if m is not price and m.unit not in MONEY_UNITS] + people
    if counts:
        yield from (price.readings[0] * count for count in counts)
    elif price.unit not in MONEY_UNITS:
        yield from (price.readings[0] * base for base in bases)


def _headcounts(plain: Plain) -> list[float]:
    """How many people "me and two friends", "my wife and I" or "just me" are."""
    text = plain.text[:2000]
    if rx(r"\b(?:both of us|us both)\b").search(text):
        return [2.0]
    others = 0
    for found in rx(rf"(?:\b(?:and|plus|with|for)|[,&+]|^) ?\b(?={_COMPANION}\b)").finditer(text):
        who = found["who"].split()[-1]
        start = plain.source_span(*found.span("who"))[0]
        is_paired = text.endswith(("me ", "myself "), 0, found.start()) or rx(r" and (?:i|me|myself)\b").match(
            text, found.end("who")
        )
        if rx(_PEOPLE).fullmatch(who) or (is_paired and plain.source[start].isupper()):
            others += int(found["n"] or (2 if who == "parents" else 1))
    with_me = r"\b(?:me|myself)(?:,| and| plus| &| \+)|(?:and|plus|&) (?:i|me|myself)\b|\bwith (?:my|a|\d)"
    if others and rx(with_me).search(text):
        return [others + 1.0]
    if extra := rx(r"\b(?:me|myself) (?:plus|and|\+) (\d\d?)\b").search(text):
        return [int(extra[1]) + 1.0]
    return [1.0] if rx(_ALONE).search(text) else []
