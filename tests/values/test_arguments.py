from datetime import date, datetime, time, timedelta

import pytest

from agent_tools.values import Mention, detect, find_quantities, parse_value, same_value, stated_now, substitute

NOW = datetime(2026, 3, 4, 9, 15)


def said(text: str) -> Mention:
    return (find_quantities(text, NOW) or detect(text))[0]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (40, {"number": (40,)}),
        (" 40.00 ", {"number": (40,)}),
        ("$1,275", {"number": (1275,)}),
        ("1830", {"number": (1830,)}),
        ("2026-03-04", {"date": (date(2026, 3, 4),)}),
        ("tomorrow", {"date": (date(2026, 3, 5),)}),
        ("11:30", {"time": (time(11, 30),)}),
        ("6:30 PM", {"time": (time(18, 30),)}),
        ("2026-03-04T15:00:00Z", {"date": (date(2026, 3, 4),), "time": (time(15),)}),
        ("2026-03-04T10:00:00.000+05:30", {"date": (date(2026, 3, 4),), "time": (time(10),)}),
        ("2026-03-04 10:00", {"date": (date(2026, 3, 4),), "time": (time(10),)}),
        ("PT1H30M", {"duration": (timedelta(minutes=90),)}),
        ("(202) 555-0114", {"phone": ("2025550114",)}),
        ("Sam@Example.com", {"email": ("sam@example.com",)}),
        ("see you at 5", {}),
        ("HAT078", {}),
        ("", {}),
        (True, {}),
        (None, {}),
        (float("nan"), {}),
        ([40], {}),
    ],
)
def test_parse_value(value: object, expected: dict[str, tuple[object, ...]]) -> None:
    assert {m.kind: m.readings for m in parse_value(value, NOW)} == expected


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("+12025550114", "(202) 555-0114", True),
        ("1-202-555-0114", "2025550114", True),
        ("+44 20 7946 0958", "020 7946 0958", True),
        ("+44 202 555 0114", "+1 202 555 0114", False),
        ("202-555-0114", "555-0114", False),
        ("202-555-0114", "202-555-0115", False),
        ("SAM@example.com", "sam@EXAMPLE.com", True),
        ("https://www.Example.com/", "example.com", True),
        ("example.com/A", "example.com/a", False),
        ("https://example.com.evil.net", "example.com", False),
        ("4111 1111 1111 1111", "4111111111111111", True),
        ("12 Main Street", "12 Main St", True),
        ("0161 496 0123", "+1 161 496 0123", False),
        ("350 Fifth Avenue", "350 5th Ave", True),
        ("9 Oak Rd apt 4b", "9 Oak Road #4B", True),
        ("200 Park Ave Northwest", "200 Park Ave NE", False),
        ("202-555-0114", "+44 202 555 0114", False),
        (40, "$40.00", True),
        ("18:30", "half six", True),
        ("18:30", "6:30", False),
        (7, "07:00", False),
    ],
)
def test_same_value(a: object, b: object, expected: bool) -> None:
    pairs = [(x, y) for x in parse_value(a, NOW) for y in parse_value(b, NOW)]
    assert pairs
    assert any(same_value(x, y) for x, y in pairs) == any(same_value(y, x) for x, y in pairs) == expected


@pytest.mark.parametrize(
    ("old", "text", "expected"),
    [
        (40, "45", 45),
        (40, "45.5", 45.5),
        (40.0, "forty-five", 45.0),
        ("$40.00", "45", "$45.00"),
        ("$1,275", "two grand", "$2,000"),
        ("19,99 €", "$25", "25,00 €"),
        ("18:30", "7", "19:00"),
        ("08:30", "7", "07:00"),
        ("18:30", "7am", "07:00"),
        ("6:30 PM", "quarter to eight", "7:45 PM"),
        ("2026-03-04T15:00:00-05:00", "4", "2026-03-04T16:00:00-05:00"),
        ("2026-03-04T15:00:00Z", "Friday", "2026-03-06T15:00:00Z"),
        ("2026-06-03", "the 5th", "2026-06-05"),
        ("25/03/2026", "April 2", "02/04/2026"),
        ("Friday, March 6, 2026", "tomorrow", "Thursday, March 5, 2026"),
        (date(2026, 3, 6), "tomorrow", date(2026, 3, 5)),
        ("PT1H", "90 minutes", "PT1H30M"),
        ("+12025550114", "202-555-0162", "+12025550162"),
        ("202-555-0114", "(202) 555 0162", "202-555-0162"),
        ("a@example.com", "b@example.com", "b@example.com"),
        (40, "tomorrow", None),
        ("2026-03-04", "7pm", None),
        ("18:30", "$7", None),
        ("hello", "5", None),
        (True, "5", None),
    ],
)
def test_substitute(old: object, text: str, expected: object) -> None:
    new = substitute(old, said(text))
    assert (new, type(new)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Today is Friday, 2019-03-01.", datetime(2019, 3, 1)),
        ("# Policy\n\nThe current time is 2024-05-15 15:00:00 EST.", datetime(2024, 5, 15, 15)),
        ("Current date: March 4, 2026, 9:15am", NOW),
        ("Now: 2026-03-04T09:15:00+01:00", NOW),
        ("Today's date is 4 March 2026. The user is Ana. Current time: 09:15", NOW),
        ("You are an assistant. It is 9:15 AM on Wednesday, March 4th, 2026.", NOW),
        ("The sale ends on 2026-03-04.", None),
        ("Today is a holiday, and the office reopens on 2026-03-05.", None),
        ("Due date: 2026-03-04", None),
    ],
)
def test_stated_now(text: str, expected: datetime | None) -> None:
    assert stated_now(text) == expected
