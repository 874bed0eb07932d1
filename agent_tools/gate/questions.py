"""The question that a verdict asks: the real choice, what will run, and a way to say no."""

import json
from typing import Any

from agent_tools.context import Call
from agent_tools.gate.arguments import value_at
from agent_tools.gate.verdict import Option, Path, Pending
from agent_tools.resolve.questions import which
from agent_tools.text import listed, one_line, spaced

_LONGEST_VALUE = 400
_NO_NOUN = {"to", "from", "id", "path", "name", "target", "key", "uuid"}


def _value(value: Any, path: Path, names: dict[Path, str]) -> str:
    if isinstance(value, list) and value:
        return ", ".join(_value(item, (*path, n), names) for n, item in enumerate(value))
    if isinstance(value, dict) and value:
        return f"({', '.join(f'{one_line(spaced(str(k)))} {_value(v, (*path, k), names)}' for k, v in value.items())})"
    shown = one_line(json.dumps(value, ensure_ascii=False, default=str))
    if len(shown) > _LONGEST_VALUE:
        shown = f'{shown[:_LONGEST_VALUE]}…" (and {len(shown) - _LONGEST_VALUE:,} more characters)'
    name = names.get(path)
    if not name or name == value:
        return shown
    return name if name.startswith(f"{value} (") or name.endswith(f"({value})") else f"{name}, {shown}"


def describe(call: Call, names: dict[Path, str] | None = None) -> str:
    """`send message: to Sam Okafor, "202-555-0114"; body "Running late"`."""
    shown = [
        f"{one_line(spaced(name))} {_value(value, (name,), names or {})}" for name, value in call.arguments.items()
    ]
    return ": ".join(filter(None, [one_line(spaced(call.name)), "; ".join(shown)]))


def proposed_as_option(options: list[Option], pending: Pending, path: Path | None) -> Option:
    """The proposed call, named by what it has where its rivals at `path` differ."""
    proposed = options[0]
    if path is None or proposed.call is None:
        return proposed.model_copy(update={"label": describe(proposed.call) if proposed.call else proposed.label})
    plain = (one_line(str(value_at(proposed.call, path)), 60), None)
    label, entity = next(((label, entity) for at, label, entity in pending.records if at == path), plain)
    return proposed.model_copy(update={"label": label, "entity": entity, "argument": path})


def offered_options(options: list[Option], pending: Pending) -> list[Option]:
    """The options that the question lists, in its order."""
    path = next((options[n].argument for n in pending.offered if n), None)
    return [options[n] if n else proposed_as_option(options, pending, path) for n in pending.offered]


def call_question(options: list[Option], pending: Pending) -> str:
    """Ask which of the offered options to run or, with only one, whether to run it."""
    offered = offered_options(options, pending)
    names = {path: label for path, label, _ in pending.records}
    first, path = offered[0], offered[0].argument
    assert first.call
    if len(offered) == 1:
        names |= {path: first.label} if path and first.entity else {}
        if path and first.call != options[0].call:
            names = {path: names[path]} if first.entity else {}
        question = f"Go ahead and {describe(first.call, names)}? (yes or no)"
    elif path is None:
        question = (
            f'Which one: {listed([f"({n}) {option.label}" for n, option in enumerate(offered, 1)])}? Say "no" for none.'
        )
    else:
        choices, entities = [option.label for option in offered], [o.entity for o in offered if o.entity]
        noun = one_line(spaced(" ".join(step for step in path if isinstance(step, str))))
        opening = which(entities, choices) if len(entities) == len(offered) else f"Which {noun}: {listed(choices)}?"
        kind = " ".join(word for word in noun.split() if word not in _NO_NOUN) or "one"
        opening = opening.replace("Which item:", f"Which {kind}:", 1)
        same = {
            k: v
            for k, v in first.call.arguments.items()
            if all(o.call and o.call.arguments.get(k) == v for o in offered)
        }
        common = Call(name=first.call.name, arguments=same if len(path) == 1 else first.call.arguments)
        names[path] = "the one you pick in place of"
        action = describe(common, names) + ("" if common.arguments else " (the one you pick)")
        question = f'{opening} I will then {action}. Say "no" to do nothing.'
    return " ".join([*pending.warnings, question])
