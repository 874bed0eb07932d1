"""Any LangChain chat model or decision model."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from pydantic import SecretStr

from agent_tools.errors import needs_extra
from agent_tools.llm.base import DecisionModel, Inquiry, Settings
from agent_tools.llm.chat import ChatModel, ChatSettings, Completion, Messages
from agent_tools.llm.failures import NoLogprobsError
from agent_tools.llm.probabilities import distribution, from_predicate
from agent_tools.llm.questions import TRUE_FALSE, Answer, Question

# `langgraph.constants.TAG_NOSTREAM`, which keeps these calls out of an agent's message stream.
_CONFIG = {"tags": ["nostream"]}


def _name(model: Any) -> str:
    names = (getattr(model, field, None) for field in ("model_name", "model", "model_id", "deployment_name"))
    return next((name for name in names if isinstance(name, str) and name), type(model).__name__)


def _secrets(model: Any) -> list[str]:
    return [value.get_secret_value() for value in vars(model).values() if isinstance(value, SecretStr)]


def _limited(model: Any, timeout: float) -> Any:
    """A copy whose OpenAI client, if it has one, times out and leaves retrying to refgate."""
    from openai import OpenAI

    clients: dict[str, Any] = {
        field: client.with_options(max_retries=0, timeout=timeout)
        for field in ("root_client", "_client")
        if isinstance(client := getattr(model, field, None), OpenAI)
    }
    if "root_client" in clients:
        clients["client"] = clients["root_client"].chat.completions
    return model.model_copy(update=clients) if clients else model


class LangChainChat(ChatModel):
    """A `BaseChatModel`. One with a `top_logprobs` field, such as `ChatOpenAI`, is asked for logprobs."""

    def __init__(self, model: Any, **settings: Unpack[ChatSettings]) -> None:
        if "top_logprobs" not in type(model).model_fields:
            settings.setdefault("probabilities", "stated")
        super().__init__(_name(model), **settings)
        self._chat = model

    def variant(self) -> Any:
        tuning = [getattr(self._chat, field, None) for field in ("temperature", "reasoning", "reasoning_effort")]
        return [super().variant(), type(self._chat).__name__, tuning]

    def secrets(self) -> Iterable[str]:
        return _secrets(self._chat)

    def complete(
        self, messages: Messages, question: Question, schema: dict[str, Any] | None, timeout: float
    ) -> Completion:
        model, parsed = _limited(self._chat, timeout), None
        if schema:
            try:
                structured = model.with_structured_output(schema, include_raw=True)
            except NotImplementedError:
                reply = model.invoke(messages, _CONFIG)
            else:
                both = structured.invoke(messages, _CONFIG)
                reply, parsed = both["raw"], both["parsed"]
        elif getattr(model, "reasoning", None):
            raise NoLogprobsError()
        else:
            # The Responses API, which ChatOpenAI may pick unasked, drops logprobs; and so may a stream.
            wanted = {"logprobs": True, "top_logprobs": self.top_logprobs, "max_tokens": question.max_tokens}
            wanted |= {"use_responses_api": False, "disable_streaming": True}
            known = {field: value for field, value in wanted.items() if field in type(model).model_fields}
            reply = model.model_copy(update=known).invoke(messages, _CONFIG)
        about, usage = reply.response_metadata, reply.usage_metadata or {}
        logprobs, stop = about.get("logprobs"), about.get("finish_reason", about.get("stop_reason"))
        return Completion(
            reply.text if parsed is None else json.dumps(parsed),
            logprobs.get("content") if isinstance(logprobs, dict) else logprobs,
            "refusal" if reply.additional_kwargs.get("refusal") else stop,
            usage.get("input_tokens"),
            usage.get("output_tokens"),
        )


class LangChainDecisions(DecisionModel):
    """A `BaseDecisionModel`."""

    def __init__(self, model: Any, **settings: Unpack[Settings]) -> None:
        with needs_extra("langchain"):
            from langchain_core.decisions import Choice, Noul
        super().__init__(_name(model), **settings)
        self._decider, self._choice, self._noul = model, Choice, Noul

    def variant(self) -> Any:
        return type(self._decider).__name__

    def secrets(self) -> Iterable[str]:
        return _secrets(self._decider)

    def send(self, questions: Sequence[Question], inquiry: Inquiry) -> list[Answer]:
        from langchain_core.messages import HumanMessage, SystemMessage

        content: list[Any] = [{"type": "text", "text": questions[0].context}]
        if image := questions[0].image:
            kind, _, data = image.removeprefix("data:").partition(";base64,")
            content.append({"type": "image", "base64": data, "mime_type": kind})
        # OpenAIClassifier drops a picture that is not inside a message.
        state = [SystemMessage(self.prompts("system")), HumanMessage(content)]
        asked = {
            f"q{n}": self._noul(instructions=q.text)
            if q.labels == TRUE_FALSE
            else self._choice(instructions=q.text, criteria=dict.fromkeys(q.labels))
            for n, q in enumerate(questions)
        }
        request = {"state": state, "questions": asked}
        reply = inquiry.request(lambda timeout: _limited(self._decider, timeout).invoke(request, _CONFIG))
        usage = reply.usage or {}
        inquiry.count(input_tokens=usage.get("input_tokens"), output_tokens=usage.get("output_tokens"))
        return [
            from_predicate(q, getattr(reply.answers.get(name), "noul", None))
            if q.labels == TRUE_FALSE
            else distribution(q, getattr(reply.answers.get(name), "probabilities", {}), "decision")
            for name, q in zip(asked, questions, strict=True)
        ]
