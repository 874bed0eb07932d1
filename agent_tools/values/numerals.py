"""Numbers written in digits, with either decimal mark."""

from agent_tools.values.patterns import rx

# Thousands may be parted by apostrophes, or by spaces where "2 100" cannot be a count and a size.
_GROUPED = (
    r"[1-9]\d{0,2}(?:(?:'\d{3}){1,4}|(?: \d{3}){0,3}(?: 000| \d{3}(?=(?:,\d\d)? ?(?:€|eur|dollars|kr\b))))"
    r"(?:[.,]\d\d)?(?!\d)"
)
AND_FRACTION = r"(?: and (?P<extra>a half|a quarter|3 quarters)\b)?"
FRACTIONS = {"a half": 0.5, "a quarter": 0.25, "3 quarters": 0.75}
NUMERAL = "(?:" + _GROUPED + r"|\d{1,15}(?:[.,]\d{1,15}){0,5}|\.\d{1,15})"


def read_numeral(digits: str) -> tuple[float, ...]:
    """Readings of "1,275", "19,99", "1.234,50" and the like; none for a version or a list such as "1,2,3"."""
    digits = digits.replace("'", "").replace(" ", "")
    if digits.replace(".", "", 1).isdecimal():
        return (float(digits),)
    if rx(r"[1-9]\d{0,2}(?:,\d\d){0,4}(?:,\d{3})+(?:\.\d+)?").fullmatch(digits):
        return (float(digits.replace(",", "")),)
    if rx(r"\d+,\d+|\d{1,3}(?:\.\d{3})+(?:,\d+)?").fullmatch(digits):
        return (float(digits.replace(".", "").replace(",", ".")),)
    return ()


def read_amount(digits: str, unit: str) -> tuple[float, ...]:
    """As `read_numeral`, knowing that "1.275" in euros is more often a thousand than one."""
    if unit == "eur" and rx(r"[1-9]\d{0,2}\.\d{3}").fullmatch(digits):
        return float(digits.replace(".", "")), float(digits)
    return read_numeral(digits)


def write_numeral(value: float) -> str:
    """Plain digits: no exponent and no trailing zeros."""
    places = max(1, min(9, 15 - len(f"{value:.0f}")))
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


def ordinal_suffix(number: int) -> str:
    """The "st" of "21st"."""
    return "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
