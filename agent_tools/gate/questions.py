"""The question that a verdict asks: the real choice, what will run, and a way to say no."""

from agent_tools.context import Call
from agent_tools.gate.arguments import value_at
from agent_tools.gate.reading_back import PICKED, confirmation, describe, with_dates_in_words
from agent_tools.gate.verdict import Option, Path, Pending
from agent_tools.resolve.questions import which
from agent_tools.text import listed, one_line, spaced

_NO_NOUN = {"to", "from", "id", "path", "name", "target", "key", "uuid"}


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
        question = confirmation(first.call, names)
    elif path is None:
        question = (
            f'Which one: {listed([f"({n}) {option.label}" for n, option in enumerate(offered, 1)])}? Say "no" for none.'
        )
    else:
        choices = [with_dates_in_words(option.label) for option in offered]
        entities = [option.entity for option in offered if option.entity]
        noun = one_line(spaced(next(step for step in reversed(path) if isinstance(step, str))))
        opening = which(entities, choices) if len(entities) == len(offered) else f"Which item: {listed(choices)}?"
        kind = " ".join(word for word in noun.split() if word not in _NO_NOUN) or "one"
        opening = opening.replace("Which item:", f"Which {kind}:", 1)
        same = {
            k: v
            for k, v in first.call.arguments.items()
            if all(o.call and o.call.arguments.get(k) == v for o in offered)
        }
        common = Call(name=first.call.name, arguments=same if len(path) == 1 else first.call.arguments)
        names[path] = PICKED
        action = describe(common, names) + ("" if common.arguments else f" ({PICKED})")
        question = f'{opening} I will then {action}. Say "no" to do nothing.'
    warnings = (text if text.endswith((".", "!", "?")) else f"{text}." for text in pending.warnings)
    return " ".join([*warnings, question])
