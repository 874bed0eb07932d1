"""The benchmark's inputs: users' cases as each side takes them, and generated ones of any size."""

import json
import random
from typing import Any

from agent_tools.context import Request
from agent_tools.resolve.serialise import entity_text

Arguments = dict[str, Any]
_TREES = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan", "Willow"]
_TRADES = ["Bakery", "Cycles", "Dental", "Florist", "Garage", "Laundry", "Optics", "Tailors"]


def as_arguments(request: Request) -> Arguments:
    """For `resolve_reference`, as plain dicts."""
    return request.model_dump(mode="json", exclude_defaults=True)


def as_prompt(request: Request) -> str:
    """The request and ReALM's entity list. The peer is spared the history and the screen's other text."""
    listing = (f"{number}. {entity_text(entity)}" for number, entity in enumerate(request.entities, 1))
    return "\n".join([f"User request: {request.query}", "User entities:", "0. None", *listing, "Relevant entity:"])


def _shops(count: int, draw: random.Random) -> list[dict[str, str]]:
    return [
        {
            "name": f"{draw.choice(_TREES)} {draw.choice(_TRADES)} {n + 1}",
            "phone": f"{draw.randrange(201, 990)}-555-{n % 10_000:04}",
            "address": f"{draw.randrange(1, 900)} {draw.choice(_TREES)} Street",
        }
        for n in range(count)
    ]


def conversation(seed: int, entities: int = 5, turns: int = 0, result_bytes: int = 0) -> tuple[Arguments, Arguments]:
    """One request to ring a shop, as the arguments of `resolve_reference` and of `Gate.check`.

    With `result_bytes`, the gate finds the shops in a tool result of that size, and is given no entities.
    """
    draw = random.Random(seed)
    shops = _shops(max(entities, result_bytes // 80), draw)
    history = [
        {"role": "assistant", "text": f"{shop['name']} is at {shop['address']}, and opens at {n % 5 + 6} am."}
        if n % 2
        else {"role": "user", "text": f"Where is {shop['name']}, and when does it open?"}
        for n, shop in enumerate(_shops(turns, draw))
    ]
    wanted = draw.choice(shops[:entities])
    query = f"ring {wanted['name']}"
    listed = [
        {"id": str(n), "type": "business", "text": shop["name"], "properties": {**shop, "name": None}}
        for n, shop in enumerate(shops[:entities])
    ]
    result = [{"role": "tool", "name": "find_shops", "text": json.dumps(shops)}] if result_bytes else []
    check = {
        "call": {"name": "place_call", "arguments": {"number": wanted["phone"]}},
        "messages": [*history, *result, {"role": "user", "text": query}],
        "entities": None if result else listed,
    }
    return {"query": query, "entities": listed, "history": history}, check


def choice(seed: int) -> Arguments:
    """One request among four options, as the arguments of `Gate.choose`."""
    names = [shop["name"] for shop in _shops(4, random.Random(seed))]
    options = [f"drive to {name}" for name in names]
    return {"request": f"take me to {names[0]}", "options": options, "scene": {"objects": names}}


def snapshot(seed: int, rows: int) -> str:
    """A page that lists shops, as Playwright describes it."""
    return "\n".join(
        f'- link "{shop["name"]}" [ref=e{n}] [box=20,{40 * n},200,30]\n'
        f'- paragraph [box=240,{40 * n},400,30]: "{shop["address"]}, {shop["phone"]}"'
        for n, shop in enumerate(_shops(rows, random.Random(seed)))
    )
