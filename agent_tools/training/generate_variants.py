"""Written scenes as real input has them: labels that are entities, tables, crowds, and requests that nothing fits."""

import re
from random import Random

from agent_tools.text import spaced, stems
from agent_tools.training.phrases import expand
from agent_tools.training.written import Case, listed_in

_CHROME = "Home|About|Contact|Help|Sign in|Menu|Search|Privacy|Terms|Blog|Settings|Get started|Learn more|Careers|More|News|Music|Photos|Library|Orders|Deals|Profile|Maps|Inbox|Calendar|Reviews|Pricing"
_COLUMNS = "Qty|Weight (kg)|Score|Views|Units sold|Height (cm)|Rank|Stock|Volume (l)|Points|Power (W)|Votes"
_GO = (
    "((tap|click|click on|press|select|choose|go to|switch to|take me to|jump to|head to|open|bring up) (the||) {name} "
    "(page|tab|section|screen|option|||)|(I want to|let me|can I|I'd like to) (see|browse|look at|get to) (the|my|) {name}|"
    "(show|show me|open|view) (my|their|the) {name} (page|section|tab|)|{name})"
)
_BAR_TYPES = ("link", "button", "text", "text_view")
_PLACED = re.compile(r"top|bottom|first|second|third|last|left|right|middle|corner|\ball\b|every")
_VAGUE = re.compile(
    r"\b(?:it|that|this|them|those|these|him|her|one|ones|first|second|third|last|all|both|other|\w+est)\b"
)


def _terms(entity: Case) -> set[str]:
    return stems(" ".join([spaced(entity.get("type", "")), entity["text"], *entity.get("properties", {}).values()]))


def _as_read(rng: Random, scene: Case, prefix: str) -> list[Case]:
    kinds = rng.choice([["text"], ["text", "text", "heading"], ["text_view"]])
    labels = [label | {"id": f"label{n}", "type": rng.choice(kinds)} for n, label in enumerate(scene["screen_text"])]
    return [item | {"id": prefix + item["id"]} for item in (*scene["entities"], *labels)]


def _bar(rng: Random, boxes: list[list[float]]) -> list[Case]:
    step, height, kind = max(box[2] for box in boxes) / 4, boxes[0][3] - boxes[0][1], rng.choice(_BAR_TYPES)
    return [
        {"id": name, "type": kind, "text": name, "box": [n * step, 0, (n + 0.7) * step, height]}
        for n, name in enumerate(rng.sample(_CHROME.split("|"), 4))
    ]


def _stacked(upper: list[Case], lower: list[Case]) -> list[Case]:
    drop = max(item["box"][3] for item in upper if item.get("box")) + 20
    moved = [e | {"box": [b[0], b[1] + drop, b[2], b[3] + drop]} if (b := e.get("box")) else e for e in lower]
    return [*upper, *moved]


def read_screen_case(rng: Random, cases: list[Case]) -> Case | None:
    """A screen as a reader gives it: every label is a candidate, and a bar of links or another section may be there."""
    case, other = rng.choice(cases), rng.choice(cases)
    if not all(any(entity.get("box") for entity in scene["entities"]) for scene in (case, other)):
        return None
    entities, asked = _as_read(rng, case, ""), stems(case["query"])
    if rng.random() < 0.6 and not _PLACED.search(case["query"].lower()):
        more = _bar(rng, [item["box"] for item in entities if item.get("box")])
        if rng.random() < 0.5 and case["answer"] and not _VAGUE.search(case["query"].lower()):
            taken = {entity["type"] for entity in case["entities"] if entity["id"] in case["answer"]} - {*_BAR_TYPES}
            more = [e for e in _as_read(rng, other, "other ") if e.get("box") and e["type"] not in taken][:14]
        if more := [item for item in more if not _terms(item) & asked]:
            entities = _stacked(*rng.sample([more, entities], 2))
    if rng.random() < 0.7:
        return case | {"entities": entities, "screen_text": []}
    # Whatever is named is itself meant, when nothing is asked of the value beside it.
    named = rng.choice(entities)
    said = named["text"].lower().split()
    name = " ".join(said) if len(said) < 4 and rng.random() < 0.7 else max(said, key=len, default="")
    if not name[:3].isalpha() or not stems(name) or sum(stems(name) <= _terms(e) for e in entities) != 1:
        return None
    return {"query": expand(rng, _GO, name=name), "entities": entities, "answer": [named["id"]]}


