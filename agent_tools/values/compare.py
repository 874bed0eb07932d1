"""Whether two mentions name the same value."""

from math import isclose

from agent_tools.values.contacts import local_forms
from agent_tools.values.mention import Mention

_AMOUNTS = ("number", "money")
_DIGIT_STRINGS = ("phone", "account")


def same_value(a: Mention, b: Mention) -> bool:
    """Whether any reading is shared. Units are not compared, and a phone's country code may be left out."""
    if a.kind in _AMOUNTS and b.kind in _AMOUNTS:
        return any(isclose(x, y, rel_tol=0, abs_tol=1e-9) for x in a.readings for y in b.readings)
    if a.kind == b.kind == "phone":
        return any(x == y or x in local_forms(y) or y in local_forms(x) for x in a.readings for y in b.readings)
    if a.kind == b.kind or (a.kind in _DIGIT_STRINGS and b.kind in _DIGIT_STRINGS):
        return any(reading in b.readings for reading in a.readings)
    return False
