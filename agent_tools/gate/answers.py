"""What a user's answer to the gate's question comes to."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from agent_tools.context import Call
from agent_tools.gate.arguments import Style, arguments_of, replaced
from agent_tools.gate.choices import FILLERS, Pick, find_option
from agent_tools.gate.evidence import Said, agrees
from agent_tools.gate.new_values import names_of, new_list, new_values
from agent_tools.gate.questions import offered_options, proposed_as_option
from agent_tools.gate.replies import (
    LONGEST_ANSWER,
    Reply,
    is_harmless,
    is_statement,
    read_reply,
    split_correction,
    split_remark,
    without_asides,
    without_opening,
)
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Option, Path, Pending, Verdict
from agent_tools.resolve.result import Resolver
from agent_tools.text import spaced, stems, words
from agent_tools.values import parse_value

_SYNONYMS = (
    "message sms text tell msg email mail",
    "call ring phone dial",
    "delete remove bin trash erase",
    "book reserve",
    "pay transfer payment",
    "order buy place purchase",
    "move reschedule push shift",
    "navigate drive directions",
    "set start run",
    "play hear listen",
    "open show see view",
    "turn switch",
    "create schedule",
    "request submit",
    "restart reboot",
    "pair connect",
    "resume play continue listen",
    "rent hire",
    "enroll register",
    "close shut",
    "enable activate",
)
_UNDOING = {
    *"cancel delete remove stop skip decline reject unsubscribe archive block clear off end return".split(),
    *"revoke wipe erase uninstall".split(),
}
_NEUTRAL = stems("mark put give run change lower raise")
_OPPOSITES = {"on": "off", "off": "on", "up": "down", "down": "up", "in": "out", "out": "in"}
_OTHER_END = {"to": "from", "destination": "from", "from": "(?:to|into)", "source": "(?:to|into)"}
# After these words, what looks like a reason may take back or alter what came before it.
_SECOND_THOUGHT = re.compile(
    r"(?i)\d|['’]ll\b|\b(?:but|and|or|instead|rather|only|also|first|actually|should|will|want|need|mean|meant|prefer|"
    r"back|lied|scrap|wrong|new|chang\w+|keep|myself|kidding|joking|think|guess|wait|no|not|\w+n['’]?t|never|if|after|"
    r"before|when)\b"
)
# These may only acknowledge the question: "ok, I'm leaving".
_LUKEWARM = re.compile(r"(?i)(?:(?:ok\w*|k|fine|right|all ?right\w*|sure|cool|great|good|mhm|uh huh|thanks)\W*)+")
_CONTENT = re.compile(r"(?i)(?:\b(?:is|are)|'s) (?:fine|good|ok|okay)\b")
_PRAISE = re.compile(
    r"(?i)(?<!that)(?<!\bit)(?<!,) (?:(?:sounds|would be|will be) (?:nice|lovely|fun|good|great|perfect)|(?:would |"
    r"will )?works? (?:better|best))\b|\bi'?m in the mood for\b"
)
_ACQUIRING = set("book reserve order buy rent play enroll register schedule select choose use navigate".split())
_READING = re.compile(r"(?i)\bit(?:'?s| is) (?:.*\b(?:now|currently|still|moment)\b|(?:at|on|set to) \d+(?:%|\W*$))")
_COMPLAINT = re.compile(
    r"(?i)^(?:(?:(?:that|it)(?:'?s| is) |(?P<old>[^,]+?) is )?(?:(?:way |a bit |a little )?too \w+|not enough)|"
    r"(?:a bit |a little )?(?:(?:low|high|loud|quiet|warm|cool|dimm|bright|long|short)er)(?=, (?:like|say|"
    r"make it)))[,.;!] (?=\S)"
)
# Words that tie an option to a fact of its own, as in "the one going to Austin".
_LINKS = re.compile(
    r"(?i)\b(?:(?:(?<=one )|(?<=one that )|(?<=one that's ))"
    r"(?:going|goes|belongs|assigned|written|hosted|taught|shared|owned|due|over)(?= (?:to|by|with|on|in|at) )|"
    r"(?<=go )ahead(?= with )|^under(?= my )|(?<=\d )(?:dollar|buck|euro|pound)s?|pics|let me(?= see| hear| have)|"
    r"we'll(?= take| go| need| have| do))\b"
)
_TAKING = re.compile(r"(?i)\b(?:(?:pull|bring) up|get(?! .*\b(?:rid|back|out|off|from)\b))\b")
_AT_A_NUMBER = re.compile(r"(?i)^(?:but )?(?:at|in|on|from|around) \W?\d")
_KEPT = re.compile(r"(?i)\b(?:keep|leave) ([^,.;]+?)(?:[,.;]| and |$)")
_FOND = re.compile(
    r"(?i)\b(?:(?:need|want|like|use|prefer)s?|best|works|take(?! .*(?:off|out))|have|has (?:his|hers|it)|get(?! rid)|"
    r"(?:be|sounds) (?:great|good|perfect)|(?:is|['’]s) (?:fine|good|ok|okay|better))\b(?! to\b)"
)
_ADJUSTING = re.compile(
    r"(?i)\b(?:move|turn|bump|push|raise|lower|drop|bring|update|go|upgrade|downgrade|increase|decrease|reduce|crank) "
    r"(?:it |that |me )?(?:up |down |back )?to\b|^(?:up|down) to\b|\baim for\b"
)
_DESCRIBED = re.compile(r"(?i)\b(?:the|that) (?:\S+ ){1,2}one\b|\bthe one\b|\bend(?:s|ing)\b")
_PARTICLE = re.compile(
    r"^((?:print|send|ship|mail)(?: it| them)?(?= out| off)|(?:book|set|sign|start|open|call|lock|heat|warm|fill|"
    r"charge|close)(?: it| me| them)?(?= up)) \w+$"
)
_PLACE = re.compile(
    r"(?:(?:the|number|option) )?(?:[1-5](?: st| nd| rd| th)?|one|two|three|first|second|third|fourth)(?: one)?"
)
_CARDINALS = {said: str(n) for n, word in enumerate("one two three four five".split(), 1) for said in (word, str(n))}
_OTHER = re.compile(r"(?:i meant? )?(?:the )?other(?: \w+)?")
_NEW_WORDING = re.compile(
    r"\b(?:say|write|make it|change it to|it should (?:be|say))\b[:,]?\s+[\"“']?(.+?)[\"”']?\s*(?:instead)?\.?$", re.I
)


@dataclass(frozen=True, slots=True)
class Understood:
    """`run` an option, `confirm` it first, ask `which` again with `changes` made, `decline`, or it was `unclear`."""

    outcome: Literal["run", "confirm", "which", "decline", "unclear"]
    option: Option | None = None
    changes: dict[Path, Any] | None = None


def _changed(call: Call, changes: dict[Path, Any]) -> Option:
    return Option(call=replaced(call, changes), probability=1)


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word.lower())


def _as_labelled(text: str, known: set[str]) -> str:
    """The text with "radio lab" and "ofice" spelt as the `known` words are."""
    for first, second in re.findall(r"(\w+)[ -](?=(\w+))", text):
        if (first + second).lower() in known and first.lower() not in known:
            text = re.sub(rf"\b{first}[ -]{second}\b", first + second, text)
    spelt = {_undoubled(word): word for word in sorted(known) if len(word) > 4 and word.isalpha()}
    return re.sub(r"\w+", lambda w: w[0] if w[0].lower() in known else spelt.get(_undoubled(w[0]), w[0]), text)


class _Question:
    """An open question. `options` are those that a reply can pick, the `listed` ones first."""

    def __init__(self, verdict: Verdict, pending: Pending, situation: Situation, resolver: Resolver) -> None:
        self.text, self.pending, self.situation, self.resolver = verdict.question or "", pending, situation, resolver
        offered = offered_options(verdict.options, pending)
        self.path = offered[0].argument
        if pending.offered == [0]:
            self.path = next((option.argument for option in verdict.options if option.entity), None)
            offered = [proposed_as_option(verdict.options, pending, self.path)]
        # No one picks, unseen, a value from text that the question warns of.
        unlisted = [
            o for n, o in enumerate(verdict.options) if n not in pending.offered and o.entity and o.scene > 0.02
        ]
        self.options, self.listed = [*offered, *(o for o in unlisted if o.argument == self.path)], len(offered)
        assert offered[0].call
        self.call, self.now = offered[0].call, situation.current_time()
        self.arguments = arguments_of(self.call, situation.tool, self.now)
        name = spaced(self.call.name).split()
        # To "cancel order", "buy" is no synonym.
        doing = (set(name) & _UNDOING or set(name)) | ({"turn"} if {"on", "off"} & set(name) else set())
        self.acquiring = bool(_ACQUIRING.intersection(name[:1]))
        name += {"enable": ["turn", "on"], "disable": ["turn", "off"]}.get(name[0] if name else "", [])
        self.verbs = frozenset(name).union(*(group.split() for group in _SYNONYMS if set(group.split()) & doing))
        fixed = [f"{a.name} {a.text[:200] if a.path != self.path else ''}" for a in self.arguments]
        self.about = stems(" ".join([*self.verbs, situation.tool.description[:100] if situation.tool else "", *fixed]))
        self.context = [Said(m.role, 0, m.text, self.now) for m in situation.messages[-8:] if m.role == "user"]
        # "Remind me" repeats "create reminder", and "mark it" says nothing that the request did not.
        asked = stems(self.context[-1].words[:3]) if self.context else set()
        self.about |= {s for s in asked if s in _NEUTRAL or any(re.fullmatch(f"{s}(?:er|ion|ment)", n) for n in name)}
        self.about.update(*(names_of(argument, self.context) for argument in self.arguments))
        # What the request called the thing: the "song" of "skip this song".
        for turn in self.context[-1:]:
            self.about |= stems(re.findall(r"\b(?:the|my|this|that) (\w+)\W*$", turn.folded[-60:]))

    def is_contrary(self, text: str) -> bool:
        """Whether the reply, in familiar words, may ask for the reverse of the action or only state a fact."""
        said = text.lower()
        particles = [_OPPOSITES[verb] for verb in self.verbs & _OPPOSITES.keys()]
        reverse = [
            rf"\b(?:turn|switch|log|sign|check) (?:it |them |that )?{p}\b|\b{p}\W*(?:please)?\W*$" for p in particles
        ]
        reverse += [rf"\b{v[2:]} (?:the|my|it)\b" for v in self.verbs if v.startswith("un") and v.isalpha()]
        role = spaced(str(self.path[-1])).split() if self.path else []
        reverse += [f"^{_OTHER_END[word]} " for word in role if word in _OTHER_END]
        if self.verbs & _UNDOING:
            nouns = {"send", *spaced(self.call.name).split()} - _UNDOING - {"turn", "switch"}
            reverse += [rf"^(?:please |just )?{re.escape(n)}(?: (?:the|my|it|them|that|this)\b|\W*$)" for n in nouns]
        fond = bool(self.verbs & _UNDOING and _FOND.search(said))
        labels = " ".join(option.label for option in self.options)
        return fond or is_statement(said, labels) or any(re.search(pattern, said) for pattern in reverse)

    def pick(self, text: str) -> Pick | None:
        if not self.path and self.listed == 1:
            return None
        entities = [option.entity for option in self.options if option.entity]
        # A record with a "submitter" was "submitted".
        roles = {re.sub("(?:er|ee|or)$", "", word) for e in entities for word in spaced(" ".join(e.facts)).split()}
        about = self.about | stems(roles if "the one" in text.lower() else "")
        text = _as_labelled(_LINKS.sub("", text), set(words(" ".join(option.label for option in self.options))))
        # In "period 2" the number belongs to a name, and is no place in the list.
        facts = [o.entity.facts.values() if o.entity else () for o in self.options]
        exact = [n for n, own in enumerate(facts) if " " in text and any(words(f[:60]) == words(text) for f in own)]
        if len(exact) == 1 and exact[0] < self.listed and not _PLACE.fullmatch(" ".join(words(text))):
            return Pick(exact[0], sure=True)
        found = find_option(text, self.options, self.listed, self.text, about, self.resolver, self.now)
        return found or self.pick_by_time(text)

    def pick_by_time(self, text: str) -> Pick | None:
        """The one record that has the time of day that `text` gives, where that is all it says."""
        times = [
            m for m in Said("user", 0, text, self.now).values if m.kind == "time" and re.search("(?i):|[ap]m", m.text)
        ]
        if len(times) != 1 or "not" in words(text) or stems(text.replace(times[0].text, "")) - FILLERS - {"work"}:
            return None
        fitting = {
            n
            for n, option in enumerate(self.options)
            for fact in (option.entity.facts.values() if option.entity else ())
            if any(m.kind == "time" and agrees(m, times[0]) for m in parse_value(fact[:60], self.now))
        }
        return Pick(fitting.pop(), sure=True) if len(fitting) == 1 else None

    def is_agreement(self, reply: Reply) -> bool:
        """A yes that adds nothing, or the action said back, as in "send it"."""
        said = " ".join(reply.rest)
        terms = stems(_PARTICLE.sub(r"\1", said))
        if reply.yes or (not reply.no and re.fullmatch(r"(?:thats|that is) the right \w+", said)):
            sizes = {str(len(v)) for v in self.call.arguments.values() if isinstance(v, list)}
            counted = [word for word, n in _CARDINALS.items() if n in sizes and "all" in terms]
            whole = " ".join(["both all everyone", *counted]) if sizes else ""
            plain = self.about | stems(f"send thats do make go right lets want like sounds looks good whatever {whole}")
            contact = any(argument.style is Style.CONTACT for argument in self.arguments)
            plain |= stems("address number" if contact and {"right", "thats"} & set(reply.rest) else "")
            return terms <= plain and "but" not in reply.rest
        verb = reply.rest[0] if reply.rest else ""
        echo = verb in self.verbs | {"send"} and set(reply.rest[1:2]) <= {"it", "them", "that", "this", "the"}
        # A bare "cancel" or "cancel that" may be meant for the question.
        own = not read_reply(verb).stop or bool(terms - stems(verb))
        return echo and own and not reply.no and terms <= self.about | {"send"}

    def with_bare_number(self, reply: Reply) -> Understood | None:
        """To "2 or 1?", "one" is a value and not a place in the list. One that was not listed is read back."""
        number = _CARDINALS.get(" ".join(reply.rest))
        asked = [a for a in self.arguments if a.path == self.path and a.style in (Style.NUMBER, Style.TIME)]
        if not number or not asked or self.listed == 1 or self.options[0].entity:
            return None
        changes, _ = new_values(Said("user", 0, number, self.now), asked, [], self.context)
        if not changes:
            return Understood("unclear")
        changed = _changed(self.call, changes)
        return Understood("run" if any(o.call == changed.call for o in self.options) else "confirm", changed)

    def with_part_of_a_time(self, text: str) -> Understood | None:
        """A day or an hour alone picks the one timestamp that has it. It cannot stand for the other part too."""
        said, results, kept = Said("user", 0, text, self.now), set(), []
        for call in filter(None, (option.call for option in self.options[: self.listed])):
            arguments = arguments_of(call, self.situation.tool, self.now)
            asked = next((a for a in arguments if a.path == self.path and a.style is Style.TIME), None)
            changes, _ = new_values(said, arguments, self.pending.doubts, self.context)
            if not asked or asked.path not in changes:
                return None
            results.add(changes[asked.path])
            kept += [_changed(call, changes)] if changes[asked.path] == asked.value else []
        if len(results) == 1:
            return None
        return Understood("run", kept[0]) if len(kept) == 1 else Understood("unclear")

    def with_new_values(self, text: str, reply: Reply) -> Understood | None:
        if self.listed == 1 and (edited := new_list(without_opening(text).removeprefix("but "), self.call.arguments)):
            return Understood("run" if edited[1] else "confirm", _changed(self.call, edited[0]))
        changes, rest = new_values(Said("user", 0, text, self.now), self.arguments, self.pending.doubts, self.context)
        changed = _changed(self.call, changes)
        is_option = not self.options[0].entity and any(option.call == changed.call for option in self.options)
        if not changes or (self.listed > 1 and _PLACE.fullmatch(" ".join(reply.rest)) and not is_option):
            return None
        left = read_reply(rest, self.verbs).rest
        chosen = self.pick(" ".join(word for word in left if word not in ("but", "and")))
        # In "the 2pm one" and in a card's last digits, the value says which, and changes nothing.
        facts = {fact for option in self.options if option.entity for fact in option.entity.facts.values()}
        digits = re.fullmatch(r"\d{4}", text.strip()) and text.strip() in facts
        if facts and (digits or (_DESCRIBED.search(text) and not chosen)):
            return None
        # To "sell 15 shares", "at 120" is a price.
        counts = any(a.path in changes and a.style is Style.NUMBER for a in self.arguments)
        added = re.match(r"(?i)(?:and|or) (?!make|set|change)", without_opening(text))
        odd = 0 in changes.values() or added or (counts and _AT_A_NUMBER.match(without_opening(text)))
        outcome: Literal["run", "confirm"] = "confirm" if odd else "run"
        if stems(left) <= FILLERS | self.about | stems(" ".join(_ADJUSTING.findall(text))):
            if self.listed > 1 and self.path not in changes:
                return Understood("which", changes=changes)
            if self.listed > 1 and (partial := self.with_part_of_a_time(text)):
                return partial
            return None if self.listed == 1 and reply.no and changed.call == self.call else Understood(outcome, changed)
        if not chosen or not (picked := self.options[chosen.option].call):
            return None
        return Understood(outcome if chosen.sure else "confirm", _changed(picked, changes))

    def with_choice(self, text: str, reply: Reply) -> Understood | None:
        if self.listed == 1 and len(self.options) > 1 and _OTHER.fullmatch(" ".join(reply.rest)):
            return Understood("confirm", self.options[1])
        text = without_opening(text)
        text = re.sub(r"(?i)\bget rid of\b", "", text) if "delete" in self.verbs else text
        chosen = self.pick(_KEPT.sub("", text))
        if kept := _KEPT.search(text):
            spared = self.pick(kept[1])
            if not (chosen and spared and spared.sure and spared.option != chosen.option):
                return None
        if chosen is None or (self.listed == 1 and chosen.option == 0 and reply.no):
            return None
        option = self.options[chosen.option]
        # "Aspen is fine" takes a room, but "Luna is fine" may say that she needs no vet.
        noun = stems(spaced(str(self.path[-1]))) - stems("id place item option") if self.path else set()
        taken = self.acquiring and noun <= stems(self.verbs)
        sure = chosen.sure and (taken or not option.entity or not _CONTENT.search(text))
        return Understood("run" if sure else "confirm", option)

    def with_new_wording(self, text: str) -> Understood | None:
        texts = [argument for argument in self.arguments if argument.style is Style.PROSE]
        wording = _NEW_WORDING.search(text) if self.listed == 1 and len(texts) == 1 else None
        return Understood("confirm", _changed(self.call, {texts[0].path: wording[1]})) if wording else None

    def read(self, text: str) -> Understood:
        if not self.verbs & _UNDOING:
            text = _PRAISE.sub("", _TAKING.sub("", text) if self.acquiring or "open" in self.verbs else text)
        reply = read_reply(text, self.verbs)
        refusing = reply.no or (reply.stop and not reply.hesitant)
        otherwise = Understood("decline" if refusing and not reply.yes else "unclear")
        if self.listed == 1 and text.lower().startswith("skip the ") and "skip" not in self.verbs:
            edited = new_list(text, self.call.arguments)
            return Understood("run", _changed(self.call, edited[0])) if edited and edited[1] else otherwise
        if reply.hesitant or reply.stop or (reply.yes and reply.no):
            return otherwise
        if self.is_contrary(without_opening(text)):
            return self.with_new_wording(text) or otherwise
        if self.listed == 1 and self.is_agreement(reply):
            return Understood("run", self.options[0])
        if not reply.rest:
            return otherwise
        found = self.with_bare_number(reply) or self.with_new_values(text, reply) or self.with_choice(text, reply)
        if found and found.outcome != "confirm":
            return found
        return self.with_new_wording(text) or found or otherwise

    def with_correction(self, text: str) -> Understood | None:
        """In "45, no, 40" the second answer stands, if it replaces all that the first one changed."""
        if not (parts := split_correction(text)):
            return None
        first, second = (self.read(part) for part in parts)
        if first.outcome != "run" or second.outcome != "run" or not (first.option and second.option):
            return None
        before, after = (
            {k for k, v in (found.call or self.call).arguments.items() if v != self.call.arguments.get(k)}
            | ({self.path[0]} if self.path and self.listed > 1 else set())
            for found in (first.option, second.option)
        )
        return second if before <= after and after and first.option.call != second.option.call else None

    def with_complaint(self, text: str) -> Understood | None:
        """A new value after what is wrong with the old one: "375 is too low, make it 400"."""
        if self.listed > 1 or not (complaint := _COMPLAINT.match(text := without_opening(text))):
            return None
        if complaint["old"] and not ((old := self.read(complaint["old"]).option) and old.call == self.call):
            return None
        found = self.read(text[complaint.end() :])
        return found if found.option and found.option.call != self.call else None

    def with_reason(self, text: str) -> Understood | None:
        """An answer and then a remark. It runs only if the remark is plainly a reason; otherwise it is read back."""
        if not (parts := split_remark(text)) or (found := self.read(parts[0])).outcome != "run":
            return None
        answer, because, remark = parts
        said, reply = Said("user", 0, remark, self.now), read_reply(remark)
        other = self.pick(remark)
        names_other = other and not other.guessed and self.options[other.option] != found.option
        if not names_other and not _LUKEWARM.fullmatch(answer) and is_harmless(remark, bool(self.verbs & _UNDOING)):
            return found
        wavers = reply.hesitant or reply.stop or _SECOND_THOUGHT.search(remark)
        doubtful = wavers or said.values or said.stems & self.about or names_other
        about_someone = re.match(r"(?i)(?:i|it|s?he|they|we|that)(?:m|s|re)?\b", remark)
        ordered = because or (about_someone and stems(answer) & stems(self.verbs))
        return found if ordered and not doubtful else Understood("confirm", found.option)


def understand(text: str, verdict: Verdict, pending: Pending, situation: Situation, resolver: Resolver) -> Understood:
    """Read the answer. It leads to a call only if nothing is left over that could change its sense."""
    if len(text) > LONGEST_ANSWER:
        return Understood("unclear")
    question = _Question(verdict, pending, situation, resolver)
    # An option's own name may hold a word such as "stop" or "no".
    named = [o for o in question.options[: question.listed] if o.label.casefold() == text.strip().casefold()]
    if question.listed > 1 and len(named) == 1 and read_reply(text).rest:
        return Understood("run", named[0])
    if question.with_new_wording(text):
        return question.read(text)
    reading, text = _READING.search(text.replace("’", "'")), without_asides(text)
    found = question.read(text)
    if found.outcome not in ("run", "which"):
        found = question.with_correction(text) or question.with_complaint(text) or question.with_reason(text) or found
    # "It's at 60 now" may report the present value, and not ask for it.
    if reading and found.outcome == "run" and found.option and found.option.call != question.call:
        found = Understood("confirm", found.option)
    # Reading back the very call that was asked about is asking again, and counts as such.
    repeats = found.outcome == "confirm" and found.option and found.option.call == question.call
    return Understood("unclear") if repeats and question.listed == 1 else found
