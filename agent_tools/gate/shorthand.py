"""A reply's emoji, abbreviations and slips, and a yes or no in another language, as plain English."""

import re
import unicodedata

from agent_tools.text import words

_YES_SIGNS, _NO_SIGNS = "👍👌✅✔✓☑🆗💯", "👎❌✖✗❎🚫⛔🛑🙅"
_FRIENDLY_SIGNS = "🙏🙂😊☺😀😃😄😁🤗🙌👏🎉🚀🙈"
# Skin tones, joined figures and the marks that make an emoji of a digit.
_TRIMMINGS = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f\u20e3]|\u200d.")
_MARKS = str.maketrans("’？؟⁉⁈⁇‽！，。、", "'??????!,.,")
_FOREIGN = {
    "yes": """sí si sì oui ouais d'accord ja jawohl sim vale claro evet да ναι نعم כן हाँ हां
        네 예 응 はい うん 是 是的 好 好的 对""",
    "no": """non nein nee nej nei nie não nao hayır нет ні όχι لا לא नहीं
        아니 아니요 아니오 いいえ いや 不 不是 不要 不用""",
    "thanks": "gracias merci danke bitte grazie obrigado obrigada спасибо 谢谢",
}
_SHORT = {
    "yes": "yeh yez yeap yh oki okk mhmm ack",
    "no": "naw nop",
    "sorry": "sry soz",
    "you": "u",
    "number": "nr",
    "people": "ppl",
    "obviously": "obv obvs",
    "ahead": "ahed",
}
_CONTRACTIONS = "can't won't don't doesn't isn't didn't I'm I've he's she's they're that's what's".split()
_OFTEN_MISTYPED = """yes okay confirm cancel stop make please thanks first second third monday tuesday wednesday
    thursday friday saturday sunday today tomorrow""".split()
_IN_ENGLISH = {word: plain for plain, group in _FOREIGN.items() for word in group.split()}
_IN_FULL = {
    **{word: plain for plain, group in _SHORT.items() for word in group.split()},
    **{word.lower().replace("'", ""): word for word in _CONTRACTIONS},
    **{w[:n] + w[n + 1] + w[n] + w[n + 2 :]: w for w in _OFTEN_MISTYPED for n in range(len(w) - 1)},
}
# A word that stands alone, and is no part of an address, a path or a code.
_WORD = re.compile(r"(?<![^\s,])[A-Za-z]+(?=[,.!?]*(?:\s|$))")


def _without_signs(text: str, own: str) -> str:
    """A sign whose sense is not known may be doubt or irony, so it becomes a question mark."""
    is_all_signs = not any(map(str.isalnum, text))

    def plain(char: str) -> str:
        if char in own or char < "\u2300" or unicodedata.category(char) != "So":
            return char
        if char in _YES_SIGNS or char in _FRIENDLY_SIGNS:
            return " yes " if char in _YES_SIGNS and is_all_signs else " "
        return " no " if char in _NO_SIGNS else "?"

    return re.sub(r"\s/s\b", "?", "".join(map(plain, text)))


def _in_english(clause: str, own: set[str]) -> str:
    """Only a clause of nothing but such words is translated: the "si" of "si tengo saldo" is an "if"."""
    said = clause.lower().replace("por favor", "gracias").split()
    if not said or own.intersection(words(clause)) or not {*said} <= {*_IN_ENGLISH, "no", "ok"}:
        return clause
    return " " + " ".join(_IN_ENGLISH.get(word, word) for word in said)


def in_plain_words(text: str, own: str) -> str:
    """`text` without its shorthand. What stands in `own`, the options' own words, is left as it is."""
    known = set(words(own))
    text = _TRIMMINGS.sub("", unicodedata.normalize("NFC", text)).translate(_MARKS)
    text = re.sub(r"^\((\d)\)", r"\1", _without_signs(text, own).strip())
    text = re.sub("[^,.!?¡]+", lambda clause: _in_english(clause[0], known), text)
    text = _WORD.sub(lambda w: w[0] if w[0].lower() in known else _IN_FULL.get(w[0].lower(), w[0]), text)
    return " ".join(text.split())
