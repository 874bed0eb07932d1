"""Runs a scorer over labelled cases."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from agent_tools.errors import InputError
from agent_tools.evals.cases import Case
from agent_tools.evals.grading import Labels, read_labels
from agent_tools.evals.journal import Journal
from agent_tools.evals.progress import counted, say
from agent_tools.evals.results import FORMAT_VERSION, Result, versions
from agent_tools.evals.scorers import Answer, Scorer, refgate_scorer
from agent_tools.evals.selection import SAMPLE, Selection, find_sets, split_of
from agent_tools.evals.tally import Tally


@dataclass(frozen=True, slots=True)
class Failure:
    """A case of the set `name` that did not pass."""

    name: str
    case: Case
    labels: Labels
    answer: Answer


def _labelled(path: Path, selection: Selection, scorer: Scorer) -> Iterator[tuple[Case, Labels]]:
    task = None
    for case in selection.cases(path):
        labels = read_labels(case)
        if labels.task != (task := task or labels.task):
            raise InputError(
                f"{case.where}: a {labels.task} case among {task} cases. "
                "Pick one kind with --only query, --only call or --only request"
            )
        if task == "reference" or not scorer.references_only:
            yield case, labels


def _score_set(
    name: str,
    cases: Iterator[tuple[Case, Labels]],
    scorer: Scorer,
    journal: Journal | None,
    on_failure: Callable[[Failure], None] | None,
) -> Result | None:
    tally, data = None, hashlib.sha256()
    for case, labels in cases:
        digest = hashlib.sha256(json.dumps(case.record, sort_keys=True).encode())
        data.update(digest.digest())
        score = partial(scorer.answer, case.inputs)
        answer = journal.answer(digest.hexdigest()[:16], score) if journal else score()
        tally = tally or Tally(labels.task)
        if not tally.add(labels, answer).passed and on_failure:
            on_failure(Failure(name, case, labels, answer))
    return {"name": name, **tally.figures(), "data": {"sha256": data.hexdigest()}} if tally else None


def evaluate(
    cases: str | Path = SAMPLE,
    scorer: Scorer | Callable[[Any], Any] | None = None,
    selection: Selection | None = None,
    *,
    journal: Path | None = None,
    on_failure: Callable[[Failure], None] | None = None,
    progress: bool = False,
) -> Result:
    """The result for a file of labelled cases, or for a folder, one under `sets` for each of its sets.

    `scorer` defaults to the shipped resolver and gate. With a `journal` file, a run that was cut short goes on from
    where it stopped. Bad input raises `InputError` before anything is scored, unless it comes through a pipe.
    """
    path, selection = Path(cases), selection or Selection()
    if not isinstance(scorer, Scorer):
        scorer = Scorer(scorer, {"scorer": getattr(scorer, "__name__", "custom")}) if scorer else refgate_scorer()
    files = find_sets(path) if path.is_dir() else {split_of(path): path}
    totals = {name: sum(1 for _ in _labelled(f, selection, scorer)) for name, f in files.items() if f.is_file()}
    if progress and totals:
        for field in selection.absent_fields(files[name] for name in totals):
            say(f"No case has the field {field!r}, which --only or --skip names.")
    settings = scorer.settings | asdict(selection) | {"only": list(selection.only), "skip": list(selection.skip)}
    header = {"format_version": FORMAT_VERSION, "settings": settings, "versions": versions()}
    sets = {}
    with Journal(journal, header) if journal else nullcontext() as kept:
        for name, file in files.items():
            labelled = _labelled(file, selection, scorer)
            shown = counted(labelled, name, totals.get(name)) if progress else labelled
            if result := _score_set(name, shown, scorer, kept, on_failure):
                sets[name] = result
    if not sets:
        kind = "reference " if scorer.references_only else ""
        raise InputError(f"{path}: no {kind}case is left to evaluate")
    return header | ({"sets": sets} if path.is_dir() else sets[split_of(path)])
