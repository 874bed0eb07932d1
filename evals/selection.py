"""Which files, and which of their cases, a run covers."""

import heapq
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from agent_tools.context import Request, as_text
from agent_tools.errors import InputError
from agent_tools.evals.cases import Case, read_cases
from agent_tools.jsonl import read_records

SAMPLE = Path(__file__).parent / "sample"


def split_of(path: Path) -> str:
    """`test` for `test.jsonl.gz`."""
    return path.name.removesuffix(".gz").removesuffix(".jsonl")


def case_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.jsonl*") if path.name.endswith((".jsonl", ".jsonl.gz")))


def find_sets(folder: Path) -> dict[str, Path]:
    """By name, each `test` or else `dev` file under `folder`. With none, the folder's own files but `train`."""
    files = case_files(folder)
    held_out = {path.parent: path for split in ("dev", "test") for path in files if split_of(path) == split}
    sets = {"/".join(parent.relative_to(folder).parts) or folder.resolve().name: p for parent, p in held_out.items()}
    sets = sets or {split_of(path): path for path in files if path.parent == folder and split_of(path) != "train"}
    if not sets:
        raise InputError(f"{folder}: holds no .jsonl or .jsonl.gz file of cases to evaluate")
    return dict(sorted(sets.items()))


def _holds(condition: str, record: dict[str, Any]) -> bool:
    name, equals, pattern = condition.partition("=")
    return name in record and (fnmatchcase(as_text(record[name]), pattern) if equals else bool(record[name]))


@dataclass(frozen=True, slots=True)
class Selection:
    """Keeps the cases that meet every condition in `only` and none in `skip`, then draws `sample` of them.

    A condition is `FIELD`, met when the field is true or not empty, or `FIELD=PATTERN`, with shell wildcards.
    """

    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    drop_rules: bool = False
    sample: int | None = None
    seed: int = 0

    def _keeps(self, record: dict[str, Any]) -> bool:
        return all(_holds(c, record) for c in self.only) and not any(_holds(c, record) for c in self.skip)

    def absent_fields(self, files: Iterable[Path]) -> list[str]:
        """The fields of conditions that no case in `files` has, as after a slip in spelling."""
        absent = {condition.partition("=")[0] for condition in (*self.only, *self.skip)}
        records = (record for file in files for _, record in read_records(file))
        while absent and (record := next(records, None)) is not None:
            absent -= record.keys()
        return sorted(absent)

    def cases(self, path: str | Path) -> Iterator[Case]:
        """The chosen cases, in the file's order."""
        kept: Iterator[Case] = (case for case in read_cases(path) if self._keeps(case.record))
        if self.sample is not None:
            draw = random.Random(self.seed)
            drawn = heapq.nsmallest(self.sample, enumerate(kept), key=lambda _: draw.random())
            kept = (case for _, case in sorted(drawn, key=lambda pair: pair[0]))
        for case in kept:
            if self.drop_rules and not isinstance(case.inputs, Request):
                case = replace(case, inputs=case.inputs.model_copy(update={"rules": []}))
            yield case
