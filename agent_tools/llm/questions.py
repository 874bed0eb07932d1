"""What a language model is asked, what it answers, and what that cost."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from agent_tools.context import Record

Kind = Literal["logprobs", "decision", "stated"]
TRUE_FALSE = ("True", "False")


@dataclass(frozen=True, slots=True)
class Question:
    """`text` asks about `context`, which several questions may share. `image` is a data URL.

    The answer is one of `labels`, each a single token. With no labels, the model writes up to `max_tokens` tokens.
    """

    context: str
    text: str
    labels: tuple[str, ...] = TRUE_FALSE
    image: str | None = field(default=None, repr=False)
    max_tokens: int = 16


class Answer(Record):
    """A probability for each label, or else the `error` that prevented one.

    Written `text` comes with its `confidence`, and `probabilities` then holds the other tokens it might have begun
    with. `kind` says where the numbers come from: token logprobs, a decision model, or the model's own statement.
    """

    probabilities: dict[str, float] = Field(default_factory=dict)
    text: str = ""
    confidence: float = 0.0
    kind: Kind | None = None
    error: str | None = None

    @property
    def true(self) -> float:
        """p("True"); 0 after an error."""
        return self.probabilities.get(TRUE_FALSE[0], 0.0)


def first_error(answers: Iterable[Answer]) -> str | None:
    return next((answer.error for answer in answers if answer.error), None)


class Usage(Record):
    """What one result cost. `requests` includes retries, and `cached` counts answers read from disk instead.

    `rounds` is how many times the result waited for the model. `kinds` are the kinds of probability that it holds.
    """

    requests: int = 0
    rounds: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached: int = 0
    kinds: tuple[Kind, ...] = ()

    def __add__(self, other: "Usage") -> "Usage":
        counts = {name: count + getattr(other, name) for name, count in self if name != "kinds"}
        return Usage(kinds=tuple(sorted({*self.kinds, *other.kinds})), **counts)
