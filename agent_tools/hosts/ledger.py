"""Reviews and receipts for hosts whose messages have no room for them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from agent_tools.context import Message
from agent_tools.errors import validated
from agent_tools.hosts.review import Receipt, Review
from agent_tools.hosts.scene import Turn


class Ledger(BaseModel):
    """One conversation's open reviews, and the receipts of its settled calls, by `entry`."""

    model_config = ConfigDict(extra="forbid")

    reviews: dict[str, Review] = Field(default_factory=dict)
    receipts: dict[str, Receipt] = Field(default_factory=dict)

    @classmethod
    def load(cls, saved: Mapping[str, Any] | None) -> Self:
        return validated(cls, saved or {}, "saved")

    def settle(self, key: str, receipt: Receipt) -> Receipt:
        self.reviews.pop(key, None)
        self.receipts.setdefault(key, receipt)
        return receipt

    def turns(self, messages: Iterable[Message]) -> list[Turn]:
        """`messages`, each tool result with its receipt."""
        seen: Counter[str] = Counter()
        turns: list[Turn] = []
        for message in messages:
            receipt = None
            if message.role == "tool":
                receipt = self.receipts.get(entry(message.tool_call_id, seen[message.tool_call_id]))
                seen[message.tool_call_id] += 1
            turns.append((message, receipt))
        return turns


def entry(call_id: str, earlier: int) -> str:
    """The key of a call, given how many `earlier` ones had its id: some servers number calls afresh in each reply."""
    return f"{call_id}#{earlier}"
