from datetime import date, datetime, time, timedelta

import pytest

from agent_tools.values import find_quantities

NOW = datetime(2026, 3, 4, 9, 15)  # A Wednesday.


def readings(text: str, kind: str, now: datetime = NOW) -> list[tuple[object, ...]]:
    return [m.readings for m in find_quantities(text, now) if m.kind == kind]


@pytest.mark.parametrize(
    ("text", "expected", "unit"),
    [
        ("two hundred and fifty", (250,), ""),
        ("one thousand two hundred and five", (1205,), ""),
        ("a hundred and twenty-five thousand", (125_000,), ""),
        ("fifteen hundred dollars", (1500,), "usd"),
        ("twelve fifty", (12.5, 1250), ""),
        ("nineteen ninety-nine", (19.99, 1999), ""),
        ("ten dollars and five cents", (10.05,), "usd"),
        ("three point one four", (3.14,), ""),
        ("two and a half kilos", (2.5,), "kg"),
        ("half a million", (500_000,), ""),
        ("a dozen eggs", (12,), ""),
        ("half a dozen", (6,), ""),
        ("a couple of tickets", (2,), ""),
        ("$1.5k", (1500,), "usd"),
        ("two grand", (2000,), ""),
        ("twenty bucks", (20,), "usd"),
        ("1,275", (1275,), ""),
        ("19,99 €", (19.99,), "eur"),
        ("EUR 1.234,50", (1234.5,), "eur"),
        ("minus five", (-5, 5), ""),
        ("-3.5", (-3.5,), ""),
        ("set it to 72°F.", (72,), "f"),
        ("15 percent", (15,), "%"),
        ("1 1/2 lbs", (1.5,), "lb"),
        ("the twenty-first floor", (21,), ""),
        ("a 2-bedroom", (2,), ""),
        ("just one ticket", (1,), ""),
        ("a buck fifty", (1.5,), "usd"),
        ("fifty cents", (0.5,), "usd"),
        ("75p", (0.75,), "gbp"),
        ("12€50", (12.5,), "eur"),
        ("1 200 euros", (1200,), "eur"),
        ("CHF 1'250.50", (1250.5,), "chf"),
        ("1.2M dollars", (1200000,), "usd"),
        ("2 lakh rupees", (200000,), "inr"),
        ("a grand and a half", (1500,), ""),
        ("three quarters of a million", (750000,), ""),
        ("a litre and a half", (1.5,), "l"),
        ("a quarter pound", (0.25,), "pound"),
        ("1½ kg", (1.5,), "kg"),
        ("20 point 5", (20.5,), ""),
        ("point five", (0.5,), ""),
        ("set it to minus eighteen", (-18,), ""),
        ("five below", (-5,), ""),
        ("fifteen dollers", (15,), "usd"),
    ],
)
def test_numbers(text: str, expected: tuple[float, ...], unit: str) -> None:
    assert [(m.readings, m.unit) for m in find_quantities(text, NOW) if m.kind == "number"] == [(expected, unit)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("between two hundred and three hundred", [200, 300]),
        ("$40-$50", [40, 50]),
        ("rooms 1,2,3", [1, 2, 3]),
        ("table for 4 at 7:30pm on June 5", [4]),
        ("for 2 March 5th", [2]),
        ("call 202-555-0114 or 555-0199", []),
        ("INV-2024-001, HAT078, sofia_kim_7287 and 4WQ150", []),
        ("open 2024-report.pdf in v1.2.3", []),
        ("on 2026-03-04 or 3/4/2026", []),
        ("mail one@example.com", []),
        ("the work one", []),
        ("that one is fine", []),
        ("$3 a pound", [3]),
        ("at this point five", [5]),
        ("2 100 dollar bills", [2, 100]),
        ("six foot two", [74, 6, 2]),
        ("5'11\"", [71, 5, 11]),
        ("7 lb 6 oz", [118, 7, 6]),
        ("5 lb 2 bags", [5, 2]),
    ],
)
def test_which_digits_are_numbers(text: str, expected: list[float]) -> None:
    assert [found[0] for found in readings(text, "number")] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("at 7", "19:00 07:00"),
        ("at 7 tonight", "19:00"),
        ("at 7 this morning", "07:00"),
        ("tomorrow morning at 7", "07:00"),
        ("Good morning! Book it at 7", "19:00 07:00"),
        ("dinner for two at 8", "20:00"),
        ("remind me at 9 to book dinner", "09:00 21:00"),
        ("half past six", "18:30 06:30"),
        ("half six", "18:30 06:30"),
        ("quarter to 8 in the evening", "19:45"),
        ("a quarter to 12 in the morning", "11:45"),
        ("twenty past nine pm", "21:20"),
        ("evening 6:30", "18:30"),
        ("noon", "12:00"),
        ("12 am", "00:00"),
        ("1 at night", "01:00"),
        ("7ish", "19:00 07:00"),
        ("six thirty", "18:30 06:30"),
        ("seven oh five a.m.", "07:05"),
        ("6.30pm", "18:30"),
        ("730pm", "19:30"),
        ("1830", "18:30"),
        ("07:00", "07:00"),
        ("5 o'clock", "17:00 05:00"),
        ("2-4pm", "14:00, 16:00"),
        ("11-1pm", "11:00, 13:00"),
        ("7:30 pm-9 pm", "19:30, 21:00"),
        ("between 2 and 4 pm", "14:00, 16:00"),
        ("in 20 minutes", "09:35"),
        ("an hour ago", "08:15"),
        ("a table for 2", ""),
        ("a table at 8 for 2", "08:00 20:00"),
        ("the party is at 8", "08:00 20:00"),
        ("pick me up at 6", "18:00 06:00"),
        ("shut it down at 9", "09:00 21:00"),
        ("pick it up by 5", "17:00 05:00"),
        ("turn it up by 5", ""),
        ("for 2 people", ""),
        ("at 5 dollars", ""),
        ("two grand", ""),
        ("in 2026", ""),
        ("6 in the mornin", "06:00"),
        ("one thirty after lunch", "13:30"),
        ("at quarter of six", "17:45 05:45"),
        ("at oh six hundred", "06:00"),
        ("at zero seven thirty", "07:30"),
        ("nine o five pm", "21:05"),
        ("at 19h", "19:00"),
        ("8;30pm", "20:30"),
        ("4 in the a.m.", "04:00"),
        ("half an hour after noon", "12:30"),
        ("send 20p", ""),
    ],
)
def test_times(text: str, expected: str) -> None:
    assert readings(text, "time") == [tuple(map(time.fromisoformat, t.split())) for t in expected.split(",") if t]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tonight", "03-04"),
        ("tmrw", "03-05"),
        ("day after tomorrow", "03-06"),
        ("fri", "03-06"),
        ("this Friday", "03-06"),
        ("next Friday", "03-06 03-13"),
        ("next Monday", "03-09"),
        ("Friday next week", "03-13"),
        ("Wednesday", "03-04 03-11"),
        ("last Friday", "02-27"),
        ("last Tuesday", "03-03 02-24"),
        ("Friday, June 5", "06-05"),
        ("Friday to June 5", "03-06, 06-05"),
        ("On March 14th.Can you?", "03-14"),
        ("Friday the 13th", "03-13"),
        ("the 3rd", "04-03"),
        ("I paid on the 3rd", "04-03 03-03"),
        ("11th of this month", "03-11"),
        ("the second of May", "05-02"),
        ("March twenty-first", "03-21"),
        ("Mar. 3, 2026", "03-03"),
        ("5/6", "05-06 06-05"),
        ("25.12.2026", "12-25"),
        ("in two weeks", "03-18"),
        ("in a month", "04-04 04-03"),
        ("3 days ago", "03-01"),
        ("a week from Monday", "03-16"),
        ("for a week from Monday", "03-16, 03-09"),
        ("a week from the 10th", "03-17"),
        ("tomorrow for a week please", "03-05"),
        ("end of the month", "03-31"),
        ("this weekend", "03-07 03-08"),
        ("last month", "02-01 02-28"),
        ("3-5 June", "06-03, 06-05"),
        ("May 20 to the 24th", "05-20, 05-24"),
        ("Christmas Eve", "12-24"),
        ("I sat in the sun, and may march", ""),
        ("the 2nd option", ""),
        ("February 30", ""),
        ("the final Saturday of May", "05-30"),
        ("the first weekend in May", "05-02 05-03"),
        ("the eve of Thanksgiving", "11-25"),
        ("for 3 days from today", "03-07"),
        ("the day after next", "03-06"),
        ("the first Monday in April", "04-06"),
        ("the last Friday of the month", "03-27"),
        ("the second Tuesday of next month", "04-14"),
        ("the Monday after Christmas", "12-28"),
        ("the Saturday before the 20th", "03-14"),
        ("the day before Halloween", "10-30"),
        ("3 days before March 20", "03-17"),
        ("3 nights from March 20", "03-23, 03-20"),
        ("two Fridays from now", "03-13"),
        ("Monday in two weeks", "03-16"),
        ("the week after next on Tuesday", "03-17"),
        ("tomorrow week", "03-12"),
        ("in 3 business days", "03-09"),
        ("4 working days ago", "02-26"),
        ("Good Friday", "04-03"),
        ("Easter Sunday", "04-05"),
        ("Thanksgiving", "11-26"),
        ("St. Patrick's Day", "03-17"),
        ("thrusday", "03-05"),
        ("2moro", "03-05"),
        ("28 Mar-15 Apr", "03-28, 04-15"),
        ("the Friday after", ""),
    ],
)
def test_dates(text: str, expected: str) -> None:
    days = [tuple(date.fromisoformat(f"2026-{day}") for day in d.split()) for d in expected.split(",") if d]
    assert readings(text, "date") == days


