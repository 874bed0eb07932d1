"""Schema-Guided Dialogue as references: which of the items offered so far a turn is about."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from random import Random

from agent_tools.evals.datasets.records import Record, Rows, entity, lot, reference_case
from agent_tools.evals.datasets.sgd import ROLES, acts, dialogue_files
from agent_tools.evals.datasets.upstreams import Clones

_PER_SLICE = {"train": 2500, "test": 400}
_NAMED_PLAINLY = "restaurant hotel event movie song attraction dentist doctor therapist".split()
# The slots that name an item, with the item's type.
_NAMES = {f"{type_}_name": type_ for type_ in _NAMED_PLAINLY} | {
    "place_name": "hotel",
    "title": "movie",
    "movie_title": "movie",
    "track": "song",
    "property_name": "apartment",
    "stylist_name": "salon",
    "car_name": "rental_car",
}
_PLACES = "address street_address address_of_location venue venue_address event_location theater_name".split()


def _lowered(values: Iterable[str]) -> set[str]:
    return {value.lower() for value in values}


@dataclass(slots=True)
class _Dialogue:
    """What has been said so far. `on_offer` indexes `items` by service; `begun` holds the services asked for."""

    history: list[Record] = field(default_factory=list)
    items: list[Record] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    on_offer: dict[str, list[int]] = field(default_factory=dict)
    begun: set[str] = field(default_factory=set)

    def _index(self, type_: str, name: str) -> int:
        if name.lower() not in self.names:
            self.names.append(name.lower())
            self.items.append(entity(type_, "conversation", name))
        return self.names.index(name.lower())

    def hear_system(self, frame: Record) -> None:
        service = frame["service"]
        for offer in acts(frame, "OFFER"):
            if offer["slot"] in _NAMES and not service.startswith("Calendar"):
                self.on_offer[service] = [self._index(_NAMES[offer["slot"]], name) for name in offer["values"]]
        if len(offered := self.on_offer.get(service, [])) == 1:
            told = [act for act in acts(frame, "OFFER", "INFORM") if act["slot"] not in _NAMES and act["values"]]
            item = self.items[offered[0]]
            # A new record, since earlier cases hold the old one.
            properties = item["properties"] | {act["slot"]: act["values"][0] for act in told}
            self.items[offered[0]] = item | {"properties": properties}

    def _new_task(self, turn: Record, frame: Record) -> tuple[str, list[int]] | None:
        """A value that the task starts with, but that the user did not say, was carried over from an earlier turn."""
        said, utterance = {act["slot"] for act in acts(frame, "INFORM")}, turn["utterance"].lower()
        carried = _lowered(v for slot, vs in frame["state"]["slot_values"].items() if slot not in said for v in vs)
        if carried:
            known_by = ([item["text"], *(item["properties"].get(p, "") for p in _PLACES)] for item in self.items)
            return "carry", [n for n, values in enumerate(known_by) if carried & _lowered(values)]
        named = any(name in utterance for name in self.names)
        may_refer = named or len(turn["frames"]) > 1 or re.search(r"\b(there|it|that|this|they|them)\b", utterance)
        return None if may_refer else ("none", [])

    def _asks_about(self, name: str, frame: Record) -> bool:
        """Whether the user asks for a detail of the item, which was named lately, and turns to no other."""
        if not acts(frame, "REQUEST") or acts(frame, "REQUEST_ALTS"):
            return False
        held = [values for slot, values in frame["state"]["slot_values"].items() if slot in _NAMES]
        return (
            not any(act["slot"] in _NAMES for act in acts(frame, "INFORM"))
            and (not held or any(name in _lowered(values) for values in held))
            and any(name in turn["text"].lower() for turn in self.history[-6:])
        )

    def _label(self, turn: Record) -> tuple[str, list[int]] | None:
        frame = max(turn["frames"], key=lambda frame: bool(acts(frame, "INFORM_INTENT")))
        service = frame["service"]
        if picked := _lowered(value for act in acts(frame, "SELECT") for value in act["values"]):
            self.on_offer[service] = [n for n, name in enumerate(self.names) if name in picked]
            return "select", self.on_offer[service]
        if service not in self.begun and acts(frame, "INFORM_INTENT"):
            return self._new_task(turn, frame)
        offered = self.on_offer.get(service, [])
        return ("request", offered) if len(offered) == 1 and self._asks_about(self.names[offered[0]], frame) else None

    def hear_user(self, turn: Record) -> tuple[str, list[int]] | None:
        """The turn's slice and the item it means, if there was a choice and the annotations settle it."""
        label = self._label(turn) if len(self.items) > 1 else None
        self.begun.update(frame["service"] for frame in turn["frames"])
        return label if label and (label[0] == "none" or len(label[1]) == 1) else None


def _cases(split: str, dialogue: Record) -> Iterator[Record]:
    so_far = _Dialogue()
    for n, turn in enumerate(dialogue["turns"]):
        if turn["speaker"] == "SYSTEM":
            for frame in turn["frames"]:
                so_far.hear_system(frame)
        elif label := so_far.hear_user(turn):
            id_, (slice_, meant) = f"sgd-{split}-{dialogue['dialogue_id']}-{n}", label
            yield reference_case(id_, slice_, turn["utterance"], so_far.items, meant, so_far.history[-12:])
        so_far.history.append({"role": ROLES[turn["speaker"]], "text": turn["utterance"]})


def derive(clones: Clones) -> Rows:
    for split, cap in _PER_SLICE.items():
        slices = defaultdict(list)
        for dialogues in dialogue_files(clones, split):
            for case in (case for dialogue in dialogues for case in _cases(split, dialogue)):
                slices[case["slice"]].append(case)
        kept = [c for cases in slices.values() for c in heapq.nsmallest(cap, cases, lambda c: lot(c["id"], 10**9))]
        Random(0).shuffle(kept)
        yield from ((split, case) for case in kept)
