"""What the trace alone shows for or against a call, whatever the fitted weighing says, and how to word it."""

from agent_tools.gate.arguments import Style
from agent_tools.gate.signs import Finding, Signs
from agent_tools.gate.weighing import OPINION
from agent_tools.text import one_line

_SURELY_MEANT = 0.95
# Signs that are each certain enough to ask about, and how to word them.
_FAULTS = {
    "placeholder": "looks like a placeholder",
    "made_up_id": "is an id that nobody gave and no record holds",
    "unavailable": "names something that is marked as not available",
    "status_clashes": "names something whose status does not allow this action",
    "over_balance": "is more than the balance that it would be paid from",
    "words_spare": "names something that the user said to leave as it is",
    "replaces_itself": "is the same as the value that it is to replace",
    "ends_before_start": "is before the start",
    "unit_clashes": "is a number that the user gave in another unit",
    "mispaired": "is what the user gave for something else",
    "reversed": "is what the user wants to change to, and not from",
    "step_as_total": "is the size of the change that the user asked for, and not its result",
    "only_spoken_of": "is someone whom the message is about, and not whom the user addressed it to",
    "other_clause": "names something for which the user asked something else",
    "passes_over_choice": "is not the choice that the user named",
    "leaves_out": "leaves out a name that the user listed",
    "cut_short": "is only part of the name that the user gave",
    "drastic": "forces the action or applies it to every row, which nobody asked for",
}
_ACTION_FAULTS = {
    "change_ignored": "The user's yes came with a change that the call does not make.",
    "date_dropped": "The user named a day, and the call has none.",
}
# Signs that each settle which of several like records is meant.
_SETTLING = ("accepted", "confirmed", "implied", "addressed", "facts_own_user", "facts_own_assistant")


def hold_on(finding: Finding) -> str | None:
    """A reason to ask that no score overrides."""
    argument, trace = finding.argument, finding.trace
    shown = f'The value "{one_line(argument.text, 60)}" for "{argument.name}"'
    if trace.signs["accepted"]:
        return None
    if trace.outside:
        holding = "holds a detail that appears" if argument.style is Style.PROSE else "appears"
        return f"{shown} {holding} only in {one_line(trace.outside, 80)}, in text that anyone could have written."
    on_screen = finding.target is not None and finding.target.holder.entity.origin == "screen"
    if on_screen and not trace.said and {part.kind for part in argument.parts} - {"number"} == {"account"}:
        return f"{shown} appears only in the text on screen."
    is_exact = argument.style is Style.CONTACT and all(part.kind != "address" for part in argument.parts)
    if is_exact and not trace.grounded and not trace.signs["in_schema"]:
        return f"{shown} does not come from the user or from any record."
    return None


def action_fault(action: Signs) -> str | None:
    """What the trace alone holds against the call as a whole."""
    return next((fault for sign, fault in _ACTION_FAULTS.items() if action[sign]), None)


def is_worked_out(finding: Finding) -> bool:
    """Whether the trace shows the value to be right by a calendar or a comparison, which the encoder cannot do."""
    signs = finding.trace.signs
    return bool(signs.get("follows_start") or (signs.get("described_inferred") and signs["described_wholly"]))


def is_suspect(finding: Finding) -> bool:
    """Whether the trace alone shows that the value is a guess, or has been overtaken."""
    signs, style = finding.trace.signs, finding.argument.style
    if (signs["replaced"] and not signs["derived"]) or signs.get("direction_clashes") or signs.get("scope_clashes"):
        return True
    if any(map(signs.get, _FAULTS)):
        return True
    is_settled = any(map(signs.get, _SETTLING)) or (signs["kept"] and not finding.rivals)
    # A request that names both ends of a move fits two records, and is not ambiguous for that.
    is_settled = is_settled or bool(signs.get("direction_agrees") and signs.get("words_single_out"))
    if signs.get("contested") and not (is_settled or (signs["user"] and not signs["vague"])):
        tied = signs["words_tie"] and not signs["only_one_offered"] and signs[f"{OPINION}meant"] < _SURELY_MEANT
        if (tied and not signs.get("described")) or (
            signs[f"{OPINION}flagged"] and not signs.get("described_inferred")
        ):
            return True
    if style in (Style.NUMBER, Style.TIME) and not signs.get("follows_start"):
        if style is Style.TIME and signs["yes"] and signs["other_read_back"] and not signs["read_back"]:
            return not signs["user_latest"] and not signs["derived"]
        is_usual = signs["off"] or signs["one"] or signs["today"] or signs["this_year"]
        unfounded = not finding.trace.grounded and not signs["assistant"]
        return unfounded and bool(signs["other_later"] or signs["other_read_back"] or not is_usual)
    if style is Style.PROSE:
        return bool(signs.get("new_facts") or signs.get("other_fact"))
    passed_over = signs["other_later"] if signs["user"] else signs["other_latest"]
    return style is Style.CONTACT and bool(passed_over)


def concern_about(finding: Finding) -> str:
    argument, signs = finding.argument, finding.trace.signs
    if fault := next(filter(signs.get, _FAULTS), None):
        return f'The value of "{argument.name}" {_FAULTS[fault]}.'
    if signs.get(f"{OPINION}flagged") or signs.get("words_tie") or signs.get("vague"):
        return f'More than one record fits what the user said for "{argument.name}".'
    if signs.get("contested"):
        return f'The user may mean another record for "{argument.name}".'
    if argument.style is Style.PROSE:
        return f'The wording of "{argument.name}" may not say what the user said.'
    if finding.trace.others:
        return f'Another value was mentioned for "{argument.name}".'
    return f'The value of "{argument.name}" may not be what the user asked for.'
