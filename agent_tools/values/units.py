"""Units as they are said."""

from agent_tools.values.patterns import any_of, rx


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
            "inr": "rupee|rupees|rs",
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
        "workday": "business day|business days|working day|working days|workday|workdays",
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
    "workday": 86400,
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
            "cent": "cent|cents|¢",
            "penny": "penny|pence",
            "pound": "pound|pounds",
            "f": "f|°f|° f|fahrenheit|degrees f|degrees fahrenheit",
            "c": "c|°c|° c|celsius|centigrade|degrees c|degrees celsius|degrees centigrade",
            "deg": "°|deg|degree|degrees",
            "kg": "kg|kgs|kilo|kilos|kilogram|kilograms",
            "g": "g|gram|grams",
            "mg": "mg|milligram|milligrams",
            "lb": "lb|lbs",
            "st": "stone|stones",
            "floz": "fl oz|fluid ounce|fluid ounces",
            "pint": "pint|pints",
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
            "cl": "cl|centiliter|centiliters|centilitre|centilitres",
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
HUNDREDTHS = {"cent": "usd", "penny": "gbp"}
DEGREES = ("deg", "f", "c")
_IN_UNIT = rf"\bin ({any_of(name for name in UNITS if len(name) > 1)})\b"


def unit_named(name: str, description: str) -> str:
    """The unit of a parameter, from the last word of its name or from "in cents" in its description. May be empty."""
    stated = rx(_IN_UNIT).search(description.lower())
    unit = UNITS.get(name.rpartition(" ")[2]) or (UNITS[stated[1]] if stated else "")
    return "cent" if rx(r"(?i)(?:smallest|minor) (?:currency )?unit").search(description) else unit
