"""`resolve_reference`, and the choice of resolver behind it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from agent_tools.context import Entity, Message, Request, ScreenText
from agent_tools.errors import InputError, cause_of, validated
from agent_tools.llm import LLMLike
from agent_tools.resolve.cascade import CascadeResolver
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.in_context import InContextResolver
from agent_tools.resolve.result import Resolution, Resolver
from agent_tools.resolve.seq2seq import Seq2SeqResolver

_DEFAULT = EncoderResolver()
_seq2seq = lru_cache(maxsize=2)(Seq2SeqResolver)


def load_resolver(resolver: Resolver | str | Path | None = None, llm: LLMLike | None = None) -> Resolver:
    """The resolver itself, the one in a folder that `refgate train` wrote or at `hf:NAME`, or the shipped one.

    With `llm` alone, that model resolves in context. With both, `llm` answers only where the resolver is unsure;
    the resolver "cascade" is then the shipped one.
    """
    if llm is not None:
        if resolver is None:
            return InContextResolver(llm)
        return CascadeResolver(llm, local=load_resolver(None if resolver == "cascade" else resolver))
    if resolver == "cascade":
        raise InputError("resolver: a cascade needs a language model; pass llm=, or --llm")
    if resolver is None:
        return _DEFAULT
    if isinstance(resolver, str) and resolver.startswith("hf:"):
        return _seq2seq(resolver.removeprefix("hf:"))
    if isinstance(resolver, str | Path):
        is_seq2seq = (Path(resolver) / "config.json").exists()
        return _seq2seq(str(Path(resolver).absolute())) if is_seq2seq else EncoderResolver(resolver)
    if not callable(getattr(resolver, "resolve", None)):
        raise InputError("resolver: expected a folder, or an object with a resolve(request) method")
    return resolver


def resolve_reference(
    query: str,
    entities: Sequence[Entity | Mapping[str, Any]],
    *,
    screen_text: Sequence[ScreenText | Mapping[str, Any]] | None = None,
    history: Sequence[Message | Mapping[str, Any]] | None = None,
    resolver: Resolver | str | Path | None = None,
    llm: LLMLike | None = None,
    image: Any = None,
) -> Resolution:
    """Work out which of `entities` the user's `query` means.

    `screen_text` is the other text on screen, and `history` the earlier turns. `llm` is a language model to ask,
    which also sees `image`; if it fails, `reason` says why. Raises `InputError` on bad input.
    """
    given = {"query": query, "entities": entities, "screen_text": screen_text, "history": history, "image": image}
    return load_resolver(resolver, llm).resolve(validated(Request, given))


async def aresolve_reference(query: str, entities: Sequence[Entity | Mapping[str, Any]], **options: Any) -> Resolution:
    """`resolve_reference`, off the event loop."""
    import asyncio

    return await asyncio.to_thread(resolve_reference, query, entities, **options)


def resolve_or_explain(resolver: Resolver, request: Request) -> Resolution:
    """For batches: a request that cannot be scored gives no entities, with the cause as its `reason`."""
    try:
        return resolver.resolve(request)
    except Exception as error:
        return Resolution.of(request, (), {}, reason=f"The request could not be scored ({cause_of(error)}).")
