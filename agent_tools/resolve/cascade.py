"""The cascade: a local resolver answers when it is sure, and a language model when it is not."""

from agent_tools.context import Request
from agent_tools.errors import InputError
from agent_tools.llm import LLMLike
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.in_context import InContextResolver
from agent_tools.resolve.result import Resolution, Resolver

# A plain probability, fitted to nothing. If confidence is calibrated, what stays local is right at least this often.
THRESHOLD = 0.9


class CascadeResolver:
    """`local`, by default the shipped encoder, answers when its confidence reaches `threshold`.

    If `llm` then fails, the result is the local one, and its `reason` says why.
    """

    def __init__(self, llm: LLMLike, *, local: Resolver | None = None, threshold: float = THRESHOLD) -> None:
        if not 0 <= threshold <= 1:
            raise InputError("threshold: expected a probability, from 0 to 1")
        self.local, self.remote, self.threshold = local or EncoderResolver(), InContextResolver(llm), threshold

    def resolve(self, request: Request) -> Resolution:
        near = self.local.resolve(request)
        if near.confidence >= self.threshold and not near.reason:
            return near
        far = self.remote.resolve(request)
        return near.model_copy(update={"reason": far.reason, "usage": far.usage}) if far.reason else far
