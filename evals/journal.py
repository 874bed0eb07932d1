"""The answers of an unfinished run, kept on disk so that it can go on after a kill."""

import json
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from agent_tools.errors import InputError, file_errors
from agent_tools.evals.scorers import Answer


class Journal:
    """A line for the run's `identity`, then one for each case in order. It is removed when the run ends well."""

    def __init__(self, path: Path, identity: dict[str, Any]) -> None:
        self.path, self._identity = path, json.loads(json.dumps(identity))

    def __enter__(self) -> Self:
        with file_errors(self.path):
            self._file = self.path.open("a+b")
        self._file.seek(0)
        if (identity := self._next()) is None:
            self._append(self._identity)
        elif identity != self._identity:
            self._file.close()
            raise self._foreign("other settings, another scorer or another version")
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self._file.seek(0)
        empty = not (self._file.readline() and self._file.readline())
        self._file.close()
        if kind is None or empty:
            self.path.unlink()

    def _foreign(self, what: str) -> InputError:
        return InputError(f"{self.path}: is from a run with {what}. Delete it to start again")

    def _next(self) -> Any:
        """The next whole line, or None. A line that a kill cut short is dropped."""
        start = self._file.tell()
        if not (line := self._file.readline()).endswith(b"\n"):
            self._file.truncate(start)
            return None
        try:
            return json.loads(line)
        except ValueError:
            raise InputError(f"{self.path}: is damaged. Delete it to start again") from None

    def _append(self, value: Any) -> None:
        self._file.write(json.dumps(value).encode() + b"\n")
        self._file.flush()

    def answer(self, digest: str, score: Callable[[], Answer]) -> Answer:
        """The stored answer to the next case, whose hash is `digest`; or else `score()`, now stored."""
        if (stored := self._next()) is None:
            answer = score()
            self._append({"case": digest, "answer": answer.model_dump(mode="json", exclude_defaults=True)})
            return answer
        if stored["case"] != digest:
            raise self._foreign("other cases")
        return Answer.model_validate(stored["answer"])
