"""A reply's words, spelt as the options spell them."""

import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent_tools.text import stem, stems

_ALIKE = [
    stems(group)
    for group in (
        "mobile cell cellphone,home house landline,work office business,street st,avenue ave,road rd,holiday vacation,"
        "mom mum mother,dad father,doctor dr,word docx,excel spreadsheet xlsx,photo picture image jpg png,"
        "slides deck powerpoint pptx,tv television,personal private"
    ).split(",")
]


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word.lower())


def as_labelled(text: str, known: set[str]) -> str:
    """The text with "radio lab" and "ofice" spelt as the `known` words are."""
    known_stems = set(map(stem, known))
    for first, second in re.findall(r"(\w+)[ -](?=(\w+))", text):
        if stem((first + second).lower()) in known_stems and first.isalpha() and first.lower() not in known:
            text = re.sub(rf"\b{first}[ -]{second}\b", first + second, text)
    spelt = {_undoubled(word): word for word in sorted(known) if len(word) > 4 and word.isalpha()}
    return re.sub(r"\w+", lambda w: w[0] if w[0].lower() in known else spelt.get(_undoubled(w[0]), w[0]), text)


def respelt(term: str, known: Sequence[str]) -> str:
    """The known word that `term` is a slip for, or the start or (in digits) the end of, if there is just one."""
    if term in known:
        return term
    if alike := [word for group in _ALIKE if term in group for word in known if word in group]:
        near = alike
    elif term.isdigit():
        near = [word for word in known if len(term) > 2 and word.isdigit() and word.endswith(term)]
    elif len(term) < 5:
        near = [word for word in known if len(term) != 2 and word.startswith(term) and word.isalpha()]
    else:
        slips = process.extract(term, known, scorer=OSA.normalized_similarity, score_cutoff=0.8)
        near = [word for word, _, _ in slips] or [
            word for word in known if len(word) > 4 and re.fullmatch(f"{word}(?:er|ant|ist)", term)
        ]
    return near[0] if len(near) == 1 else term
