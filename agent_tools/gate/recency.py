"""Which was named last in the conversation: the value in the call, or another that could stand in its place."""

import re
from functools import cached_property

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.evidence import Said, giving, held, value_key
from agent_tools.gate.trace import Trace, is_denied
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.text import spaced, stem, stems, words

_NAME = re.compile(r"(?:(\w+)[,:]? )(?<![.!?] )((?:[A-Z][\w'&-]+)(?: (?:[A-Z][\w'&-]*|of|de|the)(?![a-z]))*)")
_NO_NAME = stems(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december yes no ok okay please thanks thank sure am pm id"""
)
_COUNTING = stems("number count num total quantity size")
_PEOPLE = stems("people person passengers guests adults travelers travellers riders seats tickets party group")
_LONGEST_TURN = 3000
_MOST_PEERS = 40


class Recency:
    """Compares each argument of one call with its rivals, over the last turns."""

    def __init__(self, values: CallValues, lexicon: Lexicon) -> None:
        self.values, self.lexicon, self.evidence, self.turns = values, lexicon, values.evidence, values.evidence.recent
        self.keys = {value_key(argument.text) for argument in values.arguments}
        self._places: dict[str, tuple[int, int]] = {}
        self._peers: dict[tuple[int, str], list[str]] = {}

    @cached_property
    def _names(self) -> list[tuple[Said, str, list[str]]]:
        """Each name in capitals that the call does not hold: its turn, the word before it, and its words."""
        known = self.values.call_stems | _NO_NAME
        found = []
        for turn in self.turns:
            for before, name in _NAME.findall(turn.text[:_LONGEST_TURN])[:12]:
                terms = stems(name)
                if len(terms - known) * 2 > len(terms):
                    found.append((turn, before.lower(), [word for word in words(name) if stem(word) in terms - known]))
        return found

    def _last(self, text: str) -> tuple[int, int]:
        """The turn and the place where `text` last stands, and is not denied."""
        if text not in self._places:
            found = ((turn, turn.find(text)) for turn in reversed(self.turns))
            places = ((turn.turn, start) for turn, start in found if start >= 0 and not is_denied(turn, start))
            self._places[text] = next(places, (-1, -1))
        return self._places[text]

    def _peers_of(self, argument: Argument) -> list[str]:
        """The schema's other choices, and what other records hold in the same field."""
        peers = [spaced(str(choice)) for choice in argument.choices[:_MOST_PEERS]]
        for holder in self.evidence.holders.get(value_key(argument.text), [])[:4]:
            if (key := (id(holder.group), holder.field)) not in self._peers:
                groups = [g for g in self.evidence.groups[:-21:-1] if g.source == holder.group.source]
                found = (dict(held(e, False)).get(holder.field, "") for g in groups for e in g.entities[:_MOST_PEERS])
                self._peers[key] = list(dict.fromkeys(found))[:_MOST_PEERS]
            peers += self._peers[key]
        own = spaced(argument.text)
        return [
            peer
            for peer in dict.fromkeys(peers)
            if 1 < len(peer) < 100 and value_key(peer) not in self.keys and spaced(peer) not in own
        ]

    def _word_signs(self, argument: Argument, trace: Trace) -> dict[str, float]:
        own = max(self._last(argument.text), self._last(spaced(argument.text)), (trace.last_turn, -1))
        rival = max(map(self._last, self._peers_of(argument)), default=(-1, -1))
        if rival == own and own[0] >= 0:
            own = (own[0] - 1, -1)  # What was said is a longer name, such as "economy plus" for "economy".
        by_user = any(turn.turn == rival[0] for turn in self.turns if turn.role == "user")
        signs: dict[str, float] = {
            "peer_later_user": rival[0] > own[0] and by_user,
            "peer_later_assistant": rival[0] > own[0] and not by_user,
            "peer_same_turn": rival[0] == own[0] >= 0,
            "peer_earlier": 0 <= rival[0] < own[0],
        }
        later = [(turn, before, name) for turn, before, name in self._names if turn.turn > own[0]]
        if not later or argument.style is Style.CODE:
            return signs
        frames = {
            turn.folded[max(0, start - 30) : start].rstrip(" ,:").rpartition(" ")[2]
            for turn in self.turns
            if (start := turn.find(argument.text)) > 0
        }
        look_up = self.lexicon.look_up
        theirs = look_up(word for _, _, name in later for word in name)[1]
        likeness = (look_up(w for w in words(argument.text[:100]) if w.isalpha())[1] @ theirs.T).max(initial=0)
        return signs | {
            "name_later_user": any(turn.role == "user" for turn, _, _ in later),
            "name_later_assistant": any(turn.role == "assistant" for turn, _, _ in later),
            "name_in_its_place": any(before in frames for _, before, _ in later),
            "name_likeness": 2 * float(likeness),
        }

    def _quantity_signs(self, argument: Argument, trace: Trace) -> dict[str, float]:
        kinds = {part.kind for part in argument.parts} - {"number"}
        later = [turn for turn in self.turns[-8:] if turn.turn > trace.last_turn and turn.role == "assistant"]
        signs: dict[str, float] = {
            "peer_later_assistant": any(s.kind in kinds for t in later for s in self.values.unused(t))
        }
        if argument.style is Style.NUMBER:
            nouns = stems(argument.name) - _COUNTING
            nouns |= _PEOPLE if nouns & _PEOPLE else set()
            for turn in reversed([turn for turn in self.turns if turn.turn >= trace.last_turn]):
                counts = [
                    said
                    for said in turn.values
                    if said.kind in ("number", "duration")
                    and nouns & stems([*words(said.text), *words(turn.text[said.end : said.end + 30])[:2]])
                ]
                if counts:
                    fits = giving(counts, argument.parts) is not None
                    return signs | {"count_agrees": fits, "count_clashes": not fits}
        return signs

    def signs(self, argument: Argument, trace: Trace) -> dict[str, float]:
        later = [turn for turn in self.turns if turn.turn > trace.last_turn]
        name = stems(argument.name) - stems("name id")
        signs: dict[str, float] = {
            "named_since": any(name & turn.stems for turn in later if turn.role == "user"),
            "asked_since": any(name & turn.stems for turn in later if turn.role == "assistant"),
        }
        if argument.style in (Style.NUMBER, Style.TIME):
            return signs | self._quantity_signs(argument, trace)
        if argument.style in (Style.EMPTY, Style.FLAG) or len(argument.text) > 80:
            return signs
        return signs | self._word_signs(argument, trace)
