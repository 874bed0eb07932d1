"""The tiers, which say how sure the gate must be of a tool's calls."""

from collections.abc import Mapping
from typing import Literal, get_args

from agent_tools.errors import InputError
from agent_tools.gate.rules import tool_names

Tier = Literal["allow", "low", "medium", "high", "always_ask"]


def check_tier(tier: object, where: str) -> None:
    if tier not in get_args(Tier):
        raise InputError(f"{where} has the tier {tier!r}; the tiers are {', '.join(get_args(Tier))}")


def as_tiers(tiers: Mapping[str, Tier] | None) -> dict[str, Tier]:
    if not isinstance(tiers := tiers or {}, Mapping):
        raise InputError('tiers: expected each tool\'s name and tier, such as {"transfer": "always_ask"}')
    for name in tool_names(tiers, "tiers"):
        check_tier(tiers[name], f"tiers: the tool {name}")
    return dict(tiers)
