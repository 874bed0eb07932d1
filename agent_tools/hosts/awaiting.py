"""Calling the developer's functions from async code."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any


async def awaited(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """The result of `function`, sync or async, without blocking the event loop."""
    if inspect.iscoroutinefunction(function):
        return await function(*args, **kwargs)
    result = await asyncio.to_thread(function, *args, **kwargs)
    return await result if inspect.isawaitable(result) else result
