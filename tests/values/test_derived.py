from datetime import datetime

import pytest

from agent_tools.values import computed, conversions, find_quantities, parse_value, shifted, unit_named
from agent_tools.values.arithmetic import MAX_RESULTS

NOW = datetime(2026, 3, 4, 9, 15)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("an hour and a half", {5400, 90, 1.5}),
        ("two weeks", {2, 14}),
        ("a year", {1, 12, 365}),
        ("15%", {15, 0.15}),
        ("$19.99", {19.99}),
        ("72°F", {72, 22, 22.2}),
        ("20 celsius", {68}),
        ("2 kg", {2000, 4.4}),
        ("5 miles", {8, 8.05}),
        ("1.5 l", {1500}),
        ("2 GB", {2000, 2048}),
        ("7pm", {7, 19}),
    ],
)
def test_conversions(text: str, expected: set[float]) -> None:
    assert conversions(find_quantities(text, NOW)[0]) >= expected


@pytest.mark.parametrize(
    ("text", "name", "description", "right", "wrong"),
    [
        ("$50", "amount", "", 50, 5000),
        ("$50", "amount cents", "", 5000, 50),
        ("$50", "amount", "In the smallest currency unit", 5000, 50),
        ("$50", "min price", "", 50, 3000),
        ("2 hours", "minutes", "", 120, 2),
        ("2 hours", "duration", "Length in seconds", 7200, 120),
        ("12 stone", "weight lbs", "", 168, 12),
        ("six foot two", "height cm", "", 188, 183),
        ("1.75m", "height cm", "", 175, 1.75),
        ("two pints", "ml", "", 946, 2),
        ("2 min 30", "seconds", "", 150, 120),
    ],
)
def test_a_value_is_converted_to_the_unit_of_its_parameter(text, name, description, right, wrong) -> None:
    found = {value for m in find_quantities(text, NOW) for value in conversions(m, unit_named(name, description))}
    assert found & {right, wrong} == {right}


@pytest.mark.parametrize(
    ("text", "bases", "expected"),
    [
        ("send half", [84], {42}),
        ("raise it half a degree", [21], {21.5}),
        ("bump it by a degree", [68], {69}),
        ("all but 20", [90], {70}),
        ("up a degree and a half", [20], {21.5}),
        ("a third of it", [100], {33.33}),
        ("double it", [21], {42}),
        ("split it three ways", [90], {30}),
        ("split $84 between the four of us", [], {21}),
        ("plus a 20% tip", [50], {60, 10}),
        ("$80 plus a 25% tip, split four ways", [], {100, 25, 20, 5}),
        ("15% off", [200], {170, 30}),
        ("turn it up by two", [68], {70}),
        ("two degrees cooler", [68], {66}),
        ("another 5", [10], {15}),
        ("$20 each for 3 people", [], {60}),
        ("pay both", [12.5, 30], {42.5}),
        ("100 minus 15", [], {85}),
        ("round it up to the nearest 10", [42.1], {50}),
        ("me and two friends", [], {3}),
        ("for my wife and I", [], {2}),
        ("me, my wife and our two kids", [], {4}),
        ("2 adults and 3 kids", [], {5}),
        ("just me", [], {1}),
        ("send 40 to Sam at 5", [10, 20], set()),
        ("turn it up to 70", [68], set()),
        ("at half past six", [10], set()),
        ("a double room for an hour and a half", [10], set()),
        ("the third one", [90], set()),
        ("book dinner for my parents", [], set()),
    ],
)
def test_computed(text: str, bases: list[float], expected: set[float]) -> None:
    assert computed(text, find_quantities(text, NOW), bases) == expected


def test_computed_is_bounded() -> None:
    text = "half, plus 3, add a 20% tip, 10% off, split 7 ways, round up. " * 50
    assert len(computed(text, find_quantities(text, NOW), [1.37 * n for n in range(5000)])) <= MAX_RESULTS


@pytest.mark.parametrize(
    ("text", "base", "expected"),
    [
        ("push it back an hour", "15:00", {"16:00:00"}),
        ("move it back an hour", "15:00", {"16:00:00", "14:00:00"}),
        ("bring it forward half an hour", "15:00", {"14:30:00"}),
        ("15 minutes before", "2026-03-10T15:00", {"14:45:00"}),
        ("a day later", "2026-03-10T15:00", {"2026-03-11"}),
        ("the day before", "2026-03-10", {"2026-03-09"}),
        ("for three nights", "2026-03-10", {"2026-03-13"}),
        ("for three days", "2026-03-10", {"2026-03-13", "2026-03-12"}),
        ("for 90 minutes", "2026-03-10T23:00", {"00:30:00", "2026-03-11"}),
        ("at 2pm for 90 minutes", "", {"15:30:00"}),
        ("in 20 minutes", "15:00", set()),
        ("move it", "15:00", set()),
        ("the day before Halloween", "2026-10-30", set()),
    ],
)
def test_shifted(text: str, base: str, expected: set[str]) -> None:
    found = shifted(text, find_quantities(text, NOW), parse_value(base, NOW))
    assert {str(reading) for m in found for reading in m.readings} == expected
