"""The one type that this package hands out."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Mention:
    """A value found at `start:end` of a text, with every sensible reading, likeliest first.

    | kind                                | a reading is         |
    |-------------------------------------|----------------------|
    | number, money                       | `float`              |
    | date, time                          | `date`, `time`       |
    | duration                            | `timedelta`          |
    | phone, email, url, address, account | a normalised `str`   |
    """

    kind: str
    start: int
    end: int
    text: str
    readings: tuple[Any, ...]
    unit: str = ""
