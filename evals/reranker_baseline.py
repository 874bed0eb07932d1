"""A search reranker as a resolver, with no training on references."""

import numpy as np

from agent_tools.context import Request
from agent_tools.errors import InputError, cause_of, needs_extra
from agent_tools.resolve.decoding import softmax
from agent_tools.resolve.result import Resolution
from agent_tools.resolve.serialise import entity_text

with needs_extra("torch"):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_BATCH, _MOST_TOKENS = 32, 256


class RerankerResolver:
    """Scores each entity alone against the request, and picks the best. It never answers none or several."""

    def __init__(self) -> None:
        # The batches are small: more threads gain little, and on a busy machine they spend most of their time spinning.
        torch.set_num_threads(1)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(RERANKER)
            self._model = AutoModelForSequenceClassification.from_pretrained(RERANKER).eval()
        except OSError as error:
            raise InputError(f"{RERANKER} could not be loaded ({cause_of(error)})") from None

    def resolve(self, request: Request) -> Resolution:
        if not request.entities:
            return Resolution.of(request, (), {}, confidence=1.0)
        scores: list[float] = []
        for start in range(0, len(request.entities), _BATCH):
            pairs = [(request.query, entity_text(entity)) for entity in request.entities[start : start + _BATCH]]
            inputs = self._tokenizer(pairs, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
            with torch.inference_mode():
                scores += self._model(**inputs).logits[:, 0].tolist()
        chances = dict(zip((entity.id for entity in request.entities), softmax(np.array(scores)).tolist(), strict=True))
        best = max(chances, key=chances.__getitem__)
        return Resolution.of(request, [best], chances, confidence=chances[best])