def test_a_date_without_a_year_may_be_next_year() -> None:
    assert readings("January 5", "date", datetime(2026, 12, 20))[0][0] == date(2027, 1, 5)


@pytest.mark.parametrize("text", ["15 Apr '27", "15-Apr-27", "April 15 twenty twenty-seven", "next year on April 15th"])
def test_a_year_in_any_form_is_kept(text: str) -> None:
    assert (date(2027, 4, 15),) in readings(text, "date")


@pytest.mark.parametrize("day", [date(1954, 4, 18), date(1981, 4, 19), date(2024, 3, 31), date(2038, 4, 25)])
def test_easter(day: date) -> None:
    assert readings("Easter", "date", datetime(day.year, 1, 1)) == [(day,)]


@pytest.mark.parametrize(
    ("today", "text", "day"),
    [
        (6, "in 1 business day", 9),
        (7, "in 5 business days", 13),
        (8, "1 business day ago", 6),
        (9, "5 workdays ago", 2),
    ],
)
def test_business_days_skip_weekends(today: int, text: str, day: int) -> None:
    assert readings(text, "date", datetime(2026, 3, today)) == [(date(2026, 3, day),)]


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("an hour and a half", 90),
        ("one and a half hours", 90),
        ("90 min", 90),
        ("1h30", 90),
        ("1h30m", 90),
        ("1 hour and 15 minutes", 75),
        ("half an hour", 30),
        ("three quarters of an hour", 45),
        ("a 45-minute call", 45),
        ("a thirty second timer", 0.5),
        ("a couple of hours", 120),
        ("three nights", 3 * 1440),
        ("fortnight", 14 * 1440),
        ("an hour and three quarters", 105),
        ("¾ of an hour", 45),
        ("3/4 of an hour", 45),
        ("two thirds of an hour", 40),
        ("2 min 30", 2.5),
        ("a twenty second break", 1 / 3),
    ],
)
def test_durations(text: str, minutes: float) -> None:
    assert readings(text, "duration") == [(timedelta(minutes=minutes),)]


