"""Adds graded cases up into the figures of a result."""

from collections import defaultdict
from typing import Any

from agent_tools.evals.grading import Grade, Labels
from agent_tools.evals.metrics import Confidences, Share
from agent_tools.evals.scorers import Answer
from agent_tools.llm import Usage


class _Slice:
    def __init__(self) -> None:
        self.cases = 0
        self._members: int | None = None
        self._shares: defaultdict[str, Share] = defaultdict(Share)

    def add(self, grade: Grade, group: str | None) -> None:
        self.cases += 1
        if grade.set_size is not None:
            self._members = (self._members or 0) + grade.set_size
        for name, hit in grade.hits.items():
            share = self._shares[name]
            if hit is not None:
                share.add(hit, group)

    def figures(self) -> dict[str, Any]:
        return {
            "cases": self.cases,
            **{name: share.value for name, share in self._shares.items()},
            **({} if self._members is None else {"set_size": self._members / self.cases}),
            "intervals": {name: list(ends) if (ends := s.interval) else None for name, s in self._shares.items()},
        }


class Tally:
    """The figures of one file of cases, over all and by slice."""

    def __init__(self, task: str) -> None:
        self.task = task
        self._errors, self._first_error = 0, ""
        self._whole = _Slice()
        self._slices: defaultdict[str, _Slice] = defaultdict(_Slice)
        self._confidences, self._all_confident = Confidences(), True
        self._usage: Usage | None = None
        self._passed = bytearray()

    def add(self, labels: Labels, answer: Answer) -> Grade:
        grade = labels.grade(answer)
        byte, bit = divmod(self._whole.cases, 8)
        if not bit:
            self._passed.append(0)
        self._passed[byte] |= grade.passed << bit
        self._whole.add(grade, labels.group)
        if labels.slice:
            self._slices[labels.slice].add(grade, labels.group)
        if answer.error:
            self._errors, self._first_error = self._errors + 1, self._first_error or answer.error
        elif answer.confidence is None:
            self._all_confident = False
        self._confidences.add(answer.confidence or 0, grade.truth)
        if answer.usage:
            self._usage = answer.usage + (self._usage or Usage())
        return grade

    def figures(self) -> dict[str, Any]:
        """`passed` has a bit for each case, in hexadecimal, so that two runs can be compared case by case."""
        figures = {"task": self.task, **self._whole.figures(), "errors": self._errors}
        figures["first_error"] = self._first_error or None
        # A case that was not scored counts as confidence 0, but only beside cases that all state theirs.
        stated = self._confidences if self._all_confident and self._errors < self._whole.cases else Confidences()
        if self.task != "choice":
            figures |= {"calibration_error": stated.calibration_error(), "reliability": stated.reliability()}
        if self.task == "call":
            figures |= {"auroc": stated.auroc(), "curve": stated.curve()}
            figures["wrong_run_at_half"], figures["right_interrupted_at_half"] = stated.errors_at(0.5)
        if self._usage:
            figures["usage"] = self._usage.model_dump(mode="json")
        slices = {name: part.figures() for name, part in sorted(self._slices.items())}
        return figures | {"slices": slices, "passed": self._passed.hex()}
