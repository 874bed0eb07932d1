"""Numbers, dates, times and durations in what a person said."""

from collections.abc import Iterator
from datetime import datetime

from agent_tools.values.amounts import find_numbers
from agent_tools.values.dates import find_calendar_dates, find_whole_months
from agent_tools.values.days import MONTHS, WEEKDAYS
from agent_tools.values.detectors import find_identifiers
from agent_tools.values.durations import find_durations
from agent_tools.values.measures import with_wholes
from agent_tools.values.mention import Mention
from agent_tools.values.offsets import with_offsets
from agent_tools.values.patterns import fold, rx, vocabulary
from agent_tools.values.plain import Plain
from agent_tools.values.ranges import with_ordered_ends
from agent_tools.values.relative import find_relative_dates
from agent_tools.values.times import find_times
from agent_tools.values.units import CURRENCY_CODES, UNITS

_CHUNK = r"(?<![\w.-])[a-z_.-]*+\d[\w.-]*"
_MORNING = r"(?:(?<=\d:)|(?<=\bat ))\d\d?a\b"  # Elsewhere "7a" is a seat.
_FILE_NAME = (
    r".*\.(?:pdf|docx?|xlsx?|pptx?|txt|csv|tsv|md|rtf|od[tsp]|jsonl?|xml|ya?ml|html?|log|bak|tmp|sql|db|zip|gz|tar|"
    r"png|jpe?g|gif|svg|heic|webp|mp[34]|m4a|mov|wav|mkv|avi|py|js|ts|sh|exe|dmg|iso|ics|eml|key|pages|numbers)\.?$"
)
_PREFIXES = frozenset({*MONTHS, *WEEKDAYS, *CURRENCY_CODES}) | vocabulary(
    "x at am pm noon midnight top under over rs kr qty"
)
_SUFFIXES = frozenset({*MONTHS, *UNITS}) | vocabulary(
    "st nd rd th am pm a p ish k bn x t z o to px ms w kw kwh hz moro nite pc pcs pk ct ppl pax kr zl"
)


def find_quantities(text: str, now: datetime) -> list[Mention]:
    """The numbers, dates, times and durations in `text`, in text order. One span may be of several kinds."""
    plain = Plain(text, _opaque_spans(text))
    has_digits = bool(rx(r"\d").search(plain.text))
    today = now.date()
    found = list(find_calendar_dates(plain, today)) if has_digits else []
    found += find_relative_dates(plain, today)
    found = list(with_ordered_ends(text, found))
    found += find_whole_months(plain, today)
    found += find_times(plain)
    spans = find_durations(plain)
    durations = [plain.mention("duration", start, end, [delta], unit) for start, end, delta, unit in spans]
    found = with_offsets(plain, spans, found, now) + durations
    if has_digits:
        found += with_wholes(text, list(find_numbers(plain)), durations)
    return sorted(found, key=lambda mention: (mention.start, -mention.end))


def _opaque_spans(text: str) -> Iterator[tuple[int, int]]:
    """Phone numbers, links, ids and file names: the digits in them count nothing."""
    for mention in find_identifiers(text):
        yield mention.start, mention.end
    if rx(r"\d").search(text):
        for chunk in rx(_CHUNK).finditer(fold(text)):
            if _is_code(chunk[0]) and not rx(_MORNING).match(chunk.string, chunk.start()):
                yield chunk.span()


def _is_code(chunk: str) -> bool:
    if chunk.isdecimal():
        return len(chunk) > 15
    if (
        len(chunk) > 60
        or "_" in chunk
        or rx(_FILE_NAME).match(chunk)
        or rx(r"\d+[a-z]\d+[a-z]\d+[a-z]\d").search(chunk)
    ):
        return True
    if (prefix := rx(r"([a-z]+)-?\d").match(chunk)) and prefix[1] not in _PREFIXES:
        return True
    if rx(r"\da(?!\.m)\b|(?<!-\d)\dt\d|\dk\d").search(chunk):
        return True
    suffixes = rx(r"(?<=\d)[a-z]+").findall(chunk)
    return any(suffix not in _SUFFIXES and not (len(suffix) > 4 and chunk.endswith(suffix)) for suffix in suffixes)
