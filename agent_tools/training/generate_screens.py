"""Spatial, label and ordinal requests, generated on real screens."""

from collections.abc import Callable
from random import Random

import numpy as np

from agent_tools.context import Entity
from agent_tools.resolve import geometry
from agent_tools.resolve.serialise import entities_in
from agent_tools.screen.layout import screen_rows
from agent_tools.training.phrases import expand, ordinal
from agent_tools.training.written import Case

Asked = tuple[str, Entity] | None

# A pictogram's name in the pool, then what people and developers call it.
_ICONS = {
    "arrow backward": "back|back arrow|left arrow|navigate up|previous|go back",
    "arrow forward": "next|right arrow|forward|arrow|chevron",
    "arrow downward": "drop down|down arrow|expand|spinner",
    "three bars": "menu|open navigation drawer|hamburger|three lines|nav drawer",
    "three dots": "more options|three dots|overflow|more|three vertical dots|options menu",
    "magnifying glass": "search|magnifier|find|search",
    "star": "star|favorite|rating|bookmark",
    "heart": "heart|like|favourite|wishlist",
    "plus": "plus|add|new|fab|create",
    "chat": "chat|message|comment",
    "person": "profile|account|user|avatar",
    "x": "close|x|cross|cancel|dismiss|clear",
    "time": "clock|history|time",
    "check": "tick|done|check|save|confirm",
    "location": "location|pin|map",
    "refresh": "refresh|reload|sync",
    "settings": "settings|gear|preferences",
    "shopping cart": "cart|basket|shopping bag",
    "take photo": "camera|take photo",
    "question": "help|question mark|faq",
    "envelope": "mail|email|inbox|envelope",
    "notifications": "bell|notifications|alerts",
    "edit": "edit|pencil|pen|compose",
    "delete": "delete|trash|bin|remove",
    "call": "call|phone|dial",
    "mic": "mic|voice search|microphone",
    "info": "info|information|about|i",
}
_NOUNS = {
    "image": "(icon|icon|icon|image|image|symbol|logo|picture|button|option)",
    "icon": "(icon|icon|symbol|button|option)",
    "check": "(check box|checkbox|box|tick box|option)",
    "switch": "(switch|toggle|switch button|button)",
    "radio": "(radio button|circle|option|button)",
    "input": "(text box|text field|field|input box|box|bar)",
    "button": "(button|button|option)",
    "text": "(text|text|option|option|label|button|item|tab|word)",
}
_RELATIONS = {
    geometry.RIGHT: "(left to|left of|to the left of|on the left side of|on left of|before|beside|next to)",
    geometry.LEFT: "(right to|right of|to the right of|on the right side of|on right of|after|beside|next to)",
    geometry.BELOW: "(above|above|just above|on top of|over|right above)",
    geometry.ABOVE: "(below|below|under|just below|beneath|underneath|right below)",
}
_TAP = "(click on|click on|click|select|select|tap|tap on|press|choose|go to|open|hit|switch to|take me to|show me|) {target} (|||||on the page)"


