from datetime import date, datetime, time
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from agent_tools.values import (
    as_written,
    computed,
    conversions,
    detect,
    find_quantities,
    parse_value,
    same_value,
    shifted,
    stated_now,
    substitute,
)

NOW = datetime(2026, 3, 4, 9, 15)
PIECES = (
    "0|1|7|12|24|30|59|2026|0001-01-01|9999-12-31|99999999999|1.5|1,275|3/4|6:30|3rd|one|twenty|second|hundred|million|"
    "a|and|half|quarter|point|oh|dozen|k|past|to|at|in|for|from|ago|of|the|next|last|end|am|pm|noon|tonight|march|fri|"
    "week|month|years|hours|min|h|$|€|%|minus|plus|split|ways|each|round|up|by|me|friends|today is|back|T|Z|PT|M|"
    "555-0114|+1|@|example.com|http://|(|)|Main St|İ|٣|²|½|'|foot|thirds|easter|after|before|day|business days|dot|o"
)
pieces = st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from([" ", " ", " ", "", "-", ", ", ".", ":", "\n"]))
texts = st.one_of(st.text(max_size=30), st.lists(pieces.map("".join), max_size=8).map("".join))
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@quick
@given(texts, texts, st.datetimes())
def test_nothing_raises_and_spans_are_valid(text: str, old: str, now: datetime) -> None:
    said, entities = find_quantities(text, now), detect(text)
    for m in [*said, *entities, *parse_value(text, now), *shifted(text, said, parse_value(old, now))]:
        assert 0 <= m.start < m.end <= len(text)
        assert text[m.start : m.end] == m.text
        assert same_value(m, m) or (m.kind == "date" and m in entities)
        conversions(m)
        substitute(old, m)
    assert all(a.start <= b.start for a, b in pairwise(said))
    assert all(a.end <= b.start for a, b in pairwise(entities))
    computed(text, said, [0, 12.5])
    stated_now(text)
    as_written(text.lower())


@quick
@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)), st.sampled_from(["%Y-%m-%d", "%B %d, %Y", "%a %d %b %Y"]))
def test_dates_round_trip(day: date, layout: str) -> None:
    (m,) = find_quantities(f"on {day:{layout}}, please", NOW)
    assert m.readings == (day,)
    assert substitute(f"{NOW:{layout}}", m) == f"{day:{layout}}"


@quick
@given(st.builds(time, st.integers(0, 23), st.integers(0, 59)), st.sampled_from(["%H:%M", "%I:%M %p", "%H:%M:%S"]))
def test_times_round_trip(clock: time, layout: str) -> None:
    (m,) = parse_value(f"{clock:{layout}}", NOW)
    assert m.readings == (clock,)
    assert substitute(f"{NOW:{layout}}", m) == f"{clock:{layout}}"


@quick
@given(st.integers(0, 10**11))
def test_money_round_trips(cents: int) -> None:
    price = f"${cents / 100:,.2f}"
    (m,) = find_quantities(f"send {price}.", NOW)
    assert same_value(m, detect(price)[0])
    assert conversions(m, "cent") == {cents}
    assert substitute("$1,000.00", m) == price
