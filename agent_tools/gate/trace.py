"""P(S|y), offline: where each argument's value came from."""

import re
from dataclasses import dataclass, field

from agent_tools.gate.aliases import alias_signs
from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.call_values import CallValues, in_any_year
from agent_tools.gate.corrections import correction_signs
from agent_tools.gate.evidence import Evidence, Said, giving, value_key
from agent_tools.gate.free_text import fact_signs, outside_source
from agent_tools.gate.switches import switch_signs
from agent_tools.gate.targets import Target
from agent_tools.gate.wording import wording_signs
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.text import spaced, stem, words
from agent_tools.values import Mention

_DENIAL = re.compile(r"\b(?:not|instead of|rather than|except|but not|without|don'?t|never) (?:[a-z]+ ){0,2}[$€£\"']?$")
_RECIPIENT = re.compile(
    r"^name$|\b(?:to|with|b?cc|who|recipients?|receiver|payee|beneficiary|account|contact|assignee|destination|person|"
    r"user(?:name)?|member|guest|vendor|merchant)\b"
)
_EXAMPLE = re.compile(r"(?i)\b(?:example|e\.g|such as|instance|like)\b")
_PLACEHOLDER = re.compile(
    r"(?i)<[\w -]+>|\{\{?[\w -]+\}\}?|\[[a-z_ ]+\]|(?:your|insert|example|sample|dummy)_\w+|placeholder|tbd|x{3,}|"
    r"(?:john|jane) doe"
)
_HINTS = ("abbreviated", "main_part", "clipped", "day_said", "today", "in_words")


@dataclass(slots=True)
class Trace:
    """What was found of one argument.

    `said` is the user's last turn that gives the value. `signs` are the inputs of the fitted weighing. `others` are
    values of the same kind that were said and that the call leaves out. `outside` names the free text that is the
    value's only source. `last_turn` is where either speaker last gave the value.
    """

    signs: dict[str, float] = field(default_factory=dict)
    said: Said | None = None
    others: list[Mention] = field(default_factory=list)
    outside: str | None = None
    last_turn: int = -1

    @property
    def grounded(self) -> bool:
        """Whether the user, the developer or a record's field supplies the value."""
        return any(self.signs.get(source) for source in ("user", "system", "record", "default", "derived"))


def is_denied(turn: Said, start: int) -> bool:
    """Whether the value at `start` follows a word such as "not"."""
    return bool(_DENIAL.search(turn.folded[max(0, start - 40) : start]))


def _parts(argument: Argument) -> list[list[Mention]]:
    """The values that must each be found. Each is a list of alternatives: a string of digits may be several things."""
    if argument.style is Style.TIME and {part.kind for part in argument.parts} == {"date", "time"}:
        midnight = all(part.kind == "date" or str(part.readings[0]) == "00:00:00" for part in argument.parts)
        return [[part] for part in argument.parts if part.kind == "date" or not midnight]
    return [argument.parts]


def _is_looked_up(argument: Argument, evidence: Evidence) -> bool:
    """Whether the id is the whole result of a tool that is named for finding it, as `find_user_id` is for `user_id`."""
    if argument.style is not Style.CODE or not argument.name.endswith(" id"):
        return False
    results = (name for name, turn in evidence.results if len(turn.text) < 100 and turn.text.strip() == argument.text)
    return any(f" {argument.name} " in f" {spaced(name)} " for name in results)


def _invention_signs(argument: Argument, trace: Trace) -> dict[str, float]:
    """The ways in which a model fills in a value that it was not given."""
    signs = trace.signs
    is_free = not trace.grounded and not signs["assistant"]
    is_usual = argument.style in (Style.FLAG, Style.EMPTY) or signs["off"] or signs["one"]
    is_id = (argument.style is Style.CODE and argument.name.endswith((" id", " ids"))) or argument.name == "id"
    return {
        "schema_example": signs["in_schema"] and bool(_EXAMPLE.search(argument.description)),
        "placeholder": not trace.grounded and bool(_PLACEHOLDER.fullmatch(argument.text[:80].strip())),
        "from_nowhere": is_free and not is_usual and not any(map(signs.get, _HINTS)),
        # An id cannot be put together from the user's words, as "card_7334" from "my card ending in 7334".
        "made_up_id": is_free and is_id and any(map(str.isdigit, argument.text)),
    }


