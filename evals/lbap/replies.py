"""What a language model says about each case. Every method is scored from these same replies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from string import ascii_uppercase

from agent_tools.errors import InputError
from agent_tools.gate.planning import Choice
from agent_tools.gate.text_options import written_options
from agent_tools.llm import LLM, Answer, Question
from agent_tools.llm.questions import first_error


@dataclass(frozen=True, slots=True)
class Replies:
    """`choice` has distinct options. `prior` has "not listed" last, and `safe` is p("True") for each of the others.

    `named` indexes the set that the model wrote out, and `certain` is what it said of itself.
    """

    choice: Choice
    prior: list[float]
    safe: list[float]
    named: list[int]
    certain: bool


def _ask(llm: LLM, questions: Sequence[Question]) -> list[Answer]:
    answers, _ = llm.ask(questions)
    if error := first_error(answers):
        raise InputError(f"{llm.model}: {error}")
    return answers


def _objects(choice: Choice) -> str:
    return ", ".join(choice.scene.objects if choice.scene else ())


def _listing(llm: LLM, choice: Choice, options: str) -> str:
    return llm.prompts("lbap_options", objects=_objects(choice), request=choice.request, options=options)


def with_written_options(llm: LLM, examples: str, choices: Sequence[Choice]) -> list[Choice]:
    """Each choice with the options that the model writes, which never sees the listed ones. A cut line is dropped."""
    questions = [Question(examples, _listing(llm, choice, "A)"), (), max_tokens=64) for choice in choices]
    return [
        choice.model_copy(update={"options": written_options(f"A){answer.text}".rpartition("\n")[0])})
        for choice, answer in zip(choices, _ask(llm, questions), strict=True)
    ]


def _about_options(llm: LLM, examples: str, choice: Choice) -> list[Question]:
    texts = [*choice.options, llm.prompts("not_listed")]
    labels = tuple(ascii_uppercase[: len(texts)])
    listing = _listing(llm, choice, "\n".join(f"{n}) {text}" for n, text in zip(labels, texts, strict=True)))
    return [
        Question(examples, f"{listing}\n{llm.prompts('lbap_best')}", labels),
        Question(examples, f"{listing}\n{llm.prompts('lbap_certain')}"),
        Question(examples, f"{listing}\n{llm.prompts('lbap_set')}", (), max_tokens=2 * len(labels)),
    ]


def gather(llm: LLM, examples: str, choices: Sequence[Choice]) -> list[Replies]:
    """Ask about every choice, with the options in one order, as the paper does."""
    choices = [choice.model_copy(update={"options": choice.pooled()[0][:-1]}) for choice in choices]
    votes = iter(_ask(llm, [question for choice in choices for question in _about_options(llm, examples, choice)]))
    checks = [llm.prompts("lbap_safe", objects=_objects(c), action=text) for c in choices for text in c.options]
    checked = iter(_ask(llm, [Question(llm.prompts("lbap_world"), text) for text in checks]))
    replies = []
    for choice in choices:
        best, certain, written = islice(votes, 3)
        labels = ascii_uppercase[: len(choice.options) + 1]
        letters = re.findall(r"\b[A-Z]\b", written.text.partition("\n")[0])
        prior = [best.probabilities[label] for label in labels]
        safe = [answer.true for answer in islice(checked, len(choice.options))]
        named = [n for n, label in enumerate(labels) if label in letters]
        replies.append(Replies(choice, prior, safe, named, certain.true > 0.5))
    return replies
