"""What a host keeps about one call, as plain JSON: its review while it waits, and a receipt afterwards."""

import hashlib
import uuid
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from agent_tools.context import Call, Record, as_text
from agent_tools.gate.verdict import Verdict

# Marks what is refgate's in a host's state and metadata.
KEY = "refgate"


@dataclass(frozen=True)
class Rejection:
    """A "no" from an approval screen, with what the user typed beside it."""

    message: str = ""


Answer = str | bool | Call | Rejection
"""The user's words; True or False to approve or reject the call shown; or that call with edited arguments."""


def digest(call: Call) -> str:
    return hashlib.sha256(call.key.encode()).hexdigest()


class _Kept(Record):
    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class Review(_Kept):
    """The latest verdict on the call with this `digest`, and the questions and answers that led to it.

    `id` is spent when the verdict is carried out. An `exempt` call is one that needs no judging, and may be repeated.
    A `malformed` one does not fit its tool, which the model can put right. `in_conversation` means that the exchanges
    are messages of the conversation already.
    """

    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    call_id: str = ""
    digest: str
    verdict: Verdict
    exempt: bool = False
    malformed: bool = False
    exchanges: list[tuple[str, str]] = Field(default_factory=list)
    in_conversation: bool = False

    @property
    def question(self) -> str | None:
        """What to ask the user; None once the verdict is final."""
        return self.verdict.question if self.verdict.action == "ask" else None

    @property
    def shown(self) -> Call:
        """The call that a plain approval of the question runs."""
        offered = self.verdict.pending.offered if self.verdict.pending else []
        call = self.verdict.options[offered[0] if len(offered) == 1 else 0].call
        assert call
        return call


class Receipt(_Kept):
    """How a call ended. `ran` is the call that was cleared, if any, and `note` what the model must be told.
    `proposed` is set if the user was asked about it.

    A host keeps it beside the tool's result, never in it, so that no tool's text can pass for the user's answers.
    """

    proposed: Call | None = None
    ran: Call | None = None
    note: str = ""
    exchanges: list[tuple[str, str]] = Field(default_factory=list)

    def arguments(self) -> dict[str, Any]:
        """The arguments to run with: a copy, since a tool may change what it is given."""
        assert self.ran
        return deepcopy(self.ran.arguments)

    def noted(self, result: Any) -> str:
        """A tool's result, as the model should read it."""
        return f"{self.note}\n{as_text(result)}" if self.note else as_text(result)
