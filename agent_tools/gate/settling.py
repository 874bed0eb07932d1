"""From an understood answer to the next verdict."""

from collections.abc import Callable

from agent_tools.context import Call
from agent_tools.gate.answers import Understood
from agent_tools.gate.arguments import replaced
from agent_tools.gate.decision import asking
from agent_tools.gate.rules import World
from agent_tools.gate.verdict import Pending, Verdict
from agent_tools.text import one_line

_MOST_UNCLEAR = 3


def _quoted(text: str) -> str:
    return f'"{one_line(text, 1000)}"'


def settled(verdict: Verdict, reason: str, call: Call | None = None, choice: str | None = None) -> Verdict:
    """The final verdict: act on `call` or `choice`, or with neither, refuse."""
    action = "act" if call or choice else "refuse"
    return verdict.model_copy(
        update={"action": action, "call": call, "choice": choice, "question": None, "reason": reason, "pending": None}
    )


def accepted(verdict: Verdict, text: str, call: Call | None = None, choice: str | None = None) -> Verdict:
    return settled(verdict, f"The user answered {_quoted(text)}.", call, choice)


def declined(verdict: Verdict, text: str) -> Verdict:
    return settled(verdict, f"The user declined: {_quoted(text)}.")


def ask_again(verdict: Verdict, pending: Pending, cause: str) -> Verdict:
    """Repeat the question, but not for ever."""
    if pending.unclear_answers + 1 >= _MOST_UNCLEAR:
        return settled(verdict, f"{cause} Nothing was run.")
    apology = "" if pending.unclear_answers else "Sorry, I did not follow. "
    again = pending.model_copy(update={"unclear_answers": pending.unclear_answers + 1})
    return verdict.model_copy(update={"question": f"{apology}{verdict.question}", "reason": cause, "pending": again})


def not_understood(verdict: Verdict, pending: Pending, text: str) -> Verdict:
    return ask_again(verdict, pending, f"The answer {_quoted(text)} was not understood.")


def settle(
    verdict: Verdict, pending: Pending, text: str, found: Understood, world_of: Callable[[Call], World]
) -> Verdict:
    """Apply an answer. Whatever the user picks must still pass the schema and the rules."""
    if found.outcome == "decline":
        return declined(verdict, text)
    if found.outcome == "which":
        options = [
            o.model_copy(update={"call": replaced(o.call, found.changes or {})}) if o.call else o
            for o in verdict.options
        ]
        return asking(
            verdict.model_copy(update={"options": options}), pending, "The user changed a value, and has yet to choose."
        )
    if not found.option or not (call := found.option.call):
        return not_understood(verdict, pending, text)
    world = world_of(call)
    if world.refusal:
        return settled(verdict, world.refusal)
    unseen = [doubt for doubt in world.doubts if doubt not in pending.warnings]
    if found.outcome == "run" and not unseen:
        return accepted(verdict, text, call)
    update = {"offered": [1], "warnings": [*pending.warnings, *unseen]}
    options = [verdict.options[0], found.option, *(o for o in verdict.options[1:] if o.call != call)]
    return asking(
        verdict.model_copy(update={"options": options}),
        pending.model_copy(update=update),
        "The changed call needs the user's yes.",
    )
