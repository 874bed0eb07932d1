"""The log of a gate that always asks: a score and the user's verdict on each line, and nothing that anyone said."""

import json
import logging
import os
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from agent_tools.errors import InputError, file_errors, validated
from agent_tools.gate.calibration import check_format
from agent_tools.gate.outcomes import CallOutcome, ChoiceOutcome, Outcome
from agent_tools.gate.tiers import check_tier
from agent_tools.gate.verdict import Verdict
from agent_tools.jsonl import read_records

FORMAT_VERSION = 1
logger = logging.getLogger("refgate")
_WRITING = threading.Lock()


def is_log_line(record: Mapping[str, Any]) -> bool:
    return "scorer" in record and "format_version" in record


def read_line(record: Mapping[str, Any], where: str) -> tuple[str, Outcome]:
    """The scorer and the outcome on one line of a log."""
    check_format(record, where, "a line of a gate's log", FORMAT_VERSION)
    if record.keys() & {"tiers", "choices"}:
        raise InputError(f"{where}: is a calibration, not a gate's log")
    if "truth" in record:
        return str(record["scorer"]), validated(ChoiceOutcome, record, where)
    outcome = validated(CallOutcome, record, where)
    check_tier(outcome.tier, f"{where}: the call")
    return str(record["scorer"]), outcome


def read_log(path: str | Path) -> Iterator[tuple[str, Outcome]]:
    return (read_line(record, where) for where, record in read_records(path))


class ReviewLog:
    """Appends to the file at `path`, which is created for its owner alone. Threads and processes may share the file."""

    def __init__(self, path: str | Path, scorer: str) -> None:
        if not isinstance(path, str | Path) or str(path) in ("", "-") or str(path).endswith(".gz"):
            raise InputError(f"log: expected the path of a plain file, not {path!r}")
        self.path, self.scorer = Path(path).absolute(), scorer
        with file_errors(path):
            self._append(b"")
        # A slip in the path must not add lines to some other file.
        if self.path.is_file() and next(read_log(self.path), None):
            self._end_last_line()

    def _end_last_line(self) -> None:
        """An editor may have saved the log without its last line end."""
        with self.path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                self._append(b"\n")

    def _append(self, line: bytes) -> None:
        # One write to a file opened for appending, which the system keeps whole. Opening each time allows rotation.
        with _WRITING, open(self.path, "ab", 0, opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(line)

    def add(self, outcome: Outcome) -> None:
        """Write one line. A failure is a warning: the user's answer stands without it."""
        line = {"format_version": FORMAT_VERSION, "scorer": self.scorer, **outcome.model_dump(exclude_none=True)}
        try:
            self._append(json.dumps(line).encode() + b"\n")
        except OSError as error:
            logger.warning("%s: an answer was not logged (%s)", self.path, error.strerror)

    def add_call(self, asked: Verdict, result: Verdict, tier: str) -> None:
        """Log an understood answer, once it settles the question. A call was right if the user ran it unchanged."""
        if result.action == "ask" or not (asked.proposed and asked.pending and asked.pending.situation):
            return
        # A model can put anything in a call's name, so only that of a declared tool is written.
        tool = asked.pending.situation.tool
        right = result.call is not None and result.call.key == asked.proposed.key
        self.add(CallOutcome.of(asked, tool.name if tool else "", tier, right))

    def add_choice(self, asked: Verdict, picked: int) -> None:
        """Log the option that the user picked, unless the options were never scored."""
        if asked.confidence:
            self.add(ChoiceOutcome.of(asked, [picked]))