def test_spans_point_into_the_original_text() -> None:
    found = find_quantities("İ  owe   Twenty-Five\u00a0bucks by Friday", NOW)
    assert [m.text for m in found] == ["Twenty-Five\u00a0bucks", "Friday"]


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("a baker's dozen", "number", 13),
        ("two bakers dozen", "number", 26),
        ("skip the twenty second", "number", 22),
        ("Rs500", "number", 500),
        ("300kr", "number", 300),
        ("1 500 dollars", "number", 1500),
        ("10pcs", "number", 10),
        ("a 5k run", "number", 5),
        ("twice a day", "number", 2),
        ("timer for twenty second", "duration", timedelta(seconds=20)),
        ("every other week", "duration", timedelta(14)),
        ("6:30p", "time", time(18, 30)),
        ("at 7a", "time", time(7)),
        ("5pmEST", "time", time(17)),
        ("for 16 London time", "time", time(16)),
        ("at 5 after work", "time", time(17)),
        ("at 9 before bed", "time", time(21)),
        ("15 mins before my 3pm", "time", time(14, 45)),
        ("not this Friday but next", "date", date(2026, 3, 13)),
        ("Tuesday of the week of March 18", "date", date(2026, 3, 17)),
        ("Tuesday the week of March 15", "date", date(2026, 3, 17)),
        ("the following Monday after Easter", "date", date(2026, 4, 6)),
        ("Independence Day", "date", date(2026, 7, 4)),
    ],
)
def test_an_everyday_phrase_has_one_reading(text: str, kind: str, expected: object) -> None:
    assert readings(text, kind) == [(expected,)]
