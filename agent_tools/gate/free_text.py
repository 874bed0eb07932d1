"""Values inside free text: those that a call's own text states, and those that a tool result or a screen shows."""

import re

from agent_tools.gate.arguments import Argument
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.evidence import Evidence, Said, giving, overlap, value_key
from agent_tools.text import stems
from agent_tools.values import CONTACT_TYPES, Mention


def fact_signs(argument: Argument, read_back: bool, values: CallValues) -> tuple[dict[str, float], str | None]:
    """Free text may be reworded, but adds no numbers, dates or addresses. Also the outside source of one."""
    evidence = values.evidence
    text = Said("call", 0, argument.text, evidence.now)
    stated = text.values
    trusted = [said for turn in (*evidence.user, *evidence.system) for said in turn.values] if stated else []
    known = [*trusted, *values.record_values, *(said for turn in evidence.assistant[-3:] for said in turn.values)]
    # As the "Saturday" in the subject of the message that is being answered.
    in_record = [fact for fact in stated if fact.text.isalpha() and stems(fact.text) & values.named_stems]
    backed = [f for f in stated if giving(known, [f]) or value_key(f.text) in evidence.holders or f in in_record]
    added = [fact for fact in stated if text.is_value(fact) and not any(overlap(fact, other) for other in backed)]
    contacts = (fact for fact in stated if fact.kind in CONTACT_TYPES and not giving(trusted, [fact]))
    sources = (outside_source(c.text, [c], evidence) for c in contacts if value_key(c.text) not in evidence.holders)
    # As when the text has one day, and the user's last turn gives another that the call leaves out.
    kinds = {fact.kind for fact in stated if text.is_value(fact)}
    kinds |= {"number", "time"} if kinds & {"number", "time"} and read_back else set()
    other = any(said.kind in kinds for said in values.unused(evidence.latest))
    return {"new_facts": bool(added), "other_fact": other}, next(filter(None, sources), None)


def outside_source(text: str, parts: list[Mention], evidence: Evidence) -> str | None:
    """The tool result or screen whose text holds the value."""
    ending = value_key(text).rstrip("/")[-4:]
    for source, turn in evidence.outside:
        if text.casefold() in turn.folded:
            return source
        for found in list(re.finditer(re.escape(ending), turn.folded))[:50] if parts else ():
            if giving(
                Said("tool", 0, turn.text[max(0, found.start() - 200) : found.end() + 2], turn.now).values, parts
            ):
                return source
    return None
