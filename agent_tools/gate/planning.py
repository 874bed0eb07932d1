"""What the planner is asked, and the options that it comes down to."""

import math
import re
from typing import Annotated, Any, Self

from pydantic import Field, StrictInt, StringConstraints, model_validator

from agent_tools.context import MAX_QUERY_CHARACTERS, Message, Record
from agent_tools.gate.grounding import Scene

MAX_OPTIONS = 1_000
NOT_LISTED = "an option not listed here"
_NOT_LISTED = re.compile(r"(?:option )?not listed(?: here)?|none of (?:these|them|above)")


def option_key(text: str) -> str:
    """Equal for options that differ only in case, spacing, articles or a closing full stop."""
    return re.sub(r"(?<!\S)(?:the|an) ", "", " ".join(text.casefold().split())).rstrip(". ")


def says_not_listed(text: str) -> bool:
    return bool(_NOT_LISTED.fullmatch(option_key(text)))


class Choice(Record):
    """The inputs of one `choose`. Other fields of a case, such as its labels, are left out."""

    request: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_CHARACTERS)]
    options: list[Annotated[str, StringConstraints(max_length=10_000)]] = Field(default=[], max_length=MAX_OPTIONS)
    scene: Scene | None = None
    history: list[Message] = Field(default_factory=list)
    prior_logprobs: list[float | None] | None = None
    none_index: StrictInt | None = None
    image: Any = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        count = len(self.options)
        if empty := [n for n, text in enumerate(self.options) if not text.strip()]:
            raise ValueError(f"options[{empty[0]}]: is empty")
        if self.none_index is not None and not 0 <= self.none_index < count:
            raise ValueError(f"none_index: {self.none_index} is not an index of the {count} options")
        if (logprobs := self.prior_logprobs) is not None:
            known = [logprob for logprob in logprobs if logprob is not None and logprob != -math.inf]
            if len(logprobs) != count:
                raise ValueError(f"prior_logprobs: has {len(logprobs)} entries for {count} options")
            if not known or not all(logprob <= 1e-6 for logprob in known):
                raise ValueError("prior_logprobs: expected log-probabilities, which are at most 0, and not all null")
        return self

    def pooled(self) -> tuple[list[str], list[int]]:
        """The distinct options, with "not listed" last, and the place among them of each option as it was given."""
        none = {option_key(t) for n, t in enumerate(self.options) if n == self.none_index or says_not_listed(t)}
        texts: dict[str, str] = {}
        for text in self.options:
            if (key := option_key(text)) not in none:
                texts[key] = min(text, texts.get(key, text))
        places = {key: place for place, key in enumerate(texts)}
        last = next((text for text in self.options if option_key(text) in none), NOT_LISTED)
        return [*texts.values(), last], [places.get(option_key(text), len(texts)) for text in self.options]
