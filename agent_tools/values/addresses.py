"""Street addresses in the American and British style."""

from collections.abc import Iterator

from agent_tools.values.mention import Mention
from agent_tools.values.patterns import any_of, rx, vocabulary
from agent_tools.values.plain import Plain

_SHORT = {
    "street": "st",
    "avenue": "ave",
    "road": "rd",
    "boulevard": "blvd",
    "drive": "dr",
    "lane": "ln",
    "court": "ct",
    "place": "pl",
    "square": "sq",
    "terrace": "ter",
    "parkway": "pkwy",
    "highway": "hwy",
    "circle": "cir",
    "plaza": "plz",
    "crescent": "cres",
    "expressway": "expy",
}
_STREETS = {*_SHORT, *_SHORT.values()} | vocabulary("way loop trail alley close row gardens mews walk broadway real")
_NORMAL = _SHORT | {"north": "n", "south": "s", "east": "e", "west": "w", "northwest": "nw", "northeast": "ne"}
_NORMAL |= {"southwest": "sw", "southeast": "se"}
_NORMAL |= dict.fromkeys(("apartment", "apt", "suite", "ste", "unit", "flat"), "#")
_NOT_NAMES = vocabulary(
    "the a an to on in at of for and or by from with my your this that is min mins minute minutes hour hours hr mile "
    "miles mi km am pm day days star stars gb tb people more"
)
_NAME = r"[A-Z][A-Za-z'.-]{0,20}"
_CITY = rf"{_NAME}(?: {_NAME}){{0,2}}"
_GAP = r"(?:, ?|,?\n| )"
_PLACE = (
    r"(?:\.? (?:[NS][EW]|[NSEW]|(?:North|South)(?:east|west)?|East|West)\b(?! [A-Z][a-z]))?"
    r"(?:\.?,? (?:(?i:apt|apartment|suite|ste|unit|floor|flat)\.? #?|# ?)(?:\d{1,5}[A-Za-z]?|[A-Z])\b)?"
    rf"(?:\.?{_GAP}{_CITY},? (?:[A-Z]{{2}},? \d{{5}}(?:-\d{{4}})?|[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}|\d{{5}})\b"
    rf"|\.?, {_CITY},? [A-Z]{{2}}\b|\.?(?:, [A-Z][a-z]{{2,20}}(?: [A-Z][a-z]{{1,20}}){{0,2}}){{1,2}}(?=[.\n\t\"]|$))?"
)
_STREET = (
    r"\d(?<![\w.,:$/-].)\d{0,5}(?:[A-Za-z]|-\d{1,5})? "
    r"(?P<name>(?:(?:[A-Za-z][A-Za-z'.-]{0,20}|\d{1,3}(?:st|nd|rd|th)) ){0,4}?)"
    rf"(?P<kind>(?i:{any_of(_STREETS)}))\b(?:(?<=[Ss][Tt])\.? {_NAME} (?:Street|Road|Avenue|Place))?{_PLACE}"
)
_BOX = rf"P(?<!\w.)\.? ?O\.? (?i:box) \d{{1,6}}\b{_PLACE}"
_PLAIN_STREETS = vocabulary("street st avenue ave road rd boulevard blvd lane ln")


def find_addresses(text: str, folded: str) -> Iterator[Mention]:
    """A house number and street, with any unit, town and postcode. Read in lower case, abbreviated."""
    for found in rx(_STREET).finditer(text):
        name, kind, (start, end) = found["name"], found["kind"], found.span()
        if not _NOT_NAMES.isdisjoint(name.lower().split()[:1] + name.split()) or not (name or kind == "Broadway"):
            continue
        is_destination = folded.endswith((" to ", " at "), 0, start) and text[end : end + 1] in ".,!?"
        if kind[0].isupper() or kind in _PLAIN_STREETS or (is_destination and kind in _SHORT):
            yield Mention("address", *found.span(), found[0], (_normal(found[0]),))
    for found in rx(_BOX).finditer(text):
        yield Mention("address", *found.span(), found[0], (_normal(found[0]),))


def _normal(address: str) -> str:
    words = rx(r"\w+|#").findall(Plain(address.replace(".", "")).text)
    return " ".join(_NORMAL.get(word, word) for word in words).replace("# #", "#")
