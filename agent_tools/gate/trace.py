"""P(S|y), offline: where each argument's value came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from agent_tools.gate.aliases import alias_signs
from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Evidence, Said, agrees, held, overlap, value_key
from agent_tools.gate.switches import switch_signs
from agent_tools.gate.targets import Target
from agent_tools.gate.wording import direction_signs, wording_signs
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.resolve.records import CONTACT_TYPES
from agent_tools.text import spaced, stem, stems, words
from agent_tools.values import Mention, computed, parse_value, shifted
from agent_tools.values.days import valid_dates
from agent_tools.values.units import MONEY_UNITS

_DENIAL = re.compile(r"\b(?:not|instead of|rather than|except|but not|without|don'?t|never) (?:[a-z]+ ){0,2}[$€£\"']?$")
_CORRECTION = re.compile(
    r"\b(?:no|nope|not|actually|instead|wait|(?:hang|hold) on|oops|sorry|change|rather|meant?|"
    r"make (?:it|that)|scratch)\b"
)
_RECIPIENT = re.compile(
    r"^name$|\b(?:to|with|b?cc|who|recipients?|receiver|payee|beneficiary|account|contact|assignee|destination|person|"
    r"user(?:name)?|member|guest|vendor|merchant)\b"
)
_LABEL = re.compile(r"\b(?:zip|zipcode|postcode|postal|pin)\b")
_COUNT = re.compile(
    r"\b(?:number of|num|count|quantity|qty)\b|(?<!cent)(?<!dollar)(?<!euro)(?<!pound)(?<!fund)(?<![su])s$"
)
_EXAMPLE = re.compile(r"(?i)\b(?:example|e\.g|such as|instance|like)\b")
_PLACEHOLDER = re.compile(
    r"(?i)<[\w -]+>|\{\{?[\w -]+\}\}?|\[[a-z_ ]+\]|(?:your|insert|example|sample|dummy)_\w+|placeholder|tbd|x{3,}|"
    r"(?:john|jane) doe"
)
_HINTS = ("abbreviated", "main_part", "clipped", "day_said", "today", "in_words")
_RECORD_VALUES = 150
_LONG_TURN = 45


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


def _may_correct(turn: Said, value: Mention) -> bool:
    """A long turn has values that concern other things, so there a correction must be worded as one."""
    return len(turn.words) <= _LONG_TURN or bool(
        _CORRECTION.search(turn.folded[max(0, value.start - 30) : value.end + 12])
    )


def _could_stand_for(other: Mention, argument: Argument, kinds: set[str]) -> bool:
    """A price is no rival to a count, and nothing but digits of the same length is a rival to an id or a postcode."""
    if other.kind != "number" or other.kind not in kinds:
        return other.kind in kinds
    if argument.style is Style.CODE or _LABEL.search(argument.name):
        return other.text.isdecimal() and abs(len(other.text) - len(argument.text)) <= (len(argument.text) < 4)
    return other.unit not in MONEY_UNITS or not _COUNT.search(argument.name)


def _in_any_year(argument: Argument, now: datetime) -> list[Mention]:
    """The argument's date as someone would be heard who gave only its day and month."""
    days = [(part, day) for part in argument.parts if part.kind == "date" for day in part.readings[:1]]
    years = range(now.year - 1, now.year + 2)
    return [replace(part, readings=tuple(valid_dates((y, day.month, day.day) for y in years))) for part, day in days]


def _parts(argument: Argument) -> list[list[Mention]]:
    """The values that must each be found. Each is a list of alternatives: a string of digits may be several things."""
    if argument.style is Style.TIME and {part.kind for part in argument.parts} == {"date", "time"}:
        midnight = all(part.kind == "date" or str(part.readings[0]) == "00:00:00" for part in argument.parts)
        return [[part] for part in argument.parts if part.kind == "date" or not midnight]
    return [argument.parts] if argument.parts else []


