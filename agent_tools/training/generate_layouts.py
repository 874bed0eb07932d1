"""Requests by position alone, generated on written screens, whose entities are values among labels."""

from random import Random

from agent_tools.training.phrases import expand, ordinal
from agent_tools.training.written import Case

_VERBS = {
    "phone": "call|ring|dial|text",
    "email": "email|write to",
    "address": "directions to|take me to|navigate to",
    "url": "open|visit",
    "date": "remind me about|add to my calendar",
    "button": "press|tap|hit|click",
}
_ANY_VERB = "copy|pick|select|use|show me|save|open|I want|what's|read me"


def _grid(rng: Random, items: list[Case]) -> list[Case]:
    """The entities laid out afresh, in a row or a grid."""
    across = rng.choice([len(items), 2, 3])
    width, height = rng.randint(220, 420), rng.randint(90, 380)
    corners = [(60 + width * (n % across), 220 + height * (n // across)) for n in range(len(items))]
    boxes = [
        [x, y, x + min(width - 30, 40 + 11 * len(item["text"])), y + 30]
        for item, (x, y) in zip(items, corners, strict=True)
    ]
    return [item | {"origin": "screen", "box": box, "properties": {}} for item, box in zip(items, boxes, strict=True)]


def layout_case(rng: Random, scene: Case) -> Case | None:
    """One request for the top, bottom, left, right, middle, corner or nth of the entities of a type."""
    entities, labels = scene["entities"], scene["screen_text"]
    kind = rng.choice(entities)["type"]
    peers = [entity for entity in entities if entity["type"] == kind]
    if not all("box" in entity for entity in peers):
        if rng.random() < 0.75:
            return None
        entities, labels = (peers := _grid(rng, peers)), []
    if not 2 <= len(peers) <= 9:
        return None
    rows = [[e for e in peers if e["box"][1] == top] for top in sorted({e["box"][1] for e in peers})]
    top, bottom, size = rows[0], rows[-1], len(peers)
    n = rng.randrange(size)
    forms: list[tuple[str, list[Case]]] = []
    if len(rows) in (1, size):
        start, end = ("left", "right") if len(rows) == 1 else ("top", "bottom")
        at = "(on|to|at)" if len(rows) == 1 else "(at|at|near)"
        for side, other, entity in ((start, "upper", peers[0]), (end, "lower", peers[-1])):
            also = f"{side}most" if len(rows) == 1 else other
            forms += [(f"(the ({side}|{side}|{also}) {{it}}|the {{it}} {at} the (very|far|||) {side})", [entity])] * 2
        forms += [(f"the {ordinal(rng, n)} {{it}} (from the {start}|)", [peers[n]]), ("the last {it}", peers[-1:])]
        forms += [(f"the {ordinal(rng, n)} {{it}} from the {end}", [peers[size - 1 - n]])]
        forms += [("(the middle {it}|the {it} in the (middle|centre))", [peers[size // 2]])] * 2 * (size in (3, 5))
        forms += [(f"the {start} two", peers[:2]), (f"the {end} two", peers[-2:])] * (size > 2)
    else:
        for level, row in (("(top|upper)", top), ("(bottom|lower)", bottom)):
            for side, entity in (("left", row[0]), ("right", row[-1])) if len(row) > 1 else ():
                forms += [(f"(the {level} {side} {{it}}|the {{it}} (at|in) the {level} {side} (corner|))", [entity])]
            forms += [(f"(everything in|all of|the ones in) the {level} row", row)] * (len(row) > 1)
    if not forms:
        return None
    template, meant = rng.choice(forms)
    verbs = next((verbs for name, verbs in _VERBS.items() if name in kind), "")
    says_kind = verbs or size == len(entities)
    it = "one" if says_kind and rng.random() < 0.6 else kind.split("_")[-1]
    if "{it}" not in template and not says_kind:
        return None
    query = expand(
        rng, f"({verbs if verbs and (it == 'one' or '{it}' not in template) else _ANY_VERB}) {template}", it=it
    )
    return {"query": query, "entities": entities, "screen_text": labels, "answer": [entity["id"] for entity in meant]}
