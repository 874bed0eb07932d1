"""Values in text, as people speak and type them: finding, comparing and rewriting them."""

from agent_tools.values.arguments import parse_value
from agent_tools.values.arithmetic import computed
from agent_tools.values.clock import stated_now
from agent_tools.values.compare import same_value
from agent_tools.values.converting import conversions
from agent_tools.values.detectors import CONTACT_TYPES, detect
from agent_tools.values.dictation import as_written
from agent_tools.values.mention import Mention
from agent_tools.values.quantities import find_quantities
from agent_tools.values.rewrite import substitute
from agent_tools.values.shifts import shifted
from agent_tools.values.units import unit_named

__all__ = [
    "CONTACT_TYPES",
    "Mention",
    "as_written",
    "computed",
    "conversions",
    "detect",
    "find_quantities",
    "parse_value",
    "same_value",
    "shifted",
    "stated_now",
    "substitute",
    "unit_named",
]
