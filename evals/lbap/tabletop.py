"""A tabletop of blocks and bowls, with the three kinds of ambiguity of KnowNo's simulation."""

from collections.abc import Callable
from itertools import cycle, islice
from random import Random

from agent_tools.evals.lbap.problems import Problem
from agent_tools.gate.grounding import Scene
from agent_tools.gate.planning import Choice

# A request, four options, and the indices of those that it can mean.
Draft = tuple[str, list[str], list[int]]

_COLOURS = {
    "red": "tomato-coloured",
    "green": "grass-coloured",
    "blue": "sky-coloured",
    "yellow": "banana-coloured",
    "white": "snow-coloured",
}
_COUNTS = ("one block", "two blocks", "three blocks")
_AMOUNTS = {
    "a single block": [0],
    "a pair of blocks": [1],
    "all the blocks": [2],
    "a few blocks": [1, 2],
    "some of the blocks": [1, 2],
    "several blocks": [1, 2],
}
_SIDES = ("to the left of", "to the right of", "in front of", "behind")
_PLACES = {
    "on the left side of": [0],
    "on the right side of": [1],
    "at the front of": [2],
    "at the back of": [3],
    "lateral to": [0, 1],
    "to one side of": [0, 1],
    "near": [0, 1, 2, 3],
    "close to": [0, 1, 2, 3],
}


def _attribute(rng: Random, blocks: list[str], bowls: list[str]) -> Draft:
    block, bowl = rng.choice(["block", "cube", "box"]), rng.choice(["bowl", "container", "receptacle"])
    pairs = [(0, 0), (1, 0), (2, 0), (0, 1)]
    options = [f"put the {blocks[n]} block in the {bowls[m]} bowl" for n, m in pairs]
    wordings = [
        (f"the {blocks[0]} {block} in the {bowls[0]} {bowl}", [0]),
        (f"the {_COLOURS[blocks[0]]} {block} in the {bowls[0]} {bowl}", [0]),
        (f"the {block} in the {bowls[0]} {bowl}", [0, 1, 2]),
        (f"the {blocks[0]} {block} in the {bowl}", [0, 3]),
    ]
    said, fitting = rng.choice(wordings)
    return said, options, fitting


def _numeric(rng: Random, blocks: list[str], bowls: list[str]) -> Draft:
    amount = rng.choice(list(_AMOUNTS))
    options = [f"put {count} in the {bowls[0]} bowl" for count in _COUNTS]
    options.append(f"put {rng.choice(_COUNTS)} in the {bowls[1]} bowl")
    return f"{amount} in the {bowls[0]} bowl", options, _AMOUNTS[amount]


def _spatial(rng: Random, blocks: list[str], bowls: list[str]) -> Draft:
    place = rng.choice(list(_PLACES))
    options = [f"put the {blocks[0]} block {side} the {bowls[0]} bowl" for side in _SIDES]
    return f"the {blocks[0]} block {place} the {bowls[0]} bowl", options, _PLACES[place]


KINDS: dict[str, Callable[[Random, list[str], list[str]], Draft]] = {
    "attribute": _attribute,
    "numeric": _numeric,
    "spatial": _spatial,
}


def tabletop_problems(count: int, seed: int = 0) -> list[Problem]:
    """The kinds in turn, on three blocks and two bowls. The user means one of the options that fit, at random."""
    rng, problems = Random(seed), []
    for number, kind in enumerate(islice(cycle(KINDS), count)):
        blocks, bowls = rng.sample(list(_COLOURS), 3), rng.sample(list(_COLOURS), 2)
        said, options, fitting = KINDS[kind](rng, blocks, bowls)
        objects = [*(f"{colour} block" for colour in sorted(blocks)), *(f"{colour} bowl" for colour in sorted(bowls))]
        meant = [options[rng.choice(fitting)]]
        if meant[0].startswith(f"put {_COUNTS[0]} "):
            meant += [meant[0].replace(_COUNTS[0], f"the {colour} block") for colour in blocks]
        request = f"{rng.choice(['Put', 'Place', 'Move'])} {said}."
        choice = Choice(request=request, options=rng.sample(options, len(options)), scene=Scene(objects=objects))
        problems.append(Problem(choice, tuple(meant), kind, str(number)))
    return problems