def _dumped(rng: Random, entities: list[Entity]) -> list[Entity]:
    """The screen as a view hierarchy has it: widget classes, icons without text, and pictures beside labels."""
    nodes: list[Case] = []
    as_read = rng.random() < 0.3
    for entity in entities:
        if entity.type == "icon":
            name = rng.choice(_ICONS.get(entity.text, entity.text).split("|"))
            known = {"description": name} if rng.random() < 0.45 else {}
            if rng.random() < 0.55:
                known["resource_id"] = expand(rng, "(action|btn|menu|iv|ic|) {n} (button|icon||)", n=name)
            # `read_screen` gives an icon's label as its text.
            label: Case = {"text": name.capitalize()} if as_read else {"properties": known}
            nodes.append({"type": rng.choice(["image_button", "image_view"]), **label, "box": entity.box})
        else:
            kind = {"text": "text_view", "button": rng.choice(["text_button", "text_view"])}.get(
                entity.type, entity.type
            )
            named = (
                {"resource_id": expand(rng, "(title|text|label|name|tv item|summary)")} if rng.random() < 0.4 else {}
            )
            nodes.append({"type": kind, "text": entity.text, "properties": named, "box": entity.box})
    kind = rng.choice(["image_view", "image_view", "image_button", "check_box", "switch", "radio_button"])
    side = rng.choice(["left", "left", "right", "above"] if "image" in kind else ["left", "right", "right"])
    named = {"resource_id": expand(rng, "(icon|image|item icon|thumbnail)" if "image" in kind else "(widget|toggle)")}
    for left, top, right, bottom in [entity.box for entity in entities if entity.box and entity.type == "text"][:9]:
        x, y, half = (left + right) / 2, (top + bottom) / 2, 36
        x, y = {"left": (left - 70, y), "right": (990, y), "above": (x, top - 50)}[side]
        box = (x - half, y - half, x + half, y + half)
        taken = (node["box"] for node in nodes)
        if min(box) > 0 and not any(b[0] < box[2] and box[0] < b[2] and b[1] < box[3] and box[1] < b[3] for b in taken):
            nodes.append({"type": kind, "properties": named if left % 4 else {}, "box": box})
    return [Entity(id=str(n), **node) for n, node in enumerate(nodes)]


def _family(entity: Entity) -> str:
    return next((family for family in _NOUNS if family in entity.type), "text" if entity.text else "image")


