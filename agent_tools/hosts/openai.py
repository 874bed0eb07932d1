"""refgate for a hand-written loop over OpenAI's Chat Completions."""

import asyncio
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

from agent_tools.context import Call, Tool
from agent_tools.errors import InputError, cause_of, validated
from agent_tools.hosts.awaiting import awaited
from agent_tools.hosts.conversation import as_messages
from agent_tools.hosts.guard import Guard, GuardOptions, logger, not_run_note
from agent_tools.hosts.ledger import Ledger, entry
from agent_tools.hosts.resolving import DEFINITION, resolve_in
from agent_tools.hosts.review import Answer, Receipt
from agent_tools.hosts.scene import Scene, Surroundings

__all__ = ["RESOLVE_REFERENCE", "GatedTools", "Step"]

RESOLVE_REFERENCE: dict[str, Any] = {"type": "function", "function": DEFINITION.model_dump(exclude={"read_only"})}
"""The resolver's entry for `tools=`. `GatedTools` runs it."""


@dataclass(frozen=True)
class Step:
    """Either a `question` for the user, or the tool `messages` to append to the conversation."""

    question: str | None = None
    messages: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class _Task:
    call_id: str
    key: str
    call: Call | None
    result: str | None = None


class GatedTools:
    """Runs the tool calls of one conversation, through the gate.

    `tools` is the list sent to the model, and `functions` their implementations: a mapping by name, or functions with
    those names. `saved` is an earlier `save()`. `Guard` describes the other settings.
    """

    def __init__(
        self,
        tools: Sequence[Mapping[str, Any]],
        functions: Mapping[str, Callable[..., Any]] | Iterable[Callable[..., Any]],
        *,
        saved: Mapping[str, Any] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        self._tools = [validated(Tool, tool, f"tools[{n}]") for n, tool in enumerate(tools)]
        self._functions = dict(functions) if isinstance(functions, Mapping) else {_name(f): f for f in functions}
        names = {tool.name for tool in self._tools}
        if missing := names - self._functions.keys() - {DEFINITION.name}:
            raise InputError(f"functions: there is none for {', '.join(sorted(missing))}")
        if not names:
            raise InputError("tools: is empty")
        self._guard = Guard(**options)
        self._guard.expect_tools(names)
        self._ledger = Ledger.load(saved)

    def save(self) -> dict[str, Any]:
        """Open questions and past answers, as plain JSON. Keep it where the user and the model cannot change it."""
        return self._ledger.model_dump(mode="json")

    def run(self, messages: Sequence[Any], answer: Answer | None = None, **surroundings: Unpack[Surroundings]) -> Step:
        """Handle the tool calls of the reply that ends `messages`. None runs until every question is answered.

        After a question, call again with the same messages and the user's `answer`. A tool's exception becomes its
        result, so that the results of the other calls are not lost.
        """
        if any(map(inspect.iscoroutinefunction, self._functions.values())):
            raise InputError("functions: some are async, so use arun")
        question, tasks = self._plan(messages, answer, surroundings)
        results = []
        for task in tasks:
            receipt, result = self._clear(task), ""
            if receipt.ran:
                try:
                    result = self._functions[receipt.ran.name](**receipt.arguments())
                except Exception as error:
                    result = _failure(error)
            results.append(_message(task, receipt, result))
        return Step(question, results)

    async def arun(
        self, messages: Sequence[Any], answer: Answer | None = None, **surroundings: Unpack[Surroundings]
    ) -> Step:
        """`run`, off the event loop, for sync and async functions."""
        question, tasks = await asyncio.to_thread(self._plan, messages, answer, surroundings)
        results = []
        for task in tasks:
            receipt, result = await asyncio.to_thread(self._clear, task), ""
            if receipt.ran:
                try:
                    result = await awaited(self._functions[receipt.ran.name], **receipt.arguments())
                except Exception as error:
                    result = _failure(error)
            results.append(_message(task, receipt, result))
        return Step(question, results)

    def _plan(
        self, messages: Sequence[Any], answer: Answer | None, surroundings: Surroundings
    ) -> tuple[str | None, list[_Task]]:
        history = as_messages(messages)
        if not history or history[-1].role != "assistant" or (answer is not None and not history[-1].tool_calls):
            raise InputError(
                "messages: the last one must be the model's reply. To answer a question, pass the same messages again,"
                " and the user's words as answer="
            )
        scene = Scene.of(self._ledger.turns(history), self._tools, surroundings)
        reply = messages[-1] if isinstance(messages[-1], Mapping) else messages[-1].model_dump()
        earlier = [message.tool_call_id for message in history if message.role == "tool"]
        reviews, tasks = self._ledger.reviews, []
        for given, past in zip(reply.get("tool_calls") or [], history[-1].tool_calls, strict=True):
            key = entry(past.id, earlier.count(past.id))
            try:
                call = validated(Call, given)
            except InputError as error:
                tasks.append(_Task(past.id, key, None, not_run_note(past.name, str(error))))
                continue
            if call.name == DEFINITION.name and call.name not in self._functions:
                found = resolve_in(scene, call.arguments.get("query"), self._guard.gate.resolver)
                tasks.append(_Task(past.id, key, None, found))
                continue
            # An answer is to a question already put, so it must not start a check.
            if answer is None and key not in reviews and key not in self._ledger.receipts:
                reviews[key] = self._guard.check(call, scene, past.id)
            tasks.append(_Task(past.id, key, call))
        asking = [task.key for task in tasks if task.key in reviews and reviews[task.key].question]
        if answer is not None and asking:
            reviews[asking[0]] = self._guard.answer(reviews[asking[0]], answer)
        question = next(filter(None, (reviews[key].question for key in asking)), None)
        return question, [] if question else tasks

    def _clear(self, task: _Task) -> Receipt:
        if task.call is None:
            return self._ledger.settle(task.key, Receipt())
        if task.key in self._ledger.receipts:
            return self._guard.repeated(task.call, task.call_id)
        receipt = self._guard.enforce(self._ledger.reviews.get(task.key), task.call, task.call_id)
        return self._ledger.settle(task.key, receipt)


def _name(function: Callable[..., Any]) -> str:
    if not isinstance(name := getattr(function, "__name__", None), str):
        raise InputError(f"functions: a {type(function).__name__} has no name; pass a dict of functions by name")
    return name


def _failure(error: Exception) -> str:
    logger.warning("A tool raised %s", type(error).__name__)
    return f"The tool failed ({cause_of(error)})."


def _message(task: _Task, receipt: Receipt, result: Any) -> dict[str, Any]:
    content = receipt.noted(result) if receipt.ran else task.result or receipt.note
    return {"role": "tool", "tool_call_id": task.call_id, "content": content}
