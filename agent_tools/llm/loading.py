"""What `llm=` accepts."""

from typing import Any, Protocol, Unpack

from agent_tools.errors import InputError
from agent_tools.llm.base import LLM, Settings
from agent_tools.llm.langchain import LangChainChat, LangChainDecisions
from agent_tools.llm.openai import OpenAIChat, OpenAIDecisions
from agent_tools.llm.transformers import TransformersChat


class LangChainModel(Protocol):
    def invoke(self, input: Any, config: Any = None) -> Any: ...


LLMLike = LLM | str | LangChainModel


def load_llm(llm: LLMLike, **settings: Unpack[Settings]) -> LLM:
    """An `LLM` as it is; or one with `settings`, for a LangChain chat or decision model, or for a name.

    `NAME` is a chat model on the server that `OPENAI_BASE_URL` names, `decisions:NAME` is OpenAI's decisions endpoint,
    and `transformers:NAME` runs in this process.
    """
    if isinstance(llm, LLM):
        return llm
    if isinstance(llm, str):
        prefix, _, name = llm.partition(":")
        if prefix == "transformers":
            return TransformersChat(name, **settings)
        return OpenAIDecisions(name, **settings) if prefix == "decisions" else OpenAIChat(llm, **settings)
    bases = {base.__name__ for base in type(llm).__mro__}
    if "BaseChatModel" in bases:
        return LangChainChat(llm, **settings)
    if "BaseDecisionModel" in bases:
        return LangChainDecisions(llm, **settings)
    raise InputError(
        f"llm: expected a model's name, an LLM, or a LangChain chat or decision model, not {type(llm).__name__}"
    )
