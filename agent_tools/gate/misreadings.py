"""The ways in which a call can be made of the user's own words, and still not say what they said."""

import re
from functools import cached_property

from agent_tools.gate.action_words import verbs_of
from agent_tools.gate.addressee import SENDING, addressee_signs
from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.evidence import Said, giving, record_stems
from agent_tools.gate.targets import Target
from agent_tools.gate.trace import Trace, is_denied
from agent_tools.gate.wording import is_source
from agent_tools.text import STOP_WORDS, dotless, spaced, stems
from agent_tools.values import Mention, computed, same_value

_CLAUSE = re.compile(r"(.+?)(?:,? (?:and|then|plus) |[,;] |$)")
_TOKEN = re.compile(r"\w+(?:[.,'’-]\w+)*")
_NEXT_WORD = re.compile(r"^ ([a-z]+)\b")
_NAMES = re.compile(r"\b[A-Z][a-z]+(?:, [A-Z][a-z]+)*,? (?:and|&) [A-Z][a-z]+\b")
_IDENTIFIER = re.compile(r"(?<![\w@.-])[a-z\d]+(?:_[a-z\d]+)+(?![\w@])")
_FORCING = re.compile(r"(?<= --)(?:force|hard|no-verify)\b|(?<=push -)f\b")
_EVERY_ROW = re.compile(r"(?is)\s*(?:delete from \S+\s*$|update \S+ set (?!.*\bwhere\b))")
_SWEEPING = stems("all every everything everyone whole entire empty clear wipe truncate")
_COUNTING = stems(
    "party people guests persons seats covers passengers adults children tickets shares qty count quantity number"
)
_TIMING = stems("hour time start end begin when minute second until clock")
_AT = re.compile(r"(\w*) ?(?:\bat|@) ?$")
_CHANGE = re.compile(r"\b(from|(replace|swap|exchange|trade))\b.+? ((?(2)(?:with|for|by)|(?:to|until|till))) ")
_STEP_NAMES = stems(
    """by delta change step offset increment decrement increase decrease raise lower reduce extend extension extra
    additional difference adjustment relative discount coupon tip fee snooze delay shift postpone"""
)
_STEPPING_TOOLS = (_STEP_NAMES | stems("add adjust remove top up down skip rewind forward")) - stems("change")
_SETTING_TOOLS = stems("set update change edit modify scale resize")
_COMPARED = re.compile(
    r"(?: [a-z]+)? (?:less|fewer|more(?= than)|higher|lower|cheaper|dearer|bigger|smaller|longer|shorter|faster|slower|"
    r"warmer|hotter|cooler|colder|louder|quieter|brighter|dimmer)\b(?! (?!than|please|in|for|on|this|and)[a-z])"
)
_LEFT_ALONE = re.compile(r"(?:['’]s| is| are| can| looks?)(?: \w+)? (?:fine|ok|okay|good|great|well|wait|stay)\b")
_FORMER = re.compile(r"\b(?:from|the|is|was|too|off) $")
_MOST_RIVALS = 50
_LONGEST_TURN = 400
_MOST_ARGUMENTS = 50


def _place(clause: Said, start: int) -> int:
    return len(_TOKEN.findall(clause.folded[:start]))


def _link(clause: Said, value: int, name: int) -> tuple[int, list[str]]:
    """How far a name stands from a value, and the small words between them, such as the "to" of "25 to Jo"."""
    between = _TOKEN.findall(clause.folded)[min(value, name) + 1 : max(value, name)]
    return name - value, [word for word in between if word in STOP_WORDS]


