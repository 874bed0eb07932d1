"""A LangChain model that makes the given calls, one a turn."""

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage


class ScriptedChat(GenericFakeChatModel):
    @classmethod
    def making(cls, calls):
        turns = (AIMessage("", tool_calls=[{"id": str(n), "name": c[0], "args": c[1]}]) for n, c in enumerate(calls))
        return cls(messages=iter([*turns, "Done."]))

    def bind_tools(self, tools, **_):
        return self
