"""Requests by place, name and value, generated on the entities of written scenes."""

from random import Random

from agent_tools.text import stems
from agent_tools.training.phrases import COUNTS, expand, ordinal
from agent_tools.training.written import Case, listed_in

_DO = (
    "(|||open|pick|show me|I'll take|go with|let's do|select|tell me more about|remove|save|share|use|I meant|"
    "what about|check|I want|can you get|delete|send me|details on) {target}"
)
# A property, how its values are written, their range, and the words for its least and its most.
_SCALES = [
    ("price|cost|total|fare", "(${}|£{}|{} EUR|${}.99|{})", 5, 900, "cheapest|least expensive|cheaper", "most expensive|priciest|dearest"),
    ("distance", "({} mi|{} km|{} miles)", 1, 40, "closest|nearest|closer", "farthest|furthest"),
    ("rating|stars|score", "(4.{}|3.{} stars)", 0, 9, "lowest rated|worst rated|worst", "best rated|highest rated|top rated|best reviewed"),
    ("duration|length", "({} min|{} minutes|{} hours)", 2, 59, "shortest|quickest|fastest|shorter", "longest|slowest|longer"),
    ("size", "({} MB|{} GB|{} sq ft)", 2, 900, "smallest|tiniest|smaller", "biggest|largest|bigger"),
    ("time|starts|departs", "({}:00 PM|{}:30 AM|{}:15 pm)", 1, 11, "earliest|earlier|soonest", "latest|later"),
    ("date|modified|created", "(March {}|2025-06-{:02}|{} Oct)", 1, 28, "oldest|older|earliest", "newest|most recent|latest|newer"),
    ("year", "(19{}|20{})", 10, 25, "oldest|older", "newest|most recent|newer"),
    ("weight", "({} kg|{} lb)", 1, 90, "lightest|lighter", "heaviest|heavier"),
]  # fmt: skip

Asked = tuple[str, list[Case]] | None


def _by_place(rng: Random, items: list[Case]) -> Asked:
    size, n = len(items), rng.randrange(len(items))
    other, few = rng.choice([m for m in range(size) if m != n]), rng.randint(2, max(2, min(size - 1, 4)))
    forms = [
        (f"the {ordinal(rng, n)} ({{noun}}|one|)", [n]),
        (f"(the {ordinal(rng, n)} one (down|from the top|on the list)|(number|option|#) {n + 1})", [n]),
        ("the (last|bottom|final) ({noun}|one)", [-1]),
        ("the (top|first) ({noun}|one)", [0]),
        ("the (second to last|next to last|second last|penultimate) ({noun}|one)", [-2]),
        (f"the {ordinal(rng, n)} (one|{{noun}}|) from the (bottom|end)", [size - 1 - n]),
        (f"the {ordinal(rng, n)} and (the|) {ordinal(rng, other)} (ones|)", [n, other]),
        (f"the (first|top) {COUNTS[few - 1]}", list(range(few))),
        (f"the (last|bottom) {COUNTS[few - 1]}", list(range(size - few, size))),
        (
            "(both|both of them|the two of them)" if size == 2 else "(all of them|them all|every {noun})",
            list(range(size)),
        ),
        (f"(all|all of them|every {{noun}}) (but|except) the {ordinal(rng, n)}", [m for m in range(size) if m != n]),
        (f"the {ordinal(rng, other)}, (no wait|sorry|no|I mean) the {ordinal(rng, n)} (one|)", [n]),
    ]
    forms += [("the (middle one|one in the middle|middle {noun})", [size // 2])] * (size in (3, 5))
    forms += [(f"the {ordinal(rng, size + rng.randint(0, 2))} ({{noun}}|one)", [])] * (rng.random() < 0.4)
    template, places = rng.choice(forms)
    return expand(rng, template, noun=items[0]["type"].split("_")[-1]), [items[place] for place in places]


def _by_name(rng: Random, items: list[Case]) -> Asked:
    n = rng.randrange(len(items))
    target, other = items[n], items[n - 1]
    if any(stems(target["text"]) <= stems(item["text"]) for item in items if item is not target):
        return None
    forms = [("{name}", [target]), ("{name} and {other}", [target, other]), ("{name}, not {other}", [target])]
    forms += [("the one (after|below|following) {name}", items[n + 1 : n + 2])] * (n + 1 < len(items))
    forms += [("the one (before|above) {name}", [other])] * (n > 0)
    forms += [("(everything|all) (but|except) {name}", [item for item in items if item is not target])]
    forms += [("(not {name}, the other one|the one that isn't {name})", [other])] * 2 * (len(items) == 2)
    template, meant = rng.choice(forms)
    return expand(rng, template, name=target["text"], other=other["text"]), meant


def _by_value(rng: Random, items: list[Case]) -> Asked:
    scales = rng.sample(_SCALES, 2)
    if set(scales[0][4].split("|")) & set(scales[1][4].split("|")) or len(items) > 9:
        return None
    for item in items:
        item["properties"] = {name: value for name, value in item["properties"].items() if name == "list_position"}
    for names, form, low, high, _, _ in scales:
        name, form = rng.choice(names.split("|")), rng.choice(form[1:-1].split("|"))
        values = sorted(rng.sample(range(low, high + 1), len(items)))
        ranked = rng.sample(items, len(items))
        for item, value in zip(ranked, values, strict=True):
            item["properties"][name] = form.format(value)
    noun = items[0]["type"].split("_")[-1]
    forms = [
        (f"the ({scales[1][4]}) (one|{{noun}})", ranked[:1]),
        (f"the ({scales[1][5]}) (one|{{noun}})", ranked[-1:]),
    ] * 2
    forms += [("the {value} (one|{noun})", ranked[-1:])]
    if name in ("price", "cost", "total", "fare", "distance", "duration", "size", "weight") and len(items) > 2:
        cut = rng.randrange(1, len(items))
        if values[cut] - values[cut - 1] > 1:
            limit = form.format((values[cut] + values[cut - 1]) // 2)
            for words, meant in (("under|less than|below", ranked[:cut]), ("over|more than|above", ranked[cut:])):
                forms += [(f"{'the one' if len(meant) == 1 else '(the ones|everything)'} ({words}) {limit}", meant)]
    template, meant = rng.choice(forms)
    return expand(rng, template, noun=noun, value=ranked[-1]["properties"][name]), meant


def list_case(rng: Random, scene: Case) -> Case | None:
    """One request about the list in `scene`, as read out or as laid out on a screen."""
    entities = [
        entity | {"properties": dict(entity["properties"])} for entity in scene["entities"] if "box" not in entity
    ]
    items = listed_in(entities)
    if len(items) < 2:
        return None
    kind = rng.choices([_by_place, _by_name, _by_value], [4, 2, 4])[0]
    if not (asked := kind(rng, items)):
        return None
    if on_screen := rng.random() < 0.3:
        for n, item in enumerate(items):
            del item["properties"]["list_position"]
            item |= {"origin": "screen", "box": [40, 200 + 110 * n, 140 + 18 * len(item["text"]), 245 + 110 * n]}
    history = scene["history"] if kind is not _by_value and not on_screen and rng.random() < 0.4 else []
    answer = sorted({item["id"] for item in asked[1]})
    return {"query": expand(rng, _DO, target=asked[0]), "history": history, "entities": entities, "answer": answer}
