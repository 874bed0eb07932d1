"""What chat models share: logprobs where there are any, and else probabilities that the model states."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Unpack, get_args

from agent_tools.errors import InputError
from agent_tools.llm.base import LLM, Inquiry, Settings
from agent_tools.llm.failures import REFUSED, LLMError, NoLogprobsError
from agent_tools.llm.probabilities import Token, from_logprobs, from_statement, stated_schema
from agent_tools.llm.questions import Answer, Question

Source = Literal["auto", "logprobs", "stated"]
Messages = list[dict[str, Any]]


class ChatSettings(Settings, total=False):
    probabilities: Source
    top_logprobs: int


@dataclass(frozen=True, slots=True)
class Completion:
    """A chat model's reply. `stop` is the provider's word for why it ended."""

    text: str
    tokens: Sequence[Token] | None = None
    stop: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class ChatModel(LLM):
    """`probabilities` is "logprobs", "stated" (structured output), or "auto": the first, if the model has them.

    `top_logprobs` is how many candidates for a token to request.
    """

    def __init__(
        self, model: str, *, probabilities: Source = "auto", top_logprobs: int = 20, **settings: Unpack[Settings]
    ) -> None:
        super().__init__(model, **settings)
        if probabilities not in get_args(Source):
            raise InputError(f"probabilities: expected one of {', '.join(get_args(Source))}")
        self.probabilities, self.top_logprobs = probabilities, top_logprobs
        self._states = probabilities == "stated"

    @abstractmethod
    def complete(
        self, messages: Messages, question: Question, schema: dict[str, Any] | None, timeout: float
    ) -> Completion:
        """One request: for JSON that fits `schema` or, with none, for logprobs."""

    def variant(self) -> Any:
        return [
            self.probabilities,
            self.top_logprobs,
            self.prompts("stated_labels", keys=""),
            self.prompts("stated_text"),
        ]

    def send(self, questions: Sequence[Question], inquiry: Inquiry) -> list[Answer]:
        [question] = questions
        if self._states:
            return [self._answer(question, inquiry, stated=True)]
        try:
            return [self._answer(question, inquiry, stated=False)]
        except NoLogprobsError as lack:
            if self.probabilities == "logprobs":
                raise
            try:
                answer = self._answer(question, inquiry, stated=True)
            except LLMError as error:
                raise LLMError(f"{lack}, and asked for structured output, {error}") from None
            self._states = True
            return [answer]

    def _answer(self, question: Question, inquiry: Inquiry, *, stated: bool) -> Answer:
        text = f"{question.context}\n\n{question.text}"
        if stated:
            keys = ", ".join(f'"{label}"' for label in question.labels)
            text += "\n\n" + (self.prompts("stated_labels", keys=keys) if keys else self.prompts("stated_text"))
        pictured = [{"type": "image_url", "image_url": {"url": question.image}}, {"type": "text", "text": text}]
        messages: Messages = [
            {"role": "system", "content": self.prompts("system")},
            {"role": "user", "content": pictured if question.image else text},
        ]
        schema = stated_schema(question) if stated else None
        reply = inquiry.request(lambda timeout: self.complete(messages, question, schema, timeout))
        inquiry.count(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        if reply.stop in ("refusal", "content_filter"):
            raise LLMError(REFUSED)
        if stated:
            return from_statement(question, reply.text)
        answer = from_logprobs(question, reply.text, reply.tokens)
        if reply.stop == "length" and not question.labels:
            raise LLMError(f"the reply ran past its limit of {question.max_tokens} tokens")
        return answer
