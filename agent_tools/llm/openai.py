"""OpenAI's chat and decisions endpoints, and the servers that are compatible with the first."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from agent_tools.llm.base import DecisionModel, Inquiry, Settings
from agent_tools.llm.chat import ChatModel, ChatSettings, Completion, Messages
from agent_tools.llm.failures import REFUSED, LLMError, NoLogprobsError
from agent_tools.llm.probabilities import NONSENSE, distribution, from_predicate
from agent_tools.llm.questions import TRUE_FALSE, Answer, Question


class _Connection:
    """The SDK's client, with its own retries off. It may lack a key, since a run from the cache needs none."""

    def __init__(self, client: Any, base_url: str | None, api_key: str | None) -> None:
        base_url, api_key = base_url or os.getenv("OPENAI_BASE_URL"), api_key or os.getenv("OPENAI_API_KEY")
        if client is None and (base_url or api_key):
            from openai import OpenAI

            # The SDK insists on a key, which a server of one's own may not have.
            client = OpenAI(base_url=base_url or "https://api.openai.com/v1", api_key=api_key or "no-key-given")
        self._client = client and client.with_options(max_retries=0)
        self.secrets = [key] if isinstance(key := getattr(client, "api_key", None), str) else []

    def post(self, endpoint: str, body: Mapping[str, Any], timeout: float) -> dict[str, Any]:
        """The reply as plain JSON: the SDK does not check that a server's reply fits its types."""
        if self._client is None:
            raise LLMError("no server is set: set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        resource = self._client.decisions if endpoint == "decisions" else self._client.chat.completions
        response = resource.with_raw_response.create(**body, timeout=timeout).http_response
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if not isinstance(reply, dict) or not reply.get("answers" if endpoint == "decisions" else "choices"):
            raise LLMError(f"{NONSENSE}: it is not in the API's format")
        return reply


class OpenAIChat(ChatModel):
    """A chat model at OpenAI, or on the compatible server at `base_url`.

    `base_url` and `api_key` default to `OPENAI_BASE_URL` and `OPENAI_API_KEY`; or pass a `client`, such as an
    `AzureOpenAI`. `options` go into each request's body, such as `{"reasoning_effort": "none"}`; None unsets one.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        client: Any = None,
        options: Mapping[str, Any] | None = None,
        **settings: Unpack[ChatSettings],
    ) -> None:
        super().__init__(model, **settings)
        self.options, self._connection = dict(options or {}), _Connection(client, base_url, api_key)

    def variant(self) -> Any:
        return [super().variant(), self.options]

    def secrets(self) -> Iterable[str]:
        return self._connection.secrets

    def complete(
        self, messages: Messages, question: Question, schema: dict[str, Any] | None, timeout: float
    ) -> Completion:
        extra: dict[str, Any]
        if schema:
            # No temperature and no limit: reasoning models reject the first, and spend the second on reasoning.
            named = {"name": "answer", "schema": schema, "strict": True}
            extra = {"response_format": {"type": "json_schema", "json_schema": named}}
        else:
            extra = {"logprobs": True, "top_logprobs": self.top_logprobs, "temperature": 0}
            extra["max_completion_tokens"] = question.max_tokens
        extra = {name: value for name, value in (extra | self.options).items() if value is not None}
        try:
            reply = self._connection.post(
                "chat", {"model": self.model, "messages": messages, "extra_body": extra}, timeout
            )
        except Exception as error:
            if not schema and getattr(error, "param", None) == "temperature":
                raise NoLogprobsError("the model is reasoning, and so gives no logprobs") from None
            raise
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        message = choice.get("message") or {}
        return Completion(
            message.get("content") or "",
            (choice.get("logprobs") or {}).get("content"),
            "refusal" if message.get("refusal") else choice.get("finish_reason"),
            usage.get("prompt_tokens"),
            usage.get("completion_tokens"),
        )


class OpenAIDecisions(DecisionModel):
    """OpenAI's decisions endpoint. It connects as `OpenAIChat` does."""

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        client: Any = None,
        **settings: Unpack[Settings],
    ) -> None:
        super().__init__(model, **settings)
        self._connection = _Connection(client, base_url, api_key)

    def secrets(self) -> Iterable[str]:
        return self._connection.secrets

    def send(self, questions: Sequence[Question], inquiry: Inquiry) -> list[Answer]:
        content = [{"type": "input_text", "text": questions[0].context}]
        content += [{"type": "input_image", "image_url": image} for image in [questions[0].image] if image]
        body = {
            "model": self.model,
            "input": [{"role": "developer", "content": self.prompts("system")}, {"role": "user", "content": content}],
            "questions": [
                {"type": "predicate", "instructions": q.text}
                if q.labels == TRUE_FALSE
                else {"type": "choice", "instructions": q.text, "choices": [{"value": label} for label in q.labels]}
                for q in questions
            ],
        }
        reply = inquiry.request(lambda timeout: self._connection.post("decisions", body, timeout))
        usage = reply.get("usage") or {}
        inquiry.count(input_tokens=usage.get("input_tokens"), output_tokens=usage.get("output_tokens"))
        if len(reply["answers"]) != len(questions):
            raise LLMError(f"{NONSENSE}: it has too few or too many answers")
        return [_decided(question, given) for question, given in zip(questions, reply["answers"], strict=True)]


def _decided(question: Question, given: Mapping[str, Any]) -> Answer:
    if given.get("type") == "refusal":
        return Answer(error=REFUSED)
    if question.labels == TRUE_FALSE:
        return from_predicate(question, given.get("probability"))
    return distribution(question, {p["value"]: p["probability"] for p in given.get("probabilities") or ()}, "decision")
