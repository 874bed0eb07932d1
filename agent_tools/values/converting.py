"""What a value comes to in another unit."""

from agent_tools.values.mention import Mention
from agent_tools.values.units import HUNDREDTHS, MONEY_UNITS, SECONDS

_SCALES: tuple[dict[str, float], ...] = (
    {"kg": 1000, "g": 1, "mg": 0.001, "lb": 453.59237, "pound": 453.59237, "oz": 28.349523125},
    {"km": 1000, "m": 1, "mi": 1609.344},
    {"m": 1, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254},
    {"l": 1000, "ml": 1, "gal": 3785.411784},
    {"tb": 1e9, "gb": 1e6, "mb": 1e3, "kb": 1},
    {"tb": 2**30, "gb": 2**20, "mb": 2**10, "kb": 1},
    {"mph": 1.609344, "kph": 1},
    {"year": 12, "month": 1},
)
# Units that people say, and that an argument is not given in.
_SPOKEN_ONLY = {"st": (14, "lb"), "cl": (10, "ml"), "floz": (29.5735, "ml"), "pint": (473.176, "ml")}

_Amounts = list[tuple[str, float]]


def conversions(m: Mention, unit: str = "") -> set[float]:
    """The numbers that a mention could be as an argument: in `unit` if it converts to that, or else in any.

    Money is in cents only where `unit` says so, since 5000 for "$50" is otherwise a hundred times too much.
    """
    amounts: _Amounts = []
    for reading in m.readings:
        if m.kind == "duration" and (unit in SECONDS or not unit):
            amounts += _in_time_units(reading.total_seconds())
            if m.unit in ("month", "year"):
                amounts += _in_other_units(reading.total_seconds() / SECONDS[m.unit], m.unit)
        elif m.kind == "time" and not reading.minute:
            amounts += [("", float(reading.hour)), ("", float(reading.hour % 12 or 12))]
        elif m.kind in ("number", "money"):
            is_money = m.unit in MONEY_UNITS or not m.unit
            amounts += _in_other_units(reading, m.unit)
            if unit in HUNDREDTHS and is_money:
                amounts += [(unit, round(reading * 100, 3)), *([] if m.unit else [(unit, reading)])]
    return {value for name, value in amounts if unit and name == unit} or {value for _, value in amounts}


def _in_time_units(seconds: float) -> _Amounts:
    """Only amounts that someone would write: 90 minutes is 1.5 hours, but not 0.0089 weeks."""
    amounts = ((unit, seconds / SECONDS[unit]) for unit in ("min", "h", "day", "night", "week"))
    rounded = [(unit, round(amount, digits)) for unit, amount in amounts if amount >= 0.1 for digits in (2, 3, 9)]
    return [("s", seconds), *rounded]


def _in_other_units(value: float, unit: str) -> _Amounts:
    found = [(unit, value)]
    if unit == "%":
        found.append((unit, round(value / 100, 9)))
    if unit in SECONDS:
        found += _in_time_units(value * SECONDS[unit])
    if unit in ("f", "deg"):
        found += _roundings("c", (value - 32) / 1.8)
    if unit in ("c", "deg"):
        found += _roundings("f", value * 1.8 + 32)
    if unit == "deg":
        found += [("c", value), ("f", value)]
    if unit in _SPOKEN_ONLY:
        size, usual = _SPOKEN_ONLY[unit]
        found += _roundings(usual, value * size) + _in_other_units(value * size, usual)
    for scale in _SCALES:
        for other, size in scale.items() if unit in scale else ():
            found += _roundings(other, value * scale[unit] / size) if size != scale[unit] else [(other, value)]
    return found


def _roundings(unit: str, value: float) -> _Amounts:
    """The value, and each rounding of it that stays within three percent."""
    rounded = (float(round(value, digits)) for digits in (0, 1, 2, 3, 9))
    return [(unit, near) for near in rounded if abs(near - value) <= 0.03 * abs(value)]