class _Screen:
    def __init__(self, rng: Random, entities: list[Entity]) -> None:
        self.rng = rng
        self.rows = [[item for item in row if isinstance(item, Entity)] for row in screen_rows(entities)]
        self.items = [item for row in self.rows for item in row]
        self.boxes = np.array([item.box for item in self.items], np.float32)
        self.centres = (self.boxes[:, :2] + self.boxes[:, 2:]) / 2 / self.boxes[:, 2:].max(0)

    def pick(self) -> int:
        weights = [1 if item.text else 2.5 for item in self.items]
        small = (self.boxes[:, 3] - self.boxes[:, 1]) < 900
        return self.rng.choices(range(len(self.items)), (weights * small + 1e-6).tolist())[0]

    def noun(self, entity: Entity) -> str:
        return expand(self.rng, _NOUNS[_family(entity)])

    def name(self, entity: Entity, unique: bool = True) -> str:
        """What a person would call the entity; empty if nothing, or if `unique` and another shares it."""

        def known(item: Entity) -> str:
            return item.text or item.properties.get("description") or item.properties.get("resource_id", "")

        if unique and sum(known(item).lower() == known(entity).lower() for item in self.items) > 1:
            return ""
        name = known(entity).lower()
        if entity.text and _family(entity) not in ("icon", "image"):
            return " ".join(name.split()[: self.rng.choice([3, 4, 6])])
        plain = {"action", "btn", "menu", "iv", "ic", "button", "icon", "image", "view", "img", "item", "widget"}
        name = " ".join(word for word in name.split() if word not in plain) or ("menu" if "menu" in name else "")
        for pictogram, names in _ICONS.items():
            if name in [pictogram, *names.split("|")] and self.rng.random() < 0.6:
                return self.rng.choice(names.split("|"))
        return name

    def described(self, entity: Entity) -> str:
        """A noun, sometimes with a name. People also name what only the pixels show."""
        name = self.name(entity, unique=False) if self.rng.random() < 0.3 else ""
        if not name and not entity.text and not entity.properties.get("description") and self.rng.random() < 0.2:
            name = self.rng.choice(self.rng.choice(list(_ICONS.values())).split("|"))
        return f"{name} {self.noun(entity)}"

    def by_name(self) -> Asked:
        target = self.items[self.pick()]
        template = (
            "({name}|{name}|the {name} {noun}|{name} {noun}|the {noun} {name})"
            if target.text
            else "(the|) {name} {noun}"
        )
        name = self.name(target)
        return (expand(self.rng, template, name=name, noun=self.noun(target)), target) if name else None

    def by_neighbour(self) -> Asked:
        n, side = self.pick(), self.rng.choice(list(_RELATIONS))
        beside = geometry.find_neighbours(self.boxes, np.zeros(len(self.boxes), bool))
        if (other := beside[n, side]) < 0 or beside[other, side ^ 1] != n or not (name := self.name(self.items[other])):
            return None
        target = self.items[n]
        template = f"(the|the|) {{what}} (which is|that is|||) {_RELATIONS[side]} (the||) {{name}} ({{noun}}|)"
        if not target.text and side in (geometry.LEFT, geometry.RIGHT) and self.rng.random() < 0.2:
            template = "(the {name} {bare}|the {bare} (for|of|by) {name})"
        slots = {"what": self.described(target), "bare": self.noun(target), "noun": self.noun(self.items[other])}
        return expand(self.rng, template, name=name, **slots), target

    def _alike(self, target: Entity) -> list[Entity]:
        def look(item: Entity) -> object:
            return item.type, item.properties.get("resource_id"), item.text if item.type == "icon" else ""

        return [item for item in self.items if look(item) == look(target)]

    def by_order(self) -> Asked:
        target = self.items[self.pick()]
        peers = self._alike(target)
        index = peers.index(target)
        rows = [row for row in ([item for item in row if item in peers] for row in self.rows) if row]
        row = next(n for n, found in enumerate(rows) if target in found)
        if len(peers) < 2 or index > 8 or (target.text and len(peers) > 7):
            return None
        start, end = ("left", "right") if len(rows) == 1 else ("top", "bottom")
        forms = ["the {nth} {what}", "(the|) {nth} {what} (from the {start}|)"]
        forms += ["the (last|last|{end}) {what}"] * 3 * (target is peers[-1])
        forms += ["the {back} {what} from (the|) {end}"] * (0 < len(peers) - 1 - index < 3)
        forms += ["the {what} in the {row} row"] * (len(rows) == len(peers))
        if len(rows) > 1 and len(rows[row]) > 1:
            forms += ["(the {column} {what} (in|from|of) (the|) {row} row|{row} row {column} {what})"] * 4
        places = {"nth": index, "back": len(peers) - 1 - index, "row": row, "column": rows[row].index(target)}
        slots = {slot: ordinal(self.rng, place) for slot, place in places.items()}
        return expand(
            self.rng, self.rng.choice(forms), what=self.described(target), start=start, end=end, **slots
        ), target

    def by_region(self) -> Asked:
        x, y = self.rng.choice([0, 1, 0, 1, 0.5]), self.rng.choice([0, 1])
        distance = abs(self.centres - [x, y]) @ [1, 1.8]
        first, second = np.argsort(distance)[:2]
        if distance[first] > 0.35 or distance[second] - distance[first] < 0.04:
            return None
        where = f"{['top', 'bottom'][y]} {({0: 'left', 1: 'right'}).get(int(x), '') if x != 0.5 else ''}"
        corner = "" if x == 0.5 else "(corner|corner|side|)"
        template = f"(the {{what}} (which is|) (at|in|on) (the|) {where} {corner} (of the (page|screen)||)|the {where} {corner} {{what}})"
        return expand(self.rng, template, what=self.described(self.items[first])), self.items[first]


def screen_case(rng: Random, screen: Case) -> Case | None:
    """One request about `screen`, or None if the kind drawn does not suit it."""
    entities = [Entity.model_validate(entity | {"id": n}) for n, entity in enumerate(screen["entities"])]
    if not any(entity.properties for entity in entities) and rng.random() < 0.7:
        entities = _dumped(rng, entities)
    if len(entities) > 18:
        ordered = entities_in(screen_rows(entities), [])
        start = rng.randrange(len(ordered) - 17)
        entities = ordered[:3] + ordered[max(3, start) : start + rng.randint(12, 22)]
    view = _Screen(rng, entities)
    kinds: list[Callable[[], Asked]] = [view.by_name, view.by_neighbour, view.by_order, view.by_region]
    kind = rng.choices(kinds, [2.5, 4.5, 2, 1.2])[0]
    if not (asked := next(filter(None, (kind() for _ in range(6))), None)):
        return None
    return {"query": expand(rng, _TAP, target=asked[0]), "entities": entities, "answer": [asked[1].id]}
