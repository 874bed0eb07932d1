"""refgate: works out what "that one" means, and gates an agent's risky calls."""

from agent_tools.context import Call, Entity, Message, ScreenText, Tool
from agent_tools.errors import InputError
from agent_tools.gate.gate import Gate
from agent_tools.gate.rules import Rule
from agent_tools.gate.verdict import Option, Verdict
from agent_tools.resolve.api import aresolve_reference, resolve_reference
from agent_tools.resolve.result import Resolution, Resolver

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
    "ScreenText",
    "Tool",
    "Verdict",
    "aresolve_reference",
    "resolve_reference",
]
