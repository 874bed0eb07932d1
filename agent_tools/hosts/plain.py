"""refgate with no framework: a decorator that gates a function."""

import asyncio
import functools
import inspect
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, Unpack, cast, get_type_hints, overload

from pydantic import Field, PydanticUserError, TypeAdapter, create_model

from agent_tools.context import Call, Tool, jsonable
from agent_tools.errors import InputError
from agent_tools.hosts.awaiting import awaited
from agent_tools.hosts.conversation import Conversation
from agent_tools.hosts.guard import Guard, GuardOptions
from agent_tools.hosts.review import Answer, Receipt, Review

__all__ = ["Conversation", "NotRun", "ask_in_terminal", "gated"]

Function = TypeVar("Function", bound=Callable[..., Any])
Ask = Callable[[str], Answer | Awaitable[Answer]]


class NotRun(Exception):
    """A gated function did not run. The message says why, in words meant for the model."""


def ask_in_terminal(question: str) -> str:
    """Ask on stderr, and read a line from stdin. The end of input is a no."""
    print(f"{question}\n> ", end="", file=sys.stderr, flush=True)
    return line.strip() if (line := sys.stdin.readline()) else "no"


def _json_type(hint: Any) -> Any:
    try:
        TypeAdapter(hint).json_schema()
    except PydanticUserError:
        return Any
    return hint


class _Action:
    """A function as a tool: its schema, and its arguments to and from a `Call`."""

    def __init__(self, function: Callable[..., Any], guard: Guard) -> None:
        self.guard, self.signature = guard, inspect.signature(function)
        try:
            hints = get_type_hints(function, include_extras=True)
        except NameError:
            hints = {}
        self.types: dict[str, Any] = {}
        fields: dict[str, Any] = {}
        for name, parameter in self.signature.parameters.items():
            if name not in ("self", "cls"):
                gathers = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
                self.types[name] = Any if gathers else _json_type(hints.get(name, Any))
                required = parameter.default is parameter.empty and not gathers
                field = Field(alias=name) if required else Field(alias=name, default_factory=lambda: None)
                fields[f"field{len(fields)}"] = (self.types[name], field)
        schema = create_model(function.__name__, __config__={"extra": "forbid"}, **fields).model_json_schema()
        self.tool = Tool(name=function.__name__, description=inspect.getdoc(function) or "", parameters=schema)
        guard.expect_tools([self.tool.name])

    def call(self, bound: inspect.BoundArguments) -> Call:
        given = {name: value for name, value in bound.arguments.items() if name in self.types}
        return Call(name=self.tool.name, arguments=jsonable(given))

    def check(self, bound: inspect.BoundArguments, conversation: Conversation) -> Review:
        return self.guard.check(self.call(bound), conversation.scene([self.tool]))

    def clear(self, review: Review, bound: inspect.BoundArguments, conversation: Conversation) -> Receipt:
        """Raise `NotRun`, or leave in `bound` the arguments that may run."""
        call = self.call(bound)
        receipt = conversation.record(self.guard.enforce(review, call))
        if not receipt.ran:
            raise NotRun(receipt.note)
        for name in call.arguments.keys() - receipt.ran.arguments.keys():
            del bound.arguments[name]
        for name, value in receipt.ran.arguments.items():
            if name not in call.arguments or call.arguments[name] != value:
                bound.arguments[name] = TypeAdapter(self.types[name]).validate_python(value)
        return receipt


def _told(receipt: Receipt, result: Any) -> Any:
    return receipt.noted(result) if receipt.note else result


@overload
def gated(function: Function, /, *, ask: Ask = ..., **options: Unpack[GuardOptions]) -> Function: ...
@overload
def gated(*, ask: Ask = ..., **options: Unpack[GuardOptions]) -> Callable[[Function], Function]: ...
def gated(function: Any = None, /, *, ask: Ask = ask_in_terminal, **options: Unpack[GuardOptions]) -> Any:
    """Check each call of a function, sync or async, against the open `Conversation`.

    `ask` is given each question, and returns the user's answer. A call that does not run raises `NotRun`. If the user
    picks another call, the result is text for the model: what ran, then its result. `Guard` describes the options.
    """
    if function is None:
        return functools.partial(gated, ask=ask, **options)
    if not inspect.isroutine(function):
        raise InputError(f"gated: expected a function, not a {type(function).__name__}")
    action = _Action(function, Guard(**options))
    if inspect.iscoroutinefunction(ask) and not inspect.iscoroutinefunction(function):
        raise InputError(f"ask: is async, so {action.tool.name} must be async too")

    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        bound, conversation = action.signature.bind(*args, **kwargs), Conversation.current()
        review = action.check(bound, conversation)
        while review.question:
            review = action.guard.answer(review, cast(Answer, ask(review.question)))
        receipt = action.clear(review, bound, conversation)
        return _told(receipt, function(*bound.args, **bound.kwargs))

    @functools.wraps(function)
    async def arun(*args: Any, **kwargs: Any) -> Any:
        bound, conversation = action.signature.bind(*args, **kwargs), Conversation.current()
        review = await asyncio.to_thread(action.check, bound, conversation)
        while review.question:
            answer = await awaited(ask, review.question)
            review = await asyncio.to_thread(action.guard.answer, review, answer)
        receipt = await asyncio.to_thread(action.clear, review, bound, conversation)
        return _told(receipt, await function(*bound.args, **bound.kwargs))

    return arun if inspect.iscoroutinefunction(function) else run
