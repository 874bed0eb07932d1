"""Days known by a name: "Christmas Eve", "Thanksgiving", "Good Friday"."""

from datetime import date, timedelta

from agent_tools.values.days import nth_weekday
from agent_tools.values.patterns import any_of

_FIXED = {
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new years eve": (12, 31),
    "new years": (1, 1),
    "juneteenth": (6, 19),
    "independence day": (7, 4),
    "veterans day": (11, 11),
    "halloween": (10, 31),
    "valentines": (2, 14),
    "patricks day": (3, 17),
}
# Month, weekday and which of them, as in the United States.
_BY_WEEKDAY = {"memorial day": (5, 0, -1), "labor day": (9, 0, 1), "thanksgiving": (11, 3, 4)}
_FROM_EASTER = {"ash wednesday": -46, "palm sunday": -7, "good friday": -2, "easter": 0, "easter monday": 1}
_NAMES = [*_FIXED, *_BY_WEEKDAY, *_FROM_EASTER, "easter sunday", "black friday"]

HOLIDAY = r"\b(?:st\.? )?(" + any_of(_NAMES).replace("s", "'?s") + r")(?: day)?\b"
HOLIDAY_WORDS = frozenset(word for name in _NAMES for word in (name.split()[0], name.split()[0].rstrip("s")))


def holiday(name: str, year: int) -> list[date]:
    """The day that a match of `HOLIDAY` names in `year`, if the calendar has that year."""
    name = name.replace("'", "")
    if not date.min.year <= year <= date.max.year:
        return []
    if name in _FIXED:
        return [date(year, *_FIXED[name])]
    if name in _BY_WEEKDAY:
        return nth_weekday(year, *_BY_WEEKDAY[name])
    if name == "black friday":
        return [day + timedelta(1) for day in holiday("thanksgiving", year)]
    return [_easter(year) + timedelta(_FROM_EASTER.get(name, 0))]


def _easter(year: int) -> date:
    """The Gregorian computus: the Sunday after the full moon that falls `moon` days after 21 March."""
    century, cycle = year // 100, year % 19
    moon = (century - century // 4 - (8 * century + 13) // 25 + 19 * cycle + 15) % 30
    full = date(year, 3, 21) + timedelta(moon - (moon == 29 or (moon == 28 and cycle > 10)))
    return full + timedelta(7 - full.isoweekday() % 7)
