"""The parts that derived cases are made of.

Every seed, hash and order of draws in this package fixes the sets that the published figures were measured on.
"""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import Any

Record = dict[str, Any]
Rows = Iterator[tuple[str | None, Record]]
"""Records, each after the name of its split, or `None` in a set that has no splits."""


def tidy(text: str, limit: int = 200) -> str:
    return " ".join(text.split())[:limit]


def lot(key: str, lots: int) -> int:
    """A number below `lots` that depends only on `key`."""
    return int(hashlib.sha1(key.encode()).hexdigest(), 16) % lots


def in_share(key: str, share: float) -> bool:
    """True for about `share` of all keys."""
    return int(hashlib.sha256(key.encode()).hexdigest()[:8], 16) < share * 2**32


def entity(type_: str, origin: str, text: str, box: list[int] | None = None, **properties: str) -> Record:
    known = {name: value for name, value in properties.items() if value}
    return {"type": type_, "origin": origin, "text": text, "properties": known, "box": box}


def reference_case(
    id_: str,
    slice_: str,
    query: str,
    entities: Sequence[Record],
    meant: Collection[int],
    history: Sequence[Record] = (),
) -> Record:
    """`id_` starts with the set's name, and `meant` indexes `entities`.

    Entities get their ids after a shuffle, so that neither id nor order tells the answer.
    """
    order = list(range(len(entities)))
    Random(id_).shuffle(order)
    ids = {index: f"e{place}" for place, index in enumerate(order, 1)}
    return {
        "id": id_,
        "source": id_.partition("-")[0],
        "query": query,
        "history": list(history),
        "entities": [{"id": ids[index], **entities[index]} for index in order],
        "screen_text": [],
        "answer": [ids[index] for index in order if index in meant],
        "slice": slice_,
    }


def tool_call(id_: str, name: str, arguments: Record) -> Record:
    return {"id": id_, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
