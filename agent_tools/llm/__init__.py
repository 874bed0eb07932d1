"""The one place that talks to a language model: it turns questions into probabilities."""

from agent_tools.llm.base import LLM, Inquiry
from agent_tools.llm.failures import LLMError
from agent_tools.llm.langchain import LangChainChat, LangChainDecisions
from agent_tools.llm.loading import LLMLike, load_llm
from agent_tools.llm.openai import OpenAIChat, OpenAIDecisions
from agent_tools.llm.questions import Answer, Question, Usage
from agent_tools.llm.transformers import TransformersChat

__all__ = [
    "LLM",
    "Answer",
    "Inquiry",
    "LLMError",
    "LLMLike",
    "LangChainChat",
    "LangChainDecisions",
    "OpenAIChat",
    "OpenAIDecisions",
    "Question",
    "TransformersChat",
    "Usage",
    "load_llm",
]
