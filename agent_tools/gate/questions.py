"""The question that a verdict asks: the real choice, what will run, and a way to say no."""

import re
from contextlib import suppress

from agent_tools.context import Call
from agent_tools.gate.arguments import value_at
from agent_tools.gate.reading_back import PICKED, confirmation, describe, with_dates_in_words
from agent_tools.gate.verdict import Option, Path, Pending
from agent_tools.resolve.questions import which
from agent_tools.text import listed, one_line, spaced

_NO_NOUN = {"id", "path", "name", "target", "key", "uuid", "sku", "ref", "entity", "at", "on"}
# A record takes its type from the list or the tool that it came in, and these say nothing of it.
_NO_TYPE = re.compile(r"^Which (?:item|entry|entity|state|object|record|row|detail|info|agenda|calendar|inbox):")
_ENDS = {"to", "from", "source", "destination"}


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


def _labels(call: Call, options: list[Option], pending: Pending) -> dict[Path, str]:
    """The label of each record that `call` names. A value that the user has changed loses the old one's label."""
    known = [(path, label, options[0].call) for path, label, _ in pending.records]
    known += [(o.argument, o.label, o.call) for o in options if o.argument and o.entity]
    labels = {}
    for path, label, labelled in known:
        # The user may have taken the value out of the call.
        with suppress(LookupError, TypeError):
            if labelled and value_at(call, path) == value_at(labelled, path):
                labels[path] = label
    return labels


def _numbered(labels: list[str]) -> str:
    return f'Which one: {listed([f"({n}) {label}" for n, label in enumerate(labels, 1)])}? Say "no" for none.'


def _which_value(offered: list[Option], call: Call, path: Path, labels: dict[Path, str]) -> str:
    """Ask for the value at `path`, and say what will then run."""
    choices = [with_dates_in_words(option.label) for option in offered]
    entities = [option.entity for option in offered if option.entity]
    noun = one_line(spaced(next(step for step in reversed(path) if isinstance(step, str)))).split()
    opening = which(entities, choices) if len(entities) == len(offered) else f"Which item: {listed(choices)}?"
    kind = " ".join(word for word in noun if word not in _NO_NOUN | _ENDS) or "one"
    opening = _NO_TYPE.sub(lambda _: f"Which {kind}:", opening)
    # "Which account?" does not say whether money leaves it or goes to it.
    marked = len(path) > 1 or _ENDS.intersection(noun)
    shown = {
        name: value
        for name, value in call.arguments.items()
        if (marked and name == path[0]) or all(o.call and o.call.arguments.get(name) == value for o in offered)
    }
    action = describe(Call(name=call.name, arguments=shown), labels | {path: PICKED})
    action += "" if shown else f" ({PICKED})"
    return f'{opening} I will then {action}. Say "no" to do nothing.'


def _warned(question: str, pending: Pending) -> str:
    return " ".join([*(text if text.endswith((".", "!", "?")) else f"{text}." for text in pending.warnings), question])


def call_question(options: list[Option], pending: Pending) -> str:
    """Ask which of the offered options to run or, with only one, whether to run it."""
    offered = offered_options(options, pending)
    call, path = offered[0].call, offered[0].argument
    assert call
    labels = _labels(call, options, pending)
    if len(offered) == 1:
        return _warned(confirmation(call, labels), pending)
    return _warned(
        _which_value(offered, call, path, labels) if path else _numbered([o.label for o in offered]), pending
    )


def choice_label(option: Option) -> str:
    """A planner's option as a question words it."""
    return one_line(option.text or "", 400).rstrip(".")


def choice_question(options: list[Option], pending: Pending) -> str:
    """Ask which of a planner's options to take or, with only one, whether to take it."""
    labels = [choice_label(options[n]) for n in pending.offered]
    if len(labels) > 1:
        return _warned(_numbered(labels), pending)
    verb, space, rest = labels[0].partition(" ")
    return _warned(f"Shall I {verb.lower() if verb.istitle() else verb}{space}{rest}? (yes or no)", pending)
