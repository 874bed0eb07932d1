"""P(W|y), offline: the tool's schema and the developer's rules."""

import inspect
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from agent_tools.context import Call, Tool
from agent_tools.errors import InputError, cause_of
from agent_tools.text import one_line

NO_LLM = "it is in English, and the gate has no llm="


def tool_names(names: Iterable[str] | str, setting: str) -> tuple[str, ...]:
    """One name or several. A tool in place of its name is an error, since it would match no call."""
    given = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)
    for name in given:
        if not isinstance(name, str):
            raise InputError(f"{setting}: expected a tool's name as a string, not a {type(name).__name__}")
    return given


@dataclass(frozen=True)
class Rule:
    """A limit on calls: English text, or a function of the `Call` that returns True if it may run.

    A function refuses by returning False, or a string that says why. `tools` names the tools covered; the default is
    all. With `user_may_vouch`, a call that breaks the rule, or that nothing could check, is asked about, not refused.
    """

    check: str | Callable[[Call], bool | str]
    tools: Collection[str] | None = None
    user_may_vouch: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        if not (self.check.strip() if isinstance(self.check, str) else callable(self.check)):
            raise InputError(f"rules: expected English text, a function or a Rule, not {self.check!r}")
        if inspect.iscoroutinefunction(self.check):
            raise InputError(f"rules: {getattr(self.check, '__name__', 'a rule')} is async; write it with a plain def")
        if self.tools is not None:
            object.__setattr__(self, "tools", tool_names(self.tools, "Rule(tools=)"))
        if not self.name:
            name = self.check if isinstance(self.check, str) else getattr(self.check, "__name__", "rule")
            object.__setattr__(self, "name", one_line(name, 120))

    @property
    def in_english(self) -> bool:
        return isinstance(self.check, str)

    def covers(self, call: Call) -> bool:
        return self.tools is None or call.name in self.tools


RuleLike = Rule | str | Callable[[Call], bool | str]


def as_rules(rules: Iterable[RuleLike] | RuleLike | None) -> list[Rule]:
    if isinstance(rules, Mapping):
        raise InputError("rules: expected a list. To bind a rule to a tool, write Rule(check, tools=[name])")
    given = [rules] if isinstance(rules, str) or not isinstance(rules, Iterable | None) else rules or []
    return [rule if isinstance(rule, Rule) else Rule(rule) for rule in given]


@dataclass(slots=True)
class World:
    """What stands against one call. `vetoes` and `unchecked` refuse it; the user may vouch for `doubts`."""

    probability: float = 1.0
    vetoes: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def broken(self, why: str, rule: Rule | None = None) -> None:
        if rule and rule.user_may_vouch:
            self.doubts.append(why)
        else:
            self.vetoes.append(why)
            self.probability = 0.0

    def unknown(self, rule: Rule, cause: str) -> None:
        why = f'The rule "{rule.name}" could not be checked: {cause}.'
        (self.doubts if rule.user_may_vouch else self.unchecked).append(why)

    def without_llm(self, rules: Iterable[Rule]) -> None:
        """Note that nothing can check those of `rules` that are in English."""
        for rule in rules:
            if rule.in_english:
                self.unknown(rule, NO_LLM)

    @property
    def refusal(self) -> str:
        return " ".join(self.vetoes or self.unchecked)


@lru_cache(maxsize=512)
def _validator(schema: str) -> Any:
    from jsonschema.validators import Draft202012Validator, validator_for
    from referencing import Registry

    parsed = json.loads(schema)
    # An empty registry, so that a remote $ref is never fetched.
    return validator_for(parsed, Draft202012Validator)(parsed, registry=Registry())


def _schema_fault(call: Call, tool: Tool) -> str | None:
    try:
        error = next(_validator(json.dumps(tool.parameters, default=str)).iter_errors(call.arguments), None)
    except Exception as fault:
        return f"The schema of {call.name} could not be applied: {one_line(str(fault), 200)}"
    where = ".".join(map(str, error.path)) + ": " if error and error.path else ""
    return error and f"The call does not fit the schema of {call.name}: {where}{one_line(error.message, 200)}."


def exact_checks(call: Call, tools: Sequence[Tool] | None, rules: Sequence[Rule]) -> World:
    """Apply the schema and the rules written in Python. `tools` is None where they are not known."""
    world = World()
    tool = next((tool for tool in tools or () if tool.name == call.name), None)
    if tools is not None and not tool:
        advice = "" if tools else " The list of tools is empty; leave it out if they are not known."
        world.broken(f"There is no tool named {one_line(call.name, 80)}.{advice}")
    elif tool and tool.parameters and (fault := _schema_fault(call, tool)):
        world.broken(fault)
    for rule in rules:
        if isinstance(rule.check, str) or not rule.covers(call):
            continue
        try:
            result: object = rule.check(call.model_copy(deep=True))
        except Exception as error:
            world.unknown(rule, f"it raised {cause_of(error)}")
            continue
        if isinstance(result, str):
            world.broken(f'The call breaks the rule "{rule.name}": {result}', rule)
        elif type(result).__name__ not in ("bool", "bool_"):
            world.unknown(rule, f"it returned {type(result).__name__}, not True, False or a reason")
        elif not result:
            world.broken(f'The call breaks the rule "{rule.name}".', rule)
    return world
