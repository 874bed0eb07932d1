"""The numbers, dates and words that a call holds, and the values in the conversation that it leaves out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Evidence, Said, agrees, giving, held, overlap, value_key
from agent_tools.gate.targets import Target
from agent_tools.text import spaced, stems
from agent_tools.values import CONTACT_TYPES, Mention, computed, parse_value, shifted
from agent_tools.values.days import valid_dates
from agent_tools.values.units import HUNDREDTHS

_RECORD_VALUES = 150
_LOWERING = re.compile(r"\b(?:down|off|closed?|shut|lower|dim|empty|drain|not)\b|n['’]t\b")
_LEVELS = {
    50: re.compile(r"\b(?:half ?way|(?:to|at) half\b(?! (?:of|the|what)))"),
    100: re.compile(r"\b(?:all the way|fully|(?:to|at) (?:the )?(?:full|max|maximum))\b"),
}


def in_any_year(argument: Argument, now: datetime) -> list[Mention]:
    """The argument's date as someone would be heard who gave only its day and month."""
    days = [(part, day) for part in argument.parts if part.kind == "date" for day in part.readings[:1]]
    years = range(now.year - 1, now.year + 2)
    return [replace(part, readings=tuple(valid_dates((y, day.month, day.day) for y in years))) for part, day in days]


class CallValues:
    """`call_stems` are the words of the call and of its records. `named_stems` and `named_values` are those of the
    records that it names, and `record_values` those of the latest records, named or not.
    """

    def __init__(self, arguments: Sequence[Argument], targets: Sequence[Target | None], evidence: Evidence) -> None:
        self.arguments, self.evidence = arguments, evidence
        named = {id(target.holder.entity): target.holder.entity for target in targets if target}
        records = [entity for group in reversed(evidence.groups) if not group.in_prose for entity in group.entities]
        texts = [value for entity in named.values() for _, value in held(entity, False)]
        self.named_stems = stems(" ".join(text[:200] for text in texts))
        self.named_values = self._values(texts)
        self.record_values = self._values(
            [value for entity in records[:_RECORD_VALUES] for _, value in held(entity, False)]
        )
        self._used = [part for argument in arguments for part in argument.parts]
        for argument in arguments:
            if value_key(argument.text) in evidence.holders:
                self._used += in_any_year(argument, evidence.now)
            if not argument.parts and argument.style in (Style.PROSE, Style.NAME):
                self._used += Said("call", 0, argument.text, evidence.now).values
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
            if turn.dictated and giving(turn.dictated.values, [p for p in self._used if p.kind in CONTACT_TYPES]):
                turn = turn.dictated
            taken = [said for said in turn.values if any(agrees(part, said) for part in self._used)]
            # A small number is in most records by chance.
            telling = [m for m in turn.values if m.kind != "number" or abs(m.readings[0]) > 31]
            taken += [said for said in telling if any(agrees(part, said) for part in self.named_values)]
            self._unused[turn.turn] = [
                said for said in turn.values if turn.is_value(said) and not any(overlap(said, other) for other in taken)
            ]
        return self._unused[turn.turn]

    def derives(self, part: list[Mention]) -> bool:
        """Whether the user asked for a sum or a shift in time that comes to `part`."""
        known = [
            *self.named_values,
            *(said for turn in reversed(self.evidence.spoken[-6:]) for said in turn.values),
            *self.record_values,
        ]
        numbers = [said.readings[0] for said in known if said.kind == "number"]
        for turn in self.evidence.user[-3:]:
            if part[0].kind == "number":
                sums = computed(turn.text, turn.values, numbers)
                if part[0].unit == "%" and not _LOWERING.search(turn.folded):
                    sums |= {level for level, words in _LEVELS.items() if words.search(turn.folded)}
                scale = 100 if part[0].unit in HUNDREDTHS else 1
                if any(abs(total * scale - part[0].readings[0]) < 0.011 for total in sums):
                    return True
            elif giving(shifted(turn.text, turn.values, [m for m in known if m.kind in ("date", "time")]), part):
                return True
        return False
