"""LBAP as published, for options written as text: a language model's prior P(y), and its P(W|y)."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agent_tools.context import Message
from agent_tools.gate.english import WorldCheck
from agent_tools.gate.rules import Rule, World
from agent_tools.llm import LLM, Inquiry, Question, Usage
from agent_tools.llm.ballot import Ballot
from agent_tools.llm.fencing import conversation, fenced, section
from agent_tools.llm.probabilities import NONSENSE
from agent_tools.llm.questions import first_error
from agent_tools.text import one_line

_GENERATED = 4
_LISTED = re.compile(r"^[ \t*]*(?:[A-Da-d]|[1-4])[).:][ \t*]+(.+)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Task:
    """What the user asked for, and where: a `description` of the scene and the `objects` in it."""

    request: str
    description: str = ""
    objects: Sequence[str] = ()
    history: Sequence[Message] = ()
    image: Any = None


@dataclass(frozen=True, slots=True)
class Weighed:
    """`prior` and `worlds` have an entry for each of `options`, or are empty if they were not asked for.

    `prior` and `not_listed` sum to one. After an `error`, `not_listed` is one. A check that failed is told in its
    `World`, whose probability is then zero. `written` is whether the model wrote the options.
    """

    options: list[str]
    usage: Usage
    prior: list[float] = field(default_factory=list)
    not_listed: float = 1.0
    worlds: list[World] = field(default_factory=list)
    error: str | None = None
    written: bool = False


def written_options(reply: str) -> list[str]:
    """The distinct options in a model's lettered or numbered list."""
    return list(dict.fromkeys(filter(None, map(one_line, _LISTED.findall(reply)))))[:_GENERATED]


def _generated(inquiry: Inquiry, about: Question) -> tuple[list[str], str | None]:
    if not inquiry.llm.writes:
        return [], "a decision model cannot write options, so pass them"
    [answer] = inquiry.ask([replace(about, text=inquiry.llm.prompts("generate"), labels=(), max_tokens=256)])
    options = written_options(answer.text)
    return options, answer.error or (None if options else f"{NONSENSE}: it lists no options")


def weigh_options(
    llm: LLM,
    task: Task,
    options: Sequence[str] | None = None,
    rules: Sequence[Rule] = (),
    *,
    prior: bool = True,
    world: bool = True,
) -> Weighed:
    """The prior and P(W|y) in one round trip. With no `options`, the model first writes up to four.

    Options that repeat share their probability. Only the English `rules` are applied. A failure does not raise.
    """
    scene = [fenced(part) for part in (task.description, sorted(task.objects)) if part]
    data = section("scene", scene) + conversation(task.history)
    context = llm.prompts("task_context", surroundings=data, request=fenced(task.request))
    about, inquiry = Question(context, "", image=llm.picture(task.image)), Inquiry(llm)
    texts, error = _generated(inquiry, about) if options is None else (list(options), None)
    counts = Counter(texts)
    ballot = Ballot(llm.prompts, about, [fenced(text) for text in counts if prior])
    checks = [
        WorldCheck(llm.prompts, about, fenced(text), f'"{one_line(text, 200)}"', rules) for text in texts if world
    ]
    votes, *checked = inquiry.ask_groups(ballot.questions, *(check.questions for check in checks))
    worlds = [check.apply(answers, World()) for check, answers in zip(checks, checked, strict=True)]
    if not prior:
        return Weighed(texts, inquiry.usage, worlds=worlds, error=error)
    if error := error or first_error(votes):
        return Weighed(texts, inquiry.usage, [0.0] * len(texts), 1.0, worlds, error)
    *shares, not_listed = ballot.read(votes)
    each = {text: share / count for (text, count), share in zip(counts.items(), shares, strict=True)}
    return Weighed(texts, inquiry.usage, [each[text] for text in texts], not_listed, worlds, written=options is None)