class Misreadings:
    """Compares the arguments of one call with the user's last turn."""

    def __init__(self, values: CallValues) -> None:
        self.values, self.evidence = values, values.evidence
        is_short = len(self.evidence.latest.text) <= _LONGEST_TURN and len(values.arguments) <= _MOST_ARGUMENTS
        self.text = self.evidence.latest.text if is_short else ""
        sends = self.text and stems(self.evidence.action) & SENDING
        self._written = " ".join(a.text[:_LONGEST_TURN] for a in values.arguments if sends and a.style is Style.PROSE)

    @cached_property
    def _clauses(self) -> list[Said]:
        return [Said("user", -1, clause, self.evidence.now) for clause in _CLAUSE.findall(self.text)]

    @cached_property
    def _heard(self) -> set[str]:
        return self.evidence.user_stems | (self.evidence.prompt.stems if self.evidence.prompt else set())

    def _unit_clashes(self, argument: Argument, trace: Trace) -> bool:
        """As for `minutes=2` after "two hours": the user said that very number, and it does not give the value."""
        if argument.style is not Style.NUMBER or trace.said or trace.signs["derived"]:
            return False
        said = (m for turn in self.evidence.user[-3:] for m in turn.values if m.unit)
        return any(same_value(m, part) for m in said for part in argument.parts if part.unit)

    def _is_operand(self, number: Mention, said: Said) -> bool:
        """Whether the number is a step from some other value. "Send 20 more" may be a second payment of 20."""
        after, prompt = said.folded[number.end :], self.evidence.prompt
        if _COMPARED.match(after):
            return True
        is_setting = bool(stems(self.evidence.action) & _SETTING_TOOLS)
        is_amending = prompt and "?" in prompt.text and any(m.kind == "number" for m in self.values.unused(prompt))
        # "Add 2 teas" counts something new.
        counts = not number.unit and stems(_NEXT_WORD.findall(after)) - stems("more extra off")
        is_worded = said.folded.endswith(" by ", 0, number.start) or ((is_setting or is_amending) and not counts)
        # From 100, a step comes to the same whether or not it is in percent.
        steps = (abs(total - 100) for total in computed(said.text, said.values, [100])) if is_worded else ()
        return any(abs(step - abs(number.readings[0])) < 0.011 for step in steps)

    def _is_a_step(self, argument: Argument, said: Said | None) -> bool:
        """As for `level=5` after "raise it by 5", unless the tool takes a step and not a total."""
        if argument.style is not Style.NUMBER or not said or len(said.text) > _LONGEST_TURN:
            return False
        about = stems(f"{argument.name} {argument.description[:200]}")
        if about & _STEP_NAMES or stems(self.evidence.action) & _STEPPING_TOOLS:
            return False
        numbers = [m for m in said.values if m.kind == "number" and giving([m], argument.parts)]
        is_step = bool(numbers) and all(self._is_operand(number, said) for number in numbers)
        return is_step and not self.values.derives(argument.parts)

    def _offers(self, argument: Argument, clause: Said) -> list[tuple[bool, int]]:
        """Each value in the clause that could fill the argument: whether it is the call's, and its place in words."""
        if argument.style is Style.NUMBER:
            names = [(clause.find(a.text), a.text) for a in self.values.arguments if a.style is Style.NAME]
            found = [
                (bool(giving([m], argument.parts)), m.start)
                for m in clause.values
                if m.kind == "number" and not any(0 <= start <= m.start < start + len(name) for start, name in names)
            ]
        else:
            found = [(choice == argument.value, clause.find(spaced(str(choice)))) for choice in argument.choices[:50]]
        return [(is_own, _place(clause, start)) for is_own, start in found if start >= 0]

    def _is_mispaired(self, argument: Argument) -> bool:
        """As for Jo's 40 after "pay Jo 25 and Al 40": where Jo stands to the 25, someone else stands to the 40."""
        if argument.style not in (Style.NUMBER, Style.CHOICE) or len(self._clauses) < 2:
            return False
        names = [a.text for a in self.values.arguments if a.style is Style.NAME and a.path[:-1] == argument.path[:-1]]
        offers = [(clause, *offer) for clause in self._clauses for offer in self._offers(argument, clause)]
        own = [(clause, place) for clause, is_own, place in offers if is_own]
        if len(own) != 1:
            return False
        [(home, place)] = own
        links = [
            _link(clause, other, _place(clause, start))
            for clause, _, other in offers
            for name in names
            if clause is not home and (start := clause.find(name)) >= 0 and home.find(name) < 0
        ]
        gaps = {gap for gap, between in links if _link(home, place, place + gap)[1] == between}
        beside = [word for n, word in enumerate(_TOKEN.findall(home.text)) if n - place in gaps and word.isalpha()]
        return bool(stems(" ".join(beside)) - self.values.call_stems - stems(self.evidence.action))

    def _is_in_another_clause(self, target: Target) -> bool:
        """Whether the clause that has the call's verb or value names a rival, and the record has a clause of its own.

        As for approving Al's leave after "approve Jo's and deny Al's", or for the front's 20 after "front 10, back 20".
        """
        if len(self._clauses) < 2 or not 0 < len(target.rivals) <= _MOST_RIVALS:
            return False
        own, rivals = record_stems(target.holder.entity), [record_stems(rival) for rival in target.rivals]
        hits = [(c, {term for term in c.stems if not term.isdecimal()}) for c in self._clauses]
        mine = [c for c, terms in hits if (own & terms).difference(*rivals)]
        theirs = [c for c, terms in hits if any((rival & terms) - own for rival in rivals) and c not in mine]
        if not mine or not theirs:
            return False
        tool = self.evidence.situation.call.name
        verb = stems(verbs_of(tool)) - stems(self.evidence.action.split()[1:])
        others = stems(dotless(other.name).partition(" ")[0] for other in self.evidence.situation.other_tools) - verb
        # In a reply, "is fine" agrees.
        spares = not self.evidence.prompt
        if any(c.stems & verb for c in theirs) and all(
            not c.stems & verb and (stems(c.words[:1]) & others or (spares and _LEFT_ALONE.search(c.folded)))
            for c in mine
        ):
            return True
        for argument in self.values.arguments:
            here, there = ([is_own for c in side for is_own, _ in self._offers(argument, c)] for side in (mine, theirs))
            if here and not any(here) and any(there):
                return True
        return False

    def _has_other_choice(self, argument: Argument) -> bool:
        """As for `cabin="first"` after "the 12:40, standard"."""
        latest = self.evidence.latest
        is_one_request = self.text and not {"and", "or"} & set(latest.words)
        if not is_one_request or stems(spaced(argument.text)) & self.evidence.user_stems:
            return False
        others = [spaced(choice) for choice in argument.choices[:50] if isinstance(choice, str) and len(choice) > 3]
        starts = (latest.find(other) for other in others if not stems(other) <= self.values.call_stems)
        return any(
            start >= 0 and not is_denied(latest, start) and not _FORMER.search(latest.folded[:start])
            for start in starts
        )

    def _counts_another(self, argument: Argument) -> bool:
        """As for `rooms=3, guests=2` after "2 rooms for 3 guests"."""
        if argument.style is not Style.NUMBER or not self.text:
            return False
        latest, own = self.evidence.latest, stems(argument.name)
        others = (a for a in self.values.arguments if a.style is Style.NUMBER and a.text != argument.text)
        nouns = stems(a.name.rpartition(" ")[2] for a in others) - own
        said = [m for m in latest.values if m.kind == "number" and giving([m], argument.parts)]
        return bool(said) and all(
            stems(_NEXT_WORD.findall(latest.folded[m.end :])) & nouns
            and not stems(latest.folded[: m.start].split()[-1:]) & own
            for m in said
        )

    def _takes_a_time_or_price(self, argument: Argument) -> bool:
        """As for `room=2` after "room 4 for 2pm", or a count of 7 after "the four of us at 7" or "5 shares at 7"."""
        if argument.style is not Style.NUMBER or not self.text or (own := stems(argument.name)) & _TIMING:
            return False
        latest = self.evidence.latest
        found = [m for m in latest.values if m.kind in ("number", "time")]
        said = [m for m in found if giving([m], argument.parts)]
        leads = [_AT.search(latest.folded[: m.start]) for m in said]
        is_after_at = own & _COUNTING and all(lead and not stems(lead[1]) & own for lead in leads)
        is_taken = said and (is_after_at or all(m.kind == "time" for m in said))
        has_another = any(m.kind == "number" and m not in said for m in found)
        return bool(is_taken) and has_another and not self.values.derives(argument.parts)

    def _lies_in(self, argument: Argument, start: int, end: int) -> bool:
        latest = self.evidence.latest
        if argument.style in (Style.NUMBER, Style.TIME):
            inside = [m for m in latest.values if start <= m.start < end]
            return all(giving(inside, [part]) for part in argument.parts) and bool(argument.parts)
        return bool(stems(argument.text)) and stems(argument.text) <= stems(latest.folded[start:end])

    def _is_reversed(self, argument: Argument) -> bool:
        """As for `old="b", new="a"` after "replace a with b", or "from a to b"."""
        changes = [*_CHANGE.finditer(self.evidence.latest.folded)] if self.text and is_source(argument) else []
        if len(changes) != 1:
            return False
        [change] = changes
        old, new = (change.end(1), change.start(3)), (change.end(3), len(self.text))
        ends = [a for a in self.values.arguments if is_source(a) is False and a.style is argument.style]
        is_new = self._lies_in(argument, *new) and not self._lies_in(argument, *old)
        return is_new and any(self._lies_in(end, *old) and not self._lies_in(end, *new) for end in ends)

    def _leaves_out(self, argument: Argument) -> bool:
        """Whether a list has only some of the names in an "Ana, Raj and Tom"."""
        if not isinstance(argument.path[-1], int):
            return False
        # The first word has its capital whether or not it is a name.
        lists = map(stems, _NAMES.findall(self.text[1:]))
        return any(names & stems(argument.text) and names - self.values.call_stems for names in lists)

    def _is_cut_short(self, argument: Argument) -> bool:
        """As for `events` after "events_tmp"."""
        own = stems(argument.text)
        if argument.style not in (Style.NAME, Style.CODE) or not own or self.evidence.latest.find(argument.text) >= 0:
            return False
        longer = map(stems, _IDENTIFIER.findall(self.text.lower()))
        return any(own < terms and terms - self.values.call_stems for terms in longer)

    def _is_drastic(self, argument: Argument) -> bool:
        """Whether a command is forced, or changes every row, and nobody said so."""
        forced = (stems("force" if flag == "f" else flag) for flag in _FORCING.findall(argument.text[:2000]))
        sweeps = _EVERY_ROW.match(argument.text[:2000]) and not self._heard & _SWEEPING
        return any(not terms <= self._heard for terms in forced) or bool(sweeps)

    def signs(self, argument: Argument, target: Target | None, trace: Trace) -> dict[str, float]:
        return {
            **(addressee_signs(argument, target, self.text, self._written) if self._written else {}),
            "unit_clashes": self._unit_clashes(argument, trace),
            "mispaired": self._is_mispaired(argument)
            or self._counts_another(argument)
            or self._takes_a_time_or_price(argument),
            "reversed": self._is_reversed(argument),
            "other_clause": target is not None and self._is_in_another_clause(target),
            "passes_over_choice": not trace.said and not trace.signs["read_back"] and self._has_other_choice(argument),
            "step_as_total": self._is_a_step(argument, trace.said),
            "leaves_out": self._leaves_out(argument),
            "cut_short": self._is_cut_short(argument),
            "drastic": not trace.said and self._is_drastic(argument),
        }
