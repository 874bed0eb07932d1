"""The record of verdicts already carried out, which stops a second resume from running a call again."""

import threading
from typing import Protocol


class Claims(Protocol):
    """A set of review ids. Back it with a database to share it between workers."""

    def claim(self, review_id: str) -> bool:
        """Add the id, atomically. False if it was already there."""

    def release(self, review_id: str) -> None:
        """Remove the id: its tool paused to ask something itself, and will be entered again."""


class MemoryClaims:
    """The latest `size` claims of this process."""

    def __init__(self, size: int = 100_000) -> None:
        self._size = size
        self._ids: dict[str, None] = {}
        self._lock = threading.Lock()

    def claim(self, review_id: str) -> bool:
        with self._lock:
            if review_id in self._ids:
                return False
            self._ids[review_id] = None
            if len(self._ids) > self._size:
                del self._ids[next(iter(self._ids))]
            return True

    def release(self, review_id: str) -> None:
        with self._lock:
            self._ids.pop(review_id, None)


# Shared, because a web application often builds its agent afresh for each request.
PROCESS_CLAIMS = MemoryClaims()
