"""The option of an open question that a text names, in the option's own words or by its place."""

import re

from agent_tools.context import Request
from agent_tools.gate.choices import FILLERS, Pick, find_option
from agent_tools.gate.evidence import Said, agrees
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.resolve.result import Resolution
from agent_tools.text import spaced, stems, words
from agent_tools.values import parse_value

PLACE = re.compile(
    r"(?:(?:the|number|option) )?(?:[1-5](?: st| nd| rd| th)?|one|two|three|first|second|third|fourth)(?: one)?"
)
_CURRENCY = re.compile(r"(?i)(?<=\d )(?:dollar|buck|euro|pound)s?\b")
_AROUND_A_NAME = "the one on in at with from my please thanks".split()


class _NoGuess:
    """A resolver that means nothing, so that only an option's own words pick it."""

    def resolve(self, request: Request) -> Resolution:
        return Resolution.of(request, (), {})


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word.lower())


def _as_labelled(text: str, known: set[str]) -> str:
    """The text with "radio lab" and "ofice" spelt as the `known` words are."""
    for first, second in re.findall(r"(\w+)[ -](?=(\w+))", text):
        if (first + second).lower() in known and first.lower() not in known:
            text = re.sub(rf"\b{first}[ -]{second}\b", first + second, text)
    spelt = {_undoubled(word): word for word in sorted(known) if len(word) > 4 and word.isalpha()}
    return re.sub(r"\w+", lambda w: w[0] if w[0].lower() in known else spelt.get(_undoubled(w[0]), w[0]), text)


def _by_time(text: str, question: OpenQuestion) -> Pick | None:
    """The one record that has the time of day that `text` gives."""
    said = Said("user", 0, text, question.now)
    times = [m for m in said.values if m.kind == "time" and re.search("(?i):|[ap]m", m.text)]
    if len(times) != 1 or "not" in said.words:
        return None
    fitting = {
        n
        for n, option in enumerate(question.options)
        for fact in (option.entity.facts.values() if option.entity else ())
        if any(m.kind == "time" and agrees(m, times[0]) for m in parse_value(fact[:60], question.now))
    }
    sure = stems(text.replace(times[0].text, "")) <= FILLERS | question.about
    return Pick(fitting.pop(), sure) if len(fitting) == 1 else None


def _by_fact(text: str, question: OpenQuestion) -> Pick | None:
    """The one listed option with a fact that `text` gives word for word, such as "14A", "period 2" or "B"."""
    said, fitting = f" {' '.join(words(text))} ", set()
    letter = "".join(word for word in said.split() if word.isalnum() and word not in _AROUND_A_NAME)
    for n, option in enumerate(question.options[: question.listed]):
        for name, fact in {"": option.entity.text, **option.entity.facts}.items() if option.entity else ():
            own = f" {' '.join(words(fact[:60]))} "
            left = set(said.replace(own, " ").split()) - {*spaced(name).split(), *_AROUND_A_NAME}
            given = own.count(" ") > 2 and own in said and not any(map(str.isalnum, left))
            if given or (not name and letter in "abcde" and letter and own.endswith(f" {letter} ")):
                fitting.add(n)
    return Pick(fitting.pop(), sure=True) if len(fitting) == 1 and not PLACE.fullmatch(said.strip()) else None


def named_option(text: str, question: OpenQuestion) -> Pick | None:
    """The one option that `text` names."""
    options = question.options
    if not question.path and question.listed == 1:
        return None
    text = _as_labelled(_CURRENCY.sub("", text), set(words(" ".join(option.label for option in options))))
    return (
        _by_fact(text, question)
        or find_option(text, options, question.listed, "", question.about, _NoGuess(), question.now)
        or _by_time(text, question)
    )
