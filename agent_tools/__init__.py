"""refgate: works out what "that one" means, and gates an agent's risky calls."""

from agent_tools.context import Call, Entity, Message, ScreenText, Tool
from agent_tools.errors import InputError
from agent_tools.gate.gate import Gate
from agent_tools.gate.rules import Rule
from agent_tools.gate.verdict import Option, Verdict
from agent_tools.resolve.api import aresolve_reference, resolve_reference
from agent_tools.resolve.result import Resolution, Resolver
from agent_tools.screen import Screen, aread_screen, read_screen

__all__ = [
    "Call",
    "Entity",
    "Gate",
    "InputError",
    "Message",
    "Option",
    "Resolution",
    "Resolver",
    "Rule",
    "Screen",
    "ScreenText",
    "Tool",
    "Verdict",
    "aread_screen",
    "aresolve_reference",
    "read_screen",
    "resolve_reference",
]
