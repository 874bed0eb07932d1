from datetime import datetime

import pytest

from agent_tools.values import find_quantities

NOW = datetime(2026, 3, 4, 9, 15)  # A Wednesday.


def shown(text: str, kind: str, form: str) -> str:
    """Each mention's readings joined by a bar, and the mentions by a space."""
    mentions = [m for m in find_quantities(text, NOW) if m.kind == kind]
    return " ".join("|".join(format(reading, form) for reading in m.readings) for m in mentions)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("8 to 10 tomorrow morning", "08:00 10:00"),
        ("eight to ten tomorrow morning", "08:00 10:00"),
        ("10 to 12 in the morning", "10:00 12:00"),
        ("between 2 and 4 this afternoon", "14:00 16:00"),
        ("7-9 tonight", "19:00 21:00"),
        ("3-5p", "15:00 17:00"),
        ("9 to 9:30pm", "21:00 21:30"),
        ("block 9-5 on Friday", "09:00 17:00"),
        ("Thursday 6 til 8", "18:00|06:00 08:00|20:00"),
        ("from 10am to 2", "10:00 14:00"),
        ("10pm to 1", "22:00 01:00"),
        ("noon to 3", "12:00 15:00"),
        ("5 or 4pm", "17:00 16:00"),
        ("move my 10am to 9", "10:00 09:00|21:00"),
        ("move my 3 to 2pm", "15:00|03:00 14:00"),
        ("from 3pm to 2", "15:00 14:00|02:00"),
        ("order 2-3 boxes", ""),
    ],
)
def test_each_end_of_a_range_of_times_tells_the_half_of_the_other(text: str, expected: str) -> None:
    assert shown(text, "time", "%H:%M") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("March 30th - 2nd", "26-03-30 26-04-02"),
        ("the 28th to the 3rd of May", "26-04-28 26-05-03"),
        ("Dec 30 to Jan 2", "26-12-30 27-01-02"),
        ("6/20-6/24", "26-06-20 26-06-24"),
        ("next Monday to Wednesday", "26-03-09 26-03-11"),
        ("tomorrow - Thursday", "26-03-05 26-03-05"),
        ("move May 30th to the 2nd", "26-05-30 26-05-02"),
        ("move next Monday to Friday", "26-03-09 26-03-06"),
    ],
)
def test_a_range_of_dates_ends_after_it_starts(text: str, expected: str) -> None:
    assert shown(text, "date", "%y-%m-%d") == expected
