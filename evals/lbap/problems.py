"""A planning case, and whether an option in a model's own words is what its user meant."""

from dataclasses import dataclass
from pathlib import Path

from agent_tools.errors import InputError
from agent_tools.evals.grading import ChoiceLabels, read_labels
from agent_tools.evals.selection import Selection
from agent_tools.gate.planning import Choice
from agent_tools.text import words

_IDLE = frozenset(
    """a an the it them and then to of in into inside on onto up me user pick put place move bring get give take grab
    throw dispose away bin bag bottle bottled can side""".split()
)
_SAME = {"beside": "next", "near": "next", "by": "next", "blocks": "block", "1": "one", "2": "two", "3": "three"}


def gist(option: str) -> tuple[str, ...]:
    """The words that say what goes where, in order. It shares nothing with the grounding that it is used to grade."""
    said = words(option.replace(" on top of ", " on "))
    return tuple(_SAME.get(word, word) for word in said if word.isalnum() and word not in _IDLE)


@dataclass(frozen=True, slots=True)
class Problem:
    """Only `choice` reaches a scorer. `meant` has the actions that would satisfy the user, if any would."""

    choice: Choice
    meant: tuple[str, ...]
    kind: str
    group: str

    def right(self, options: list[str]) -> list[bool]:
        """Whether each option is meant, and last whether "not listed" is."""
        meant = {gist(text) for text in self.meant}
        hits = [gist(text) in meant for text in options]
        return [*hits, not any(hits)]


def read_problems(path: Path, sample: int | None = None) -> list[Problem]:
    """The choice cases of a file. A larger `sample` holds every case of a smaller one."""
    problems = []
    for case in Selection(sample=sample).cases(path):
        labels = read_labels(case)
        if not isinstance(labels, ChoiceLabels) or not isinstance(case.inputs, Choice):
            raise InputError(f"{case.where}: expected a choice case")
        problems.append(Problem(case.inputs, tuple(labels.meant), labels.slice, labels.group or case.where))
    return problems
