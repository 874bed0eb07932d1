"""Multiple choice with "not listed", in several orders, so that no option gains from its position."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from string import ascii_uppercase

from agent_tools.llm.prompts import Prompts
from agent_tools.llm.questions import Answer, Question

# With "not listed", as many as `top_logprobs` can return.
_MOST_OPTIONS = 19
_MOST_ORDERS = 6
_FLOOR = 1e-9


class Ballot:
    """The `questions` that weigh `options`, which are distinct and already fenced. `about` gives their context.

    The options are sorted, so the order they came in does not matter, and then rotated. Up to five options each take
    every position once. A long list is asked about in parts.
    """

    def __init__(self, prompts: Prompts, about: Question, options: Sequence[str]) -> None:
        self._count = len(options)
        texts = [*options, prompts("not_listed")]
        ranked = sorted(range(self._count), key=texts.__getitem__)
        parts = -(-self._count // _MOST_OPTIONS)
        self._parts: list[list[list[int]]] = []
        self.questions: list[Question] = []
        for part in ([*ranked[start::parts], self._count] for start in range(parts)):
            turns = min(len(part), _MOST_ORDERS)
            shifts = (turn * len(part) // turns for turn in range(turns))
            self._parts.append(orders := [part[shift:] + part[:shift] for shift in shifts])
            labels = tuple(ascii_uppercase[: len(part)])
            for order in orders:
                listed = "\n".join(f"{label}) {texts[n]}" for label, n in zip(labels, order, strict=True))
                self.questions.append(replace(about, text=prompts("choose", options=listed), labels=labels))

    def read(self, answers: Sequence[Answer]) -> list[float]:
        """From answers without errors: each option's probability, and last that of "not listed"."""
        unread, odds = iter(answers), [1.0] * (self._count + 1)
        for orders in self._parts:
            given = [(order, next(unread).probabilities) for order in orders]
            # The arithmetic mean, so that orders that disagree leave doubt.
            mean = {n: fmean(chances[ascii_uppercase[order.index(n)]] for order, chances in given) for n in orders[0]}
            # "Not listed" is in every part, and so puts the parts on one scale.
            for n, chance in mean.items():
                odds[n] = max(chance, _FLOOR) / max(mean[self._count], _FLOOR)
        return [value / sum(odds) for value in odds]
