"""Written scenes as real input has them: labels that are entities too, tables, and requests that nothing fits."""

import re
from random import Random

from agent_tools.text import spaced, stems
from agent_tools.training.phrases import expand
from agent_tools.training.written import Case

_CHROME = "Home|About|Contact|Help|Sign in|Menu|Search|Privacy|Terms|Blog|Settings|Get started|Learn more|Careers|More|News|Music|Photos|Library|Orders|Deals|Profile|Maps|Inbox|Calendar|Reviews|Pricing"
_GO = (
    "((tap|click|click on|press|select|choose|go to|switch to|take me to|jump to|head to|open|bring up) (the||) {name} "
    "(page|tab|section|screen|option|||)|(I want to|let me|can I|I'd like to) (see|browse|look at|get to) (the|my|) {name}|"
    "(show|open|view) (my|me|the) {name} (page|section|tab|)|{name})"
)
_VAGUE = re.compile(
    r"\b(?:it|that|this|them|those|these|him|her|one|ones|first|second|third|last|all|both|other|\w+est)\b"
)


def _terms(entity: Case) -> set[str]:
    return stems(" ".join([spaced(entity.get("type", "")), entity["text"], *entity.get("properties", {}).values()]))


def read_screen_case(rng: Random, case: Case) -> Case | None:
    """The screen as a reader gives it, where every label is a candidate, and a bar of links may be there too."""
    if not case["screen_text"]:
        return None
    kinds = rng.choice([["text"], ["text", "text", "heading"], ["text_view"]])
    more = [label | {"id": f"label{n}", "type": rng.choice(kinds)} for n, label in enumerate(case["screen_text"])]
    if rng.random() < 0.5 and not re.search("top|bottom|first|last|left|right", case["query"]):
        boxes = [item["box"] for item in (*more, *case["entities"]) if item.get("box")]
        step, height = max(box[2] for box in boxes) / 4, boxes[0][3] - boxes[0][1]
        top = rng.choice([-height, max(box[3] for box in boxes) + height])
        names = [name for name in rng.sample(_CHROME.split("|"), 4) if not stems(name) & stems(case["query"])]
        bar = rng.choice(["link", "button", kinds[0], kinds[0]])
        more += [
            {"id": name, "type": bar, "text": name, "box": [n * step, top, (n + 0.7) * step, top + height]}
            for n, name in enumerate(names)
        ]
    entities = [*case["entities"], *more]
    if rng.random() < 0.5:
        # A label or a link is itself meant, when it is named and nothing is asked of the value beside it.
        named = rng.choice(more)
        if not 0 < len(stems(named["text"])) < 4 or sum(stems(named["text"]) <= _terms(e) for e in entities) > 1:
            return None
        return {"query": expand(rng, _GO, name=named["text"].lower()), "entities": entities, "answer": [named["id"]]}
    return case | {"entities": entities, "screen_text": []}


def table_case(rng: Random, scene: Case) -> Case | None:
    """A written list as a table or as pairs of label and value, and a request for one cell."""
    items = [entity for entity in scene["entities"] if "list_position" in entity["properties"]]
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


def unanswerable_case(rng: Random, cases: list[Case]) -> Case | None:
    """A request from another scene, or one that names an entity which has been taken away."""
    case = rng.choice(cases)
    if rng.random() < 0.5:
        query, entities = rng.choice(cases)["query"], case["entities"]
        shown = set().union(*map(_terms, [*entities, *case["screen_text"], *case["history"]]))
        if len(stems(query)) < 3 or stems(query) & shown:
            return None
    else:
        query, entities = case["query"], [entity for entity in case["entities"] if entity["id"] not in case["answer"]]
        gone = [entity for entity in case["entities"] if entity["id"] in case["answer"]]
        rest = set().union(*map(_terms, [*entities, *case["screen_text"], *case["history"]]))
        if len(gone) != 1 or not entities or not stems(query) & _terms(gone[0]) - rest:
            return None
    if _VAGUE.search(query.lower()):
        return None
    unlisted = [
        e
        | {
            "properties": {
                k: v
                for k, v in e["properties"].items()
                if k != "list_position" or len(entities) == len(case["entities"])
            }
        }
        for e in entities
    ]
    return case | {"query": query, "entities": unlisted, "answer": [], "ambiguous": False, "any": False}
