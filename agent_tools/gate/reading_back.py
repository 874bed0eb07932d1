"""A call in words that a user can read, or hear."""

import json
import re
from datetime import datetime
from decimal import Decimal
from typing import Any

from agent_tools.context import Call
from agent_tools.gate.verdict import Path
from agent_tools.text import one_line, spaced

PICKED = "the one you pick"
_LONGEST_VALUE = 400
_IDENTIFIER = re.compile(r"(?:^| )(id|uuid|key|ref|code|sku|number)(s?)$")
_TIMESTAMP = re.compile(
    r"(?<![\w./-])(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::00|(:\d\d))?(Z|[+-]\d\d:\d\d)?)?(?![\w.:/-])"
)
# A tool whose name opens with no such word, as "lights off" and "calendar create" do, is "run".
_VERBS = frozenset(
    """accept activate add adjust answer apply approve archive arm assign ban block book borrow bring buy call
    cancel change charge check choose clear click close confirm connect convert copy create deactivate decline
    decrease delete deploy dial dim disable disarm disconnect dismiss dispense donate download drop edit email
    empty enable end enroll erase escalate exchange execute export extend feed fetch fill find follow forward
    freeze get give grant heat hide hold import increase insert install invite issue join kill launch leave list
    lock log look make mark merge message migrate modify move mute navigate notify open order pair pause pay
    pick pin place play post press print promote publish purchase push put raise read reassign reboot record
    redeem redirect refill refund regenerate register reject release remind remove rename renew rent reopen
    reorder replace reply report request rerun reschedule resend reserve reset resolve respond restart restore
    resume retry return revert revoke roll rollback rotate run save scale schedule search select sell send set
    share ship show shut sign skip snooze start stop submit subscribe suspend switch sync take tap terminate
    text toggle transfer translate trash turn type unblock unfollow uninstall unlock unmute unsubscribe update
    upgrade upload verify void waive wake water wipe withdraw write""".split()
)


def _date_in_words(found: re.Match[str]) -> str:
    day, clock, seconds, zone = found.groups("")
    try:
        date = datetime.fromisoformat(day)
    except ValueError:
        return found[0]
    time = f" at {clock}{seconds}" if clock else ""
    return f"{date:%A} {date.day} {date:%B %Y}{time}" + (f" UTC{zone.removeprefix('Z')}" if zone else "")


def with_dates_in_words(text: str) -> str:
    """`Tuesday 5 January 2027 at 09:00` for each `2027-01-05T09:00:00`."""
    return _TIMESTAMP.sub(_date_in_words, text)


def _single(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if isinstance(value, str) and _TIMESTAMP.fullmatch(value):
        return with_dates_in_words(value)
    shown = one_line(json.dumps(value, ensure_ascii=False, default=str))
    if len(shown) > _LONGEST_VALUE:
        return f'{shown[:_LONGEST_VALUE]}…" (and {len(shown) - _LONGEST_VALUE:,} more characters)'
    return shown


def _value(value: Any, path: Path, names: dict[Path, str], tag: str = "") -> str:
    """`tag` is what to call a value that stands beside its record's name, such as "id"."""
    if (name := names.get(path)) is PICKED:
        return PICKED
    if isinstance(value, list) and value:
        items = [_value(item, (*path, n), names, tag) for n, item in enumerate(value)]
        return (" and " if any((*path, n) in names for n in range(len(value))) else ", ").join(items)
    if isinstance(value, dict) and value:
        return f"({', '.join(_field(inner, (*path, key), names) for key, inner in value.items())})"
    if not name or name == value:
        return _single(value)
    if name.startswith(f"{value} (") or name.endswith(f"({value})"):
        return name
    return f"{with_dates_in_words(name)}, {tag}{_single(value)}"


def _field(value: Any, path: Path, names: dict[Path, str]) -> str:
    """A parameter and its value: `file Budget.pdf, id "f1"`, `not permanent`, `amount 24.50 (2450 cents)`."""
    label, tag = one_line(spaced(str(path[-1]))), ""
    if isinstance(value, bool):
        return f"{'' if value else 'not '}{label.removeprefix('is ')}"
    if isinstance(value, int) and label.endswith(" cents") and path not in names:
        return f"{label.removesuffix(' cents').removesuffix(' in')} {Decimal(value).scaleb(-2)} ({value} cents)"
    if isinstance(value, str) and label in ("body", "message", "text"):
        value = re.sub(r"(?:\r?\n)+", " ", value)
    is_named = any(names.get(at) not in (None, value) for at in (path, (*path, 0)))
    if is_named and (found := _IDENTIFIER.search(label)):
        label, tag = label[: found.start()] and label[: found.start()] + found[2], f"{found[1]} "
    return f"{label} {_value(value, path, names, tag)}".lstrip()


def _action(tool: str) -> str:
    """`unlock door (smart home)` for `smart_home.unlockDoor`."""
    *spaces, last = [one_line(spaced(part)) for part in re.split(r"\.|__", tool) if part] or [""]
    if last.partition(" ")[0] not in _VERBS:
        return " ".join(["run", *spaces, last])
    return f"{last} ({' '.join(spaces)})" if spaces else last


def describe(call: Call, names: dict[Path, str] | None = None) -> str:
    """`send message: to Sam Okafor, "202-555-0114"; body "Running late"`. `names` label the values at those paths."""
    shown = [_field(value, (name,), names or {}) for name, value in call.arguments.items()]
    return ": ".join(filter(None, [_action(call.name), "; ".join(shown)]))


def confirmation(call: Call, names: dict[Path, str] | None = None) -> str:
    return f"Go ahead and {describe(call, names)}? (yes or no)"