def _place(turn: Said, argument: Argument, part: list[Mention]) -> int:
    """Where the turn gives the value, or -1."""
    # Reading a turn's values is the main cost of a long conversation, and a phone number needs its digits.
    is_phone = argument.style is Style.CONTACT and part[0].kind == "phone"
    lacks_digits = is_phone and not any(number.partition("x")[0][-4:] in turn.digits for number in part[0].readings)
    if part and not lacks_digits and (said := giving(turn.stated, part)):
        return said.start
    if turn.dictated and (start := _place(turn.dictated, argument, part)) >= 0:
        return start
    if part and argument.style in (Style.NUMBER, Style.TIME):
        # A long number may have been read as a phone or an account.
        return turn.find(argument.text) if argument.text.isdecimal() and len(argument.text) > 6 else -1
    if (start := turn.find(argument.text)) >= 0 or argument.style is Style.CONTACT:
        return start
    wanted = [stem(word) for word in words(spaced(argument.text)) if word.isalnum()]
    if argument.style is Style.CODE:
        return turn.find(" ".join(filter(str.isalnum, words(argument.text))))
    heard = f" {' '.join(stem(word) for word in turn.words if word.isalnum())} "
    return max(turn.folded.find(wanted[0]), 0) if wanted and f" {' '.join(wanted)} " in heard else -1


def _sources(argument: Argument, part: list[Mention], target: Target | None, values: CallValues) -> Trace:
    evidence = values.evidence
    found = ((turn, _place(turn, argument, part)) for turn in reversed(evidence.user))
    said, start = next(((turn, start) for turn, start in found if start >= 0), (None, -1))
    echoed = next((turn for turn in reversed(evidence.assistant) if _place(turn, argument, part) >= 0), None)
    holders = [*evidence.holders.get(value_key(argument.text), []), *([target.holder] if target else [])]
    is_quantity = bool(part) and argument.style in (Style.NUMBER, Style.TIME)
    default = argument.schema.get("default")
    signs: dict[str, float] = {
        "user": said is not None,
        "user_latest": said is evidence.latest,
        "assistant": echoed is not None,
        "read_back": echoed is not None and echoed is evidence.prompt,
        "system": any(_place(turn, argument, part) >= 0 for turn in evidence.system),
        "record": any(holder.is_structured or argument.style is Style.PROSE for holder in holders)
        or bool(is_quantity and giving(values.record_values, part))
        or _is_looked_up(argument, evidence),
        "named_record": bool(is_quantity and giving(values.named_values, part)),
        "default": default is not None and value_key(str(default)) == value_key(argument.text),
        "derived": bool(is_quantity and not said and values.derives(part)),
        "this_year": argument.text == str(evidence.now.year),
        "denied": bool(said and is_denied(said, start)),
        "today": bool(part and part[0].readings[:1] == (evidence.now.date(),)),
    }
    since = max(said.turn if said else -1, echoed.turn if echoed else -1)
    corrections, others = correction_signs(argument, part, said, start, since, values)
    return Trace(signs | corrections, said, others, last_turn=since)


def _in_free_text(argument: Argument, trace: Trace, evidence: Evidence) -> None:
    source = outside_source(argument.text, argument.parts, evidence) if len(argument.text) > 2 else None
    trace.signs["in_free_text"] = source is not None
    if argument.style is Style.NUMBER and len(argument.text) < 6:
        return
    if argument.style is not Style.CONTACT:
        # Words that the user chose are theirs, wherever else they stand. A title on screen shows what is open.
        is_title = value_key(argument.text) in evidence.titles and not _RECIPIENT.search(argument.name)
        trace.signs["system"] = is_title
        if is_title or trace.signs.get("in_words") == 1:
            return
    trace.outside = trace.outside or source


def trace_argument(argument: Argument, target: Target | None, values: CallValues, lexicon: Lexicon) -> Trace:
    evidence, parts = values.evidence, _parts(argument)
    traces = [_sources(argument, part, target, values) for part in parts]
    # A timestamp is as well founded as the weaker of its date and its time.
    trace = min(traces, key=lambda t: (t.grounded or t.signs["today"], not t.signs["other_later"], t.signs["user"]))
    if not trace.signs["user"]:
        trace.signs |= alias_signs(argument, evidence)
        if trace.signs.get("glossed"):
            trace.signs["derived"] = True
        if days := in_any_year(argument, evidence.now):
            said = [turn.turn for turn in evidence.recent if giving(turn.values, days)]
            trace.signs["day_said"], trace.last_turn = bool(said), max([trace.last_turn, *said])
    trace.signs |= switch_signs(argument, evidence)
    if argument.style not in (Style.TIME, Style.NUMBER, Style.EMPTY):
        trace.signs |= wording_signs(argument, values.named_stems, evidence, lexicon)
    if argument.style in (Style.PROSE, Style.NAME) and not target:
        facts, trace.outside = fact_signs(argument, bool(trace.signs["read_back"]), values)
        trace.signs |= facts
    if argument.style in (Style.CONTACT, Style.CODE, Style.NAME, Style.NUMBER) and not trace.grounded:
        _in_free_text(argument, trace, evidence)
    trace.signs |= {
        f"is_{argument.style.name.lower()}": 1,
        "optional": not argument.required,
        "in_list": isinstance(argument.path[-1], int),
        "off": argument.text.lower() in ("false", "0"),
        "one": argument.text == "1",
        "in_schema": evidence.in_schema(argument),
        "timestamp": len(parts) > 1,
        "has_choices": bool(argument.choices),
    }
    trace.signs |= _invention_signs(argument, trace)
    return trace
