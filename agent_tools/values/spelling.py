"""The usual form of a word or a fraction that was typed another way: "tmrw", "thrusday", "1½"."""

from functools import lru_cache
from unicodedata import numeric

from rapidfuzz.distance import OSA

from agent_tools.values.days import MONTH_NAMES, WEEKDAY_NAMES, ZONES
from agent_tools.values.numerals import write_numeral
from agent_tools.values.patterns import rx, vocabulary

FRACTION = r"(?:\d{1,6} ?)?[¼½¾⅓⅔⅛](?: of an?\b)?|[1-7]/[2-8] of an?\b"
_USUAL = {
    **dict.fromkeys(vocabulary("tomorrows tmrw tmr tmw tomoz tommorow 2moro 2morrow"), "tomorrow"),
    **dict.fromkeys(vocabulary("tonite 2nite"), "tonight"),
    **{"todays": "today", "arvo": "afternoon", "mornin": "morning", "evenin": "evening"},
    **dict.fromkeys(("baker's dozen", "bakers dozen"), "bakersdozen"),
    **{half + zone: f"{half} {zone}" for half in ("am", "pm") for zone in ZONES if len(zone) > 2},
    **{"xmas": "christmas", "wensday": "wednesday"},
    **{"fourty": "forty", "ninty": "ninety", "nineth": "ninth", "twelth": "twelfth", "fiver": "five", "tenner": "ten"},
}
# Long enough that one slip from them is seldom another word.
_LONG = [name for name in (*MONTH_NAMES, *WEEKDAY_NAMES) if len(name) > 6]
_LONG += "tomorrow tonight yesterday afternoon midnight minutes dollars hundred thousand".split()


@lru_cache(maxsize=20_000)
def usual_form(token: str) -> str:
    """`token` as the finders know it. A fraction becomes a decimal."""
    if token in _USUAL:
        return _USUAL[token]
    if rx(FRACTION).fullmatch(token):
        if token[1:2] == "/":
            return write_numeral(int(token[0]) / int(token[2]))
        return write_numeral(sum(int(n) if n.isdecimal() else numeric(n) for n in rx(r"\d+|[^ a-z]").findall(token)))
    near = (word for word in _LONG if word[0] == token[0] and OSA.distance(word, token, score_cutoff=1) == 1)
    return next((word for word in near if word.rstrip("s") != token.rstrip("s")), token)
