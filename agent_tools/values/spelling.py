"""The usual form of a word or a fraction that was typed another way: "tmrw", "thrusday", "1½"."""

from functools import lru_cache
from unicodedata import numeric

from rapidfuzz.distance import OSA

from agent_tools.values.days import MONTH_NAMES, WEEKDAY_NAMES
from agent_tools.values.numerals import write_numeral
from agent_tools.values.patterns import rx, vocabulary

FRACTION = r"(?:(?P<whole>\d{1,6}) ?)?(?P<sign>[¼½¾⅓⅔⅛])(?: of an?\b)?|(?P<top>[1-7])/(?P<bottom>[2-8]) of an?\b"
_USUAL = {
    **dict.fromkeys(vocabulary("tomorrows tmrw tmr tmw tomoz tommorow 2moro 2morrow"), "tomorrow"),
    **dict.fromkeys(vocabulary("tonite 2nite"), "tonight"),
    **{"todays": "today", "arvo": "afternoon", "mornin": "morning", "evenin": "evening"},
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
    if found := rx(FRACTION).fullmatch(token):
        part = numeric(found["sign"]) if found["sign"] else int(found["top"]) / int(found["bottom"])
        return write_numeral(int(found["whole"] or 0) + part)
    near = (word for word in _LONG if word[0] == token[0] and OSA.distance(word, token, score_cutoff=1) == 1)
    return next((word for word in near if word.rstrip("s") != token.rstrip("s")), token)
