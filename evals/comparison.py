"""Holds a result against an earlier one, or against limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from agent_tools.errors import InputError
from agent_tools.evals.results import Result, sets_of
from agent_tools.evals.tables import FIGURES, Table


def _change(before: Result, after: Result) -> Result:
    old, new = (int.from_bytes(bytes.fromhex(result["passed"])) for result in (before, after))
    figures = {name: {"before": before.get(name), "after": after[name]} for name in FIGURES[after["task"]]}
    return {"fixed": (new & ~old).bit_count(), "broken": (old & ~new).bit_count(), "figures": figures}


def compare(before: Result, after: Result) -> dict[str, Result]:
    """For each set that both runs have: its figures in each, and how many cases were fixed and broken."""
    earlier = {result["data"]["sha256"]: result for result in sets_of(before).values()}
    pairs = {name: (earlier.get(result["data"]["sha256"]), result) for name, result in sets_of(after).items()}
    return {name: _change(old, new) for name, (old, new) in pairs.items() if old}


def comparison_table(changes: dict[str, Result]) -> Table:
    rows = []
    for name, change in changes.items():
        for figure, pair in change["figures"].items():
            if None not in (values := (pair["before"], pair["after"])):
                rows.append([name, figure, *(f"{value:.3f}" for value in values), f"{values[1] - values[0]:+.3f}"])
        rows.append([name, "cases", "", "", f"{change['fixed']:,} fixed, {change['broken']:,} broken"])
    return Table("Against the earlier run", ["set", "figure", "before", "after", "change"], rows)


@dataclass(frozen=True, slots=True)
class Limit:
    """A floor or a ceiling on a figure, in every set that has it."""

    figure: str
    bound: float
    is_floor: bool

    @classmethod
    def parse(cls, text: str, is_floor: bool) -> Self:
        """From `accuracy=0.8`."""
        name, _, number = text.partition("=")
        names = sorted({"errors", *(name for figures in FIGURES.values() for name in figures)})
        try:
            bound = float(number)
        except ValueError:
            bound = math.nan
        option = "--min" if is_floor else "--max"
        if name in names and name not in ("errors", "set_size") and (bound > 1 or number.endswith("%")):
            raise InputError(f"{option} {text}: {name} runs from 0 to 1, so write 5% as 0.05")
        if name not in names or math.isnan(bound):
            raise InputError(f"{option} {text}: expected FIGURE=NUMBER, where FIGURE is one of {', '.join(names)}")
        return cls(name, bound, is_floor)


def breaches(result: Result, limits: Sequence[Limit]) -> list[str]:
    """A line for each limit that a set misses. A figure that is undefined, or that no set has, misses its limit.

    A case that was not scored can flatter a figure, so beside any limit, `errors` has a ceiling of 0 unless given one.
    """
    if limits and not any(limit.figure == "errors" for limit in limits):
        limits = [*limits, Limit("errors", 0, is_floor=False)]
    lines = []
    for limit in limits:
        values = {name: part[limit.figure] for name, part in sets_of(result).items() if limit.figure in part}
        if not values:
            lines.append(f"these cases have no {limit.figure}")
        for name, value in values.items():
            if value is None:
                lines.append(f"{name}: {limit.figure} is undefined")
            elif value < limit.bound if limit.is_floor else value > limit.bound:
                side = "under" if limit.is_floor else "over"
                lines.append(f"{name}: {limit.figure} is {value:.4g}, {side} {limit.bound:g}")
    return lines