def _is_looked_up(argument: Argument, evidence: Evidence) -> bool:
    """Whether the id is the whole result of a tool that is named for finding it, as `find_user_id` is for `user_id`."""
    if argument.style is not Style.CODE or not argument.name.endswith(" id"):
        return False
    results = (name for name, turn in evidence.results if len(turn.text) < 100 and turn.text.strip() == argument.text)
    return any(f" {argument.name} " in f" {spaced(name)} " for name in results)


def _gives(mentions: Sequence[Mention], alternatives: Sequence[Mention]) -> Mention | None:
    return next((said for said in reversed(mentions) if any(agrees(part, said) for part in alternatives)), None)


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


class Tracer:
    """Traces the arguments of one call."""

    def __init__(
        self, arguments: Sequence[Argument], targets: Sequence[Target | None], evidence: Evidence, lexicon: Lexicon
    ) -> None:
        self.arguments, self.targets, self.evidence, self.lexicon = arguments, targets, evidence, lexicon
        named = {id(target.holder.entity): target.holder.entity for target in targets if target}
        records = [entity for group in reversed(evidence.groups) if not group.in_prose for entity in group.entities]
        texts = [value for entity in named.values() for _, value in held(entity, False)]
        self.named_stems = stems(" ".join(text[:200] for text in texts))
        self.named_values = self._values(texts)
        self.record_values = self._values(
            [value for entity in records[:_RECORD_VALUES] for _, value in held(entity, False)]
        )
        self.used = [part for argument in arguments for part in argument.parts]
        for argument in arguments:
            if value_key(argument.text) in evidence.holders:
                self.used += _in_any_year(argument, evidence.now)
            if not argument.parts and argument.style in (Style.PROSE, Style.NAME):
                self.used += Said("call", 0, argument.text, evidence.now).values
        self.call_stems = stems(" ".join(f"{a.name} {spaced(a.text[:2000])}" for a in arguments)) | self.named_stems
        self._unused: dict[int, list[Mention]] = {}

    def _values(self, texts: Sequence[str]) -> list[Mention]:
        if not any(argument.style in (Style.NUMBER, Style.TIME, Style.PROSE) for argument in self.arguments):
            return []
        short = dict.fromkeys(text for text in texts if len(text) <= 40 and any(map(str.isdigit, text)))
        now = self.evidence.now
        return [
            m
            for text in list(short)[:_RECORD_VALUES]
            for m in parse_value(text, now) or Said("record", 0, text, now).values
        ]

    def unused(self, turn: Said) -> list[Mention]:
        """The values in a turn that the call does not hold, and that did not serve to name one of its records."""
        if turn.turn not in self._unused:
            if turn.dictated and _gives(turn.dictated.values, [p for p in self.used if p.kind in CONTACT_TYPES]):
                turn = turn.dictated
            taken = [said for said in turn.values if any(agrees(part, said) for part in self.used)]
            # A small number is in most records by chance.
            telling = [m for m in turn.values if m.kind != "number" or abs(m.readings[0]) > 31]
            taken += [said for said in telling if any(agrees(part, said) for part in self.named_values)]
            self._unused[turn.turn] = [
                said for said in turn.values if turn.is_value(said) and not any(overlap(said, other) for other in taken)
            ]
        return self._unused[turn.turn]

    def _place(self, turn: Said, argument: Argument, part: list[Mention] | None) -> int:
        """Where the turn gives the value, or -1."""
        # Reading a turn's values is the main cost of a long conversation, and a phone number needs its digits.
        is_phone = part and part[0].kind == "phone" and argument.style is Style.CONTACT
        lacks_digits = part and is_phone and not any(number[-4:] in turn.digits for number in part[0].readings)
        if part and not lacks_digits and (said := _gives(turn.values, part)):
            return said.start
        if turn.dictated and (start := self._place(turn.dictated, argument, part)) >= 0:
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

    def _derived(self, part: list[Mention]) -> bool:
        known = [
            *self.named_values,
            *(said for turn in reversed(self.evidence.spoken[-6:]) for said in turn.values),
            *self.record_values,
        ]
        numbers = [said.readings[0] for said in known if said.kind == "number"]
        for turn in self.evidence.user[-3:]:
            if part[0].kind == "number":
                sums = computed(turn.text, turn.values, numbers)
                if any(abs(total * scale - part[0].readings[0]) < 0.011 for total in sums for scale in (1, 100)):
                    return True
            elif _gives(shifted(turn.text, turn.values, [m for m in known if m.kind in ("date", "time")]), part):
                return True
        return False

    def _sources(self, argument: Argument, part: list[Mention] | None, target: Target | None) -> Trace:
        evidence = self.evidence
        found = ((turn, self._place(turn, argument, part)) for turn in reversed(evidence.user))
        said, start = next(((turn, start) for turn, start in found if start >= 0), (None, -1))
        echoed = next((turn for turn in reversed(evidence.assistant) if self._place(turn, argument, part) >= 0), None)
        holders = [*evidence.holders.get(value_key(argument.text), []), *([target.holder] if target else [])]
        is_quantity = bool(part) and argument.style in (Style.NUMBER, Style.TIME)
        default = argument.schema.get("default")
        signs: dict[str, float] = {
            "user": said is not None,
            "user_latest": said is evidence.latest,
            "assistant": echoed is not None,
            "read_back": echoed is not None and echoed is evidence.prompt,
            "system": any(self._place(turn, argument, part) >= 0 for turn in evidence.system),
            "record": any(holder.is_structured or argument.style is Style.PROSE for holder in holders)
            or bool(part and is_quantity and _gives(self.record_values, part))
            or _is_looked_up(argument, evidence),
            "named_record": bool(part and is_quantity and _gives(self.named_values, part)),
            "default": default is not None and value_key(str(default)) == value_key(argument.text),
            "derived": bool(part and is_quantity and not said and self._derived(part)),
            "this_year": argument.text == str(evidence.now.year),
            "denied": bool(said and is_denied(said, start)),
            "today": bool(part and part[0].readings[:1] == (evidence.now.date(),)),
        }
        kinds = {mention.kind for mention in part or ()}
        ending = re.sub(r"\D", "", argument.text) if kinds & {"phone", "account"} and said else ""
        # As in "no, it ends in 0184".
        heard = (said.dictated or said).text[start:] if said else ""
        mended = ending and any(run not in ending for run in re.findall(r"\d{3,}", heard))
        unused = ((turn, other) for turn in evidence.user[-8:] if kinds for other in self.unused(turn))
        rivals = [(turn, other) for turn, other in unused if _could_stand_for(other, argument, kinds)]
        later = [other for turn, other in rivals if not said or (turn.turn, other.start) > (said.turn, start)]
        prompted = self.unused(evidence.prompt) if evidence.prompt and kinds else []
        offered = [other for other in prompted if _could_stand_for(other, argument, kinds)]
        since = max(said.turn if said else -1, echoed.turn if echoed else -1)
        after = [turn.folded for turn in evidence.user if turn.turn > since >= 0]
        signs |= {
            "other_later": bool(later or (mended and said and _CORRECTION.search(said.folded[start:]))),
            "other_earlier": len(rivals) > len(later),
            "other_latest": any(turn is evidence.latest for turn, _ in rivals),
            "other_read_back": bool(offered),
            "corrected_since": any(_CORRECTION.search(text) for text in after),
            "corrected_in_turn": bool(said and _CORRECTION.search(said.folded[start + 1 :])),
            "replaced": bool(later) and any(turn.turn > since >= 0 and _may_correct(turn, o) for turn, o in rivals),
            "age": min(len(after), 4) / 4,
        }
        return Trace(signs, said, [*(other for _, other in reversed(rivals)), *offered], last_turn=since)

    def _facts(self, argument: Argument, trace: Trace) -> None:
        """Free text may be reworded, but adds no numbers, dates or addresses."""
        evidence = self.evidence
        text = Said("call", 0, argument.text, evidence.now)
        stated = text.values
        trusted = [said for turn in (*evidence.user, *evidence.system) for said in turn.values] if stated else []
        known = [*trusted, *self.record_values, *(said for turn in evidence.assistant[-3:] for said in turn.values)]
        backed = [fact for fact in stated if _gives(known, [fact]) or value_key(fact.text) in evidence.holders]
        added = [fact for fact in stated if text.is_value(fact) and not any(overlap(fact, other) for other in backed)]
        for fact in stated:
            if (
                fact.kind in CONTACT_TYPES
                and not _gives(trusted, [fact])
                and value_key(fact.text) not in evidence.holders
            ):
                trace.outside = trace.outside or self._outside(fact.text, [fact])
        # As when the text has one day, and the user's last turn gives another that the call leaves out.
        kinds = {fact.kind for fact in stated if text.is_value(fact)}
        kinds |= {"number", "time"} if kinds & {"number", "time"} and trace.signs["read_back"] else set()
        other = any(said.kind in kinds for said in self.unused(evidence.latest))
        trace.signs |= {"new_facts": bool(added), "other_fact": other}

    def _outside(self, text: str, parts: list[Mention]) -> str | None:
        """The tool result or screen whose text holds the value."""
        ending = value_key(text).rstrip("/")[-4:]
        for source, turn in self.evidence.outside:
            if text.casefold() in turn.folded:
                return source
            for found in list(re.finditer(re.escape(ending), turn.folded))[:50] if parts else ():
                if _gives(
                    Said("tool", 0, turn.text[max(0, found.start() - 200) : found.end() + 2], turn.now).values, parts
                ):
                    return source
        return None

    def _in_free_text(self, argument: Argument, trace: Trace) -> None:
        source = self._outside(argument.text, argument.parts) if len(argument.text) > 2 else None
        trace.signs["in_free_text"] = source is not None
        if argument.style is Style.NUMBER and len(argument.text) < 6:
            return
        if argument.style is not Style.CONTACT:
            # Words that the user chose are theirs, wherever else they stand. A title on screen shows what is open.
            is_title = value_key(argument.text) in self.evidence.titles and not _RECIPIENT.search(argument.name)
            trace.signs["system"] = is_title
            if is_title or trace.signs.get("in_words") == 1:
                return
        trace.outside = trace.outside or source

    def trace(self, n: int) -> Trace:
        argument, target, evidence = self.arguments[n], self.targets[n], self.evidence
        parts: Sequence[list[Mention] | None] = _parts(argument) or [None]
        traces = [self._sources(argument, part, target) for part in parts]
        # A timestamp is as well founded as the weaker of its date and its time.
        trace = min(traces, key=lambda t: (t.grounded or t.signs["today"], not t.signs["other_later"], t.signs["user"]))
        if not trace.signs["user"]:
            trace.signs |= alias_signs(argument, evidence)
            if trace.signs.get("glossed"):
                trace.signs["derived"] = True
            if days := _in_any_year(argument, evidence.now):
                said = [turn.turn for turn in evidence.recent if _gives(turn.values, days)]
                trace.signs["day_said"], trace.last_turn = bool(said), max([trace.last_turn, *said])
        trace.signs |= switch_signs(argument, evidence)
        if argument.style not in (Style.TIME, Style.NUMBER, Style.EMPTY):
            trace.signs |= wording_signs(argument, self.named_stems, evidence, self.lexicon)
        is_spoken = argument.style is Style.NAME and not argument.text.islower()
        name = target.holder.entity.text if target and not is_spoken else argument.text
        trace.signs |= direction_signs(argument, name, evidence)
        if argument.style in (Style.PROSE, Style.NAME) and not target:
            self._facts(argument, trace)
        if argument.style in (Style.CONTACT, Style.CODE, Style.NAME, Style.NUMBER) and not trace.grounded:
            self._in_free_text(argument, trace)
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
