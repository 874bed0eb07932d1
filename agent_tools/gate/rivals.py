"""The actions that a planner's options leave out: the same steps, with other things of the scene in them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from agent_tools.gate.grounding import Scene, kind_of, naming, objects_in
from agent_tools.gate.planning import option_key

_MOST_FORMS = 6
# A form with more fillings than this has one thing changed at a time.
_MOST_FILLINGS = 64
_NEXT_STEP = re.compile(r",? (?:and|then) ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Step:
    """An action as its `things`, the words of its `form` around them, and what `could` stand for each thing."""

    form: tuple[str, ...]
    things: tuple[str, ...]
    could: tuple[tuple[str, ...], ...]

    def fillings(self, freely: bool) -> Iterator[tuple[str, ...]]:
        if freely and prod(map(len, self.could)) <= _MOST_FILLINGS:
            return product(*self.could)
        own = self.things
        return ((*own[:n], other, *own[n + 1 :]) for n, others in enumerate(self.could) for other in others)


def _read(action: str, scene: Scene, peers: dict[str, tuple[str, ...]]) -> _Step:
    slots = {name.casefold(): (name, peers[name]) for name in peers if name.casefold() in action.casefold()}
    for phrase in objects_in(action):
        if phrase not in slots and naming(f"the {phrase}").search(action):
            fitting = scene.fitting(phrase)
            if fitting or not scene.has(phrase):
                could = scene.places(phrase) or (peers.get(fitting[0], ()) if fitting else tuple(peers))
                slots[phrase] = (fitting[0] if len(fitting) == 1 else phrase, could)
    parts = naming(*slots).split(action) if slots else [action]
    named = [slots.get(part.casefold(), (part, ())) for part in parts[1::2]]
    return _Step(tuple(parts[::2]), tuple(thing for thing, _ in named), tuple(could for _, could in named))


def _peers(scene: Scene) -> dict[str, tuple[str, ...]]:
    """What could take each object's place: any other, or among sets of a kind (blocks and bowls), one of its kind."""
    objects = tuple(sorted(set(filter(str.strip, scene.objects))))
    kinds = {name: kind_of(name) for name in objects}
    if 1 in Counter(kinds.values()).values():
        return dict.fromkeys(objects, objects)
    return {name: tuple(other for other in objects if kinds[other] == kinds[name]) for name in objects}


def rivals(options: Sequence[str], scene: Scene, written: bool) -> list[str]:
    """The options, filled in ways that none is. Their order is ignored.

    A list that was given is taken to be whole, but for objects that it never names. One that a model has `written`
    may lack any filling, or have a step too many.
    """
    peers = _peers(scene)
    steps = [_read(option, scene, peers) for option in sorted(options)]
    listed = {(step.form, step.things) for step in steps}
    unnamed = peers.keys() - {thing for step in steps for thing in step.things}
    if written:
        steps += [_read(_NEXT_STEP.split(option)[0], scene, peers) for option in sorted(options)]
    forms = {(step.form, step.could): step for step in steps}
    found = (
        "".join(words + thing for words, thing in zip(step.form, (*things, ""), strict=True))
        for step in list(forms.values())[:_MOST_FORMS]
        for things in step.fillings(written)
        if len(set(things)) == len(things) and (step.form, things) not in listed
        if written or unnamed.intersection(things)
    )
    distinct, known = {option_key(text): text for text in found}, set(map(option_key, options))
    return [text for key, text in distinct.items() if key not in known]
