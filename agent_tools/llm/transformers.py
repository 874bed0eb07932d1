"""A chat model run in this process, by transformers."""

import inspect
import time
from functools import cached_property
from typing import Any, Unpack

from agent_tools.errors import needs_extra
from agent_tools.llm.base import Settings
from agent_tools.llm.chat import ChatModel, Completion, Messages
from agent_tools.llm.failures import TIMED_OUT, TOO_LONG, LLMError
from agent_tools.llm.probabilities import bare
from agent_tools.llm.questions import Question


def has_half_precision(device: str) -> bool:
    """Whether bfloat16 is fast on the device. Most CPUs emulate it, many times slower than single precision."""
    import torch

    if device.startswith("cuda"):
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    return device != "cpu" or torch.cpu._is_avx512_bf16_supported()


class TransformersChat(ChatModel):
    """`model` is a folder or a name on the Hugging Face hub; it loads on first use. It reads text only.

    Questions run one at a time, and reuse the work on the context they share. `deadline` defaults to ten minutes.
    """

    def __init__(
        self, model: str, *, device: str = "cpu", dtype: str | None = None, **settings: Unpack[Settings]
    ) -> None:
        with needs_extra("torch"):
            import torch
            import transformers
        settings.setdefault("deadline", 600.0)
        settings.update({"concurrency": 1, "images": False})
        super().__init__(model, probabilities="logprobs", **settings)
        self.device, self.dtype = device, dtype or ("auto" if has_half_precision(device) else "float32")
        self._torch, self._transformers = torch, transformers
        self._last: tuple[list[int], Any] = ([], None)

    def variant(self) -> Any:
        return self.dtype

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        network = self._transformers.AutoModelForCausalLM.from_pretrained(self.model, dtype=self.dtype)
        return self._transformers.AutoTokenizer.from_pretrained(self.model), network.to(self.device).eval()

    @cached_property
    def _cache_keyword(self) -> str:
        """transformers renamed this argument within version 5."""
        return "cache" if "cache" in inspect.signature(self._loaded[1].forward).parameters else "past_key_values"

    def _shared(self, ids: list[int]) -> tuple[int, Any]:
        """How many of `ids` the last prompt began with too, and the attention cache for those."""
        (last, cache), self._last = self._last, ([], None)
        shared = next((n for n, token in enumerate(ids[:-1]) if n == len(last) or token != last[n]), len(ids) - 1)
        # A sliding window, or a recurrent layer, cannot be wound back.
        if not shared or any(type(layer).__name__ != "DynamicLayer" for layer in getattr(cache, "layers", [None])):
            return 0, None
        cache.crop(shared - cache.get_seq_length())
        return shared, cache

    def complete(
        self, messages: Messages, question: Question, schema: dict[str, Any] | None, timeout: float
    ) -> Completion:
        ends = time.monotonic() + timeout
        tokenizer, network = self._loaded
        ids = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, enable_thinking=False, return_dict=False
        )
        if len(ids) + question.max_tokens > getattr(network.config, "max_position_embeddings", float("inf")):
            raise LLMError(TOO_LONG)
        endings = network.generation_config.eos_token_id
        endings = {tokenizer.eos_token_id, *(endings if isinstance(endings, list) else [endings])}
        keyword = self._cache_keyword
        shared, cache = self._shared(ids)
        unread, stop = ids[shared:], "length"
        written: list[int] = []
        tokens: list[dict[str, Any]] = []
        while stop == "length" and len(tokens) < question.max_tokens:
            if time.monotonic() > ends:
                raise LLMError(TIMED_OUT)
            with self._torch.inference_mode():
                given = self._torch.tensor([unread], device=self.device)
                output = network(given, use_cache=True, logits_to_keep=1, **{keyword: cache})
            logprobs, best = (
                part.tolist() for part in output.logits[0, -1].float().log_softmax(-1).topk(self.top_logprobs)
            )
            top = [
                {"token": tokenizer.decode([n]), "logprob": logprob} for n, logprob in zip(best, logprobs, strict=True)
            ]
            tokens.append(top[0] | {"top_logprobs": top})
            cache, unread = output[keyword], best[:1]
            written += unread
            if best[0] in endings or (question.labels and bare(top[0]["token"])):
                stop = "stop"
        self._last = (ids, cache)
        return Completion(tokenizer.decode(written, skip_special_tokens=True), tokens, stop, len(ids), len(tokens))