def table_case(rng: Random, scene: Case) -> Case | None:
    """A written list as a table or as pairs of label and value, and a request for one cell."""
    items = listed_in(scene["entities"])
    names = [name for name in items[0]["properties"] if name != "list_position"] if items else []
    names = [name for name in names if all(name in item["properties"] for item in items)]
    if not names or len({item["text"] for item in items}) < max(2, len(items)):
        return None
    row, column = rng.randrange(len(items)), rng.randrange(len(names))
    forms = "((what is|what's|copy|read me|show) the {name} (of|for) {item}|{item}'s {name}|{item} {name}|what {name} (does {item} have|is {item}))"
    if len(names) > 1 and rng.random() < 0.25:
        grid = [[items[row]["text"]], *([spaced(name).capitalize(), items[row]["properties"][name]] for name in names)]
        forms, at = "(what is|what's|copy|tell me) the {name}", (column + 1, 1)
    else:
        grid = [[spaced(name).capitalize() for name in (items[0]["type"], *names)]]
        grid += [[item["text"], *(item["properties"][name] for name in names)] for item in items]
        at = (row + 1, column + 1)
        # Real tables are wide, and their headings carry units.
        for heading in rng.sample(_COLUMNS.split("|"), rng.choice([0, 0, 2, 4])):
            if not stems(heading) & stems(" ".join(grid[0])):
                place, scale = rng.randint(1, len(grid[0])), 10 ** rng.randint(1, 4)
                for y, cells in enumerate(grid):
                    cells.insert(place, f"{rng.randrange(scale):,}" if y else heading)
                at = (at[0], at[1] + (place <= at[1]))
        if rng.random() < 0.2:
            forms, at = "(open|select|tap) {item}", (row + 1, 0)
    width, kind = rng.randint(180, 300), rng.choice(["text", "text", "cell"])
    entities = [
        {
            "id": f"{y}.{x}",
            "type": kind,
            "text": text,
            "box": [x * width, 100 + 50 * y, x * width + min(width - 10, 20 + 9 * len(text)), 130 + 50 * y],
        }
        for y, cells in enumerate(grid)
        for x, text in enumerate(cells)
    ]
    query = expand(rng, forms, name=spaced(names[column]), item=items[row]["text"])
    return {"query": query, "entities": entities, "answer": [f"{at[0]}.{at[1]}"]}


def crowded_case(rng: Random, cases: list[Case]) -> Case | None:
    """A request among things from another scene too, of an origin that its own scene lacks."""
    case, other = rng.choice(cases), rng.choice(cases)
    origins, types = ({entity[field] for entity in case["entities"]} for field in ("origin", "type"))
    more = [e | {"id": f"other {e['id']}"} for e in other["entities"] if e["origin"] not in origins]
    labels = other["screen_text"] if any(entity["origin"] == "screen" for entity in more) else []
    asked = stems(case["query"])
    if not more or len(more) > 7 or any(e.get("type") in types or asked & _terms(e) for e in (*more, *labels)):
        return None
    only_background = all(entity["origin"] == "background" for entity in more)
    if _VAGUE.search(case["query"].lower()) and not (case["answer"] and (only_background or len(asked) > 2)):
        return None
    return case | {
        "entities": [*case["entities"], *more],
        "screen_text": [*case["screen_text"], *labels],
        "history": case["history"] or (other["history"] if not only_background else []),
    }


def unanswerable_case(rng: Random, cases: list[Case]) -> Case | None:
    """A request from another scene, or one that names an entity which has been taken away."""
    case = rng.choice(cases)

    def shown(entities: list[Case]) -> set[str]:
        return set().union(*map(_terms, [*entities, *case["screen_text"], *case["history"]]))

    if rng.random() < 0.5:
        query, entities = rng.choice(cases)["query"], case["entities"]
        if len(stems(query)) < 3 or stems(query) & shown(entities):
            return None
    else:
        query, entities = case["query"], [entity for entity in case["entities"] if entity["id"] not in case["answer"]]
        gone = [entity for entity in case["entities"] if entity["id"] in case["answer"]]
        if len(gone) != 1 or not entities or not stems(query) & _terms(gone[0]) - shown(entities):
            return None
        entities = [
            e | {"properties": {k: v for k, v in e["properties"].items() if k != "list_position"}} for e in entities
        ]
    if _VAGUE.search(query.lower()):
        return None
    return case | {"query": query, "entities": entities, "answer": [], "ambiguous": False, "any": False}


def shortlist_case(rng: Random, case: Case) -> Case:
    """A planner's case with only some of its options, as a language model writes them. The right one may be missing."""
    options = rng.sample(case["entities"], min(len(case["entities"]), rng.randint(2, 4)))
    return case | {
        "entities": options,
        "answer": [option["id"] for option in options if option["id"] in case["answer"]],
    }
