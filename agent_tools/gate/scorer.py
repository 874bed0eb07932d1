"""The id of what a gate scores with, which ties a calibration or a log to it."""

import hashlib
from importlib.metadata import version

from agent_tools.gate.planner import Planner
from agent_tools.gate.weighing import load_weighing
from agent_tools.llm import LLM
from agent_tools.resolve.encoder import EncoderResolver


def _identity(part: object) -> str:
    """A resolver, a detector or a language model is known by its weights or its name, and by what it wraps."""
    if isinstance(part, EncoderResolver):
        return f"{part.model.fingerprint} {part.model.config['temperatures']}"
    if part is None or isinstance(part, int | float | LLM):
        return part.identity if isinstance(part, LLM) else str(part)
    loaded_from = getattr(getattr(part, "model", None), "name_or_path", None)
    own = getattr(part, "fingerprint", loaded_from) or getattr(part, "__qualname__", type(part).__qualname__)
    return " ".join(
        [str(own), *(_identity(getattr(part, name, None)) for name in ("local", "remote", "llm", "threshold"))]
    )


def scorer_id(encoder: EncoderResolver, planner: Planner) -> str:
    """Changes with what changes scores: refgate's version, the weights, and the planner's resolver, LLM and settings.

    A resolver or a detector of the user's own is known by its `fingerprint` attribute, or else by its name.
    """
    sight = planner.sight
    parts = (
        version("refgate"),
        load_weighing(encoder.folder).fingerprint,
        [_identity(part) for part in (encoder, planner.resolver, planner.llm, sight.detector)],
        (float(planner.temperature), planner.use_resolver, planner.use_scene, planner.use_world),
        (sight.combine, float(sight.seen), float(sight.duplicate)),
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
