"""Units as they are said, and what a value comes to in another unit."""

from agent_tools.values.mention import Mention


def _by_name(units: dict[str, str]) -> dict[str, str]:
    return {name: unit for unit, names in units.items() for name in names.split("|")}


CURRENCY_SIGNS = {"$": "usd", "€": "eur", "£": "gbp", "¥": "jpy", "₹": "inr", "₩": "krw"}
CURRENCY_CODES = ("usd", "eur", "gbp", "jpy", "inr", "krw", "cad", "aud", "nzd", "chf", "cny", "mxn", "sek", "brl")
CURRENCIES = {
    **CURRENCY_SIGNS,
    **{code: code for code in CURRENCY_CODES},
    **_by_name(
        {
            "usd": "dollar|dollars|us dollars|buck|bucks|us$",
            "cad": "canadian dollars|c$|ca$",
            "aud": "australian dollars|a$|au$",
            "brl": "r$",
            "eur": "euro|euros",
            "gbp": "quid|pounds sterling",
            "jpy": "yen",
            "inr": "rupee|rupees",
            "cny": "yuan",
            "chf": "francs",
            "mxn": "pesos",
        }
    ),
}
TIME_UNITS = _by_name(
    {
        "s": "s|sec|secs|second|seconds",
        "min": "min|mins|minute|minutes",
        "h": "h|hr|hrs|hour|hours",
        "day": "d|day|days",
        "night": "night|nights",
        "week": "wk|wks|week|weeks",
        "fortnight": "fortnight|fortnights",
        "month": "mo|mos|month|months",
        "year": "yr|yrs|year|years",
    }
)
SECONDS = {
    "s": 1,
    "min": 60,
    "h": 3600,
    "day": 86400,
    "night": 86400,
    "week": 7 * 86400,
    "fortnight": 14 * 86400,
    "month": 30 * 86400,
    "year": 365 * 86400,
}
UNITS = {
    **CURRENCIES,
    **TIME_UNITS,
    **_by_name(
        {
            "%": "%|percent|per cent|pct",
            "cent": "cent|cents|¢|pence",
            "pound": "pound|pounds",
            "f": "f|°f|° f|fahrenheit|degrees f|degrees fahrenheit",
            "c": "c|°c|° c|celsius|centigrade|degrees c|degrees celsius|degrees centigrade",
            "deg": "°|deg|degree|degrees",
            "kg": "kg|kgs|kilo|kilos|kilogram|kilograms",
            "g": "g|gram|grams",
            "mg": "mg|milligram|milligrams",
            "lb": "lb|lbs",
            "oz": "oz|ounce|ounces",
            "km": "km|kms|kilometer|kilometers|kilometre|kilometres",
            "m": "m|meter|meters|metre|metres",
            "cm": "cm|centimeter|centimeters|centimetre|centimetres",
            "mm": "mm|millimeter|millimeters|millimetre|millimetres",
            "mi": "mi|mile|miles",
            "ft": "ft|foot|feet",
            "in": "inch|inches",
            "l": "l|liter|liters|litre|litres",
            "ml": "ml|milliliter|milliliters|millilitre|millilitres",
            "gal": "gal|gallon|gallons",
            "tb": "tb|terabyte|terabytes",
            "gb": "gb|gig|gigs|gigabyte|gigabytes",
            "mb": "mb|megabyte|megabytes",
            "kb": "kb|kilobyte|kilobytes",
            "mph": "mph",
            "kph": "kph|km/h",
        }
    ),
}
MONEY_UNITS = frozenset(CURRENCIES.values()) | {"pound"}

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


def conversions(m: Mention) -> set[float]:
    """The numbers that a mention could be as an argument, in its own unit or another."""
    found: set[float] = set()
    for reading in m.readings:
        if m.kind == "duration":
            found |= _in_time_units(reading.total_seconds())
            if m.unit in ("month", "year"):
                found |= _in_other_units(reading.total_seconds() / SECONDS[m.unit], m.unit)
        elif m.kind == "time" and not reading.minute:
            found |= {float(reading.hour), float(reading.hour % 12 or 12)}
        elif m.kind in ("number", "money"):
            found |= _in_other_units(reading, m.unit or ("usd" if m.kind == "money" else ""))
    return found


def _in_time_units(seconds: float) -> set[float]:
    """Only amounts that someone would write: 90 minutes is 1.5 hours, but not 0.0089 weeks."""
    amounts = (seconds / SECONDS[unit] for unit in ("s", "min", "h", "day", "week"))
    return {seconds} | {round(amount, 2) for amount in amounts if amount >= 0.1}


def _in_other_units(value: float, unit: str) -> set[float]:
    found = {value}
    if unit in ("%", "cent"):
        found.add(round(value / 100, 9))
    if unit in MONEY_UNITS:
        found.add(round(value * 100, 6))
    if unit in SECONDS:
        found |= _in_time_units(value * SECONDS[unit])
    if unit in ("f", "deg"):
        found |= _roundings((value - 32) / 1.8)
    if unit in ("c", "deg"):
        found |= _roundings(value * 1.8 + 32)
    for scale in _SCALES:
        if unit in scale:
            for size in scale.values():
                found |= _roundings(value * scale[unit] / size)
    return found


def _roundings(value: float) -> set[float]:
    """The value, and each rounding of it that stays within three percent."""
    rounded = (float(round(value, digits)) for digits in (0, 1, 2, 3, 9))
    return {near for near in rounded if abs(near - value) <= 0.03 * abs(value)}
