"""The public sets: what each is derived from, and where its files go."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_tools.errors import InputError, file_errors
from agent_tools.evals.datasets import (
    altentities,
    commands,
    introplan,
    refexp,
    screenqa,
    sgd_calls,
    sgd_references,
    tau,
    upstreams,
    when2call,
)
from agent_tools.evals.datasets.records import Record, Rows
from agent_tools.evals.datasets.upstreams import Clones, Upstream


@dataclass(frozen=True, slots=True)
class PublicSet:
    derive: Callable[[Clones], Rows]
    upstreams: Sequence[Upstream]


_SCREENS = [upstreams.SCREEN_QA, upstreams.SCREEN_ANNOTATION, upstreams.UIBERT]
SETS = {
    "reference/refexp": PublicSet(refexp.derive, [upstreams.UIBERT]),
    "reference/screenqa": PublicSet(screenqa.derive, _SCREENS),
    "reference/commands": PublicSet(commands.derive, [upstreams.SLURP, upstreams.HWU64]),
    "reference/sgd": PublicSet(sgd_references.derive, [upstreams.SGD]),
    "reference/altentities": PublicSet(altentities.derive, [upstreams.ALT_ENTITIES]),
    "reference/screen_pool": PublicSet(screenqa.derive_pool, _SCREENS),
    "gate/tau": PublicSet(tau.derive, [upstreams.TAU, upstreams.TAU2, upstreams.TAU2_RUNS, upstreams.AGENT_RX]),
    "gate/sgd": PublicSet(sgd_calls.derive, [upstreams.SGD]),
    "gate/when2call": PublicSet(when2call.derive, [upstreams.WHEN2CALL]),
    "gate/introplan": PublicSet(introplan.derive, [upstreams.INTROPLAN]),
}


def chosen_sets(wanted: Sequence[str]) -> list[str]:
    """All sets, or the ones named. The folder may be left out of a name, so `sgd` is two sets."""
    found = {want: [name for name in SETS if want in (name, name.partition("/")[2])] for want in wanted or SETS}
    if unknown := [want for want, names in found.items() if not names]:
        raise InputError(f"no public set is called {unknown[0]!r}; choose from {', '.join(SETS)}")
    return list(dict.fromkeys(name for names in found.values() for name in names))


def _write(path: Path, records: list[Record]) -> None:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    with file_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        # With no timestamp, a second build has the same hash.
        path.write_bytes(gzip.compress(lines.encode(), compresslevel=6, mtime=0))


def write_set(name: str, clones: Clones, out: Path) -> dict[Path, int]:
    """Writes a set's files under `out`, beside its upstreams' licences. Gives the number of records in each."""
    files = defaultdict(list)
    for split, record in SETS[name].derive(clones):
        files[out / name / f"{split}.jsonl.gz" if split else out / f"{name}.jsonl.gz"].append(record)
    for path, records in files.items():
        _write(path, records)
    for upstream in SETS[name].upstreams:
        if upstream.licence and (out / name).is_dir():
            (out / name / f"LICENSE.{upstream.name}").write_bytes(clones.read(upstream, upstream.licence))
    return {path: len(records) for path, records in sorted(files.items())}
