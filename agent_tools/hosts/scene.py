"""A host's conversation and surroundings, as the gate and the resolver should read them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Self, TypedDict

from pydantic import ConfigDict, Field

from agent_tools.context import Call, Entities, Entity, Message, PastCall, Record, ScreenText, ScreenTexts, Tool
from agent_tools.errors import validated
from agent_tools.hosts.review import Receipt

RESOLVE_TOOL = "resolve_reference"
Data = Mapping[str, Any]
Turn = tuple[Message, Receipt | None]


class Surroundings(TypedDict, total=False):
    """What the user can see, as `Gate.check` takes it."""

    entities: Sequence[Entity | Data] | None
    screen_text: Sequence[ScreenText | Data] | None
    now: datetime | date | str | None
    image: Any


class Scene(Record):
    """Everything that one model turn's calls are checked against.

    `waiting` are that turn's calls, and `overruled` the calls that the user has declined or changed since their last
    message.
    """

    model_config = ConfigDict(extra="forbid")

    messages: list[Message] = Field(default_factory=list)
    tools: list[Tool] = Field(default_factory=list)
    entities: Entities = Field(default_factory=list)
    screen_text: ScreenTexts = Field(default_factory=list)
    now: datetime | None = None
    image: Any = None
    waiting: list[PastCall] = Field(default_factory=list)
    overruled: list[Receipt] = Field(default_factory=list)

    @classmethod
    def of(cls, turns: Iterable[Turn], tools: Sequence[Tool | Data] = (), surroundings: Data | None = None) -> Self:
        """Retell `turns`, in which a tool result may come with its receipt, as what really happened.

        The gate's questions and the user's answers become turns of their own. A call appears only if it ran, with
        the arguments it ran with. Results of refgate's resolver are left out: they repeat a few of the records, and
        would hide the rest.
        """
        messages: list[Message] = []
        waiting: dict[str, PastCall] = {}
        overruled: list[Receipt] = []
        for message, receipt in turns:
            if message.role != "tool":
                if message.role == "user":
                    waiting, overruled = {}, []
                waiting |= {call.id: call for call in message.tool_calls}
                if message.text:
                    messages.append(message.model_copy(update={"tool_calls": []}) if message.tool_calls else message)
                continue
            call = waiting.pop(message.tool_call_id, None)
            if receipt:
                for question, answer in receipt.exchanges:
                    messages += [Message(role="assistant", text=question), Message(role="user", text=answer)]
                if receipt.proposed and receipt.proposed != receipt.ran:
                    overruled.append(receipt)
                if not receipt.ran:
                    continue
                call = PastCall(id=message.tool_call_id, name=receipt.ran.name, arguments=receipt.ran.arguments)
                message = message.model_copy(update={"text": message.text.removeprefix(receipt.noted(""))})
            if (call.name if call else message.name) != RESOLVE_TOOL:
                messages += [Message(role="assistant", text="", tool_calls=[call]), message] if call else [message]
        found = {"messages": messages, "tools": tools, "waiting": list(waiting.values()), "overruled": overruled}
        return validated(cls, {**(surroundings or {}), **found})

    def caution(self, call: Call, call_id: str) -> str | None:
        """A reason to ask about `call` that holds whatever its score."""
        for receipt in self.overruled:
            if not receipt.proposed or receipt.proposed.name != call.name:
                continue
            if not receipt.ran:
                return "A call like this one was just turned down."
            for name, value in receipt.proposed.arguments.items():
                if receipt.ran.arguments.get(name) != value and call.arguments.get(name) == value:
                    return "This call brings back a value that was just changed."
        ids = [other.id for other in self.waiting]
        if call_id in ids and any(other.key == call.key for other in self.waiting[: ids.index(call_id)]):
            return "The same call was proposed twice at once."
        return None
