"""Distils sentence encoders into one small vector for each word."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from agent_tools.text import STOP_WORDS

TEACHERS = ("sentence-transformers/all-mpnet-base-v2", "sentence-transformers/all-MiniLM-L6-v2")
_DIMENSIONS = 192
_BATCH = 256


def _embedded(teacher: str, words: list[str]) -> torch.Tensor:
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(teacher), AutoTokenizer.from_pretrained(teacher)
    order = np.argsort([len(ids) for ids in tokenizer(words)["input_ids"]], kind="stable")
    vectors = torch.empty(len(words), model.config.hidden_size)
    for start in range(0, len(words), _BATCH):
        rows = order[start : start + _BATCH]
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        with torch.no_grad():
            vectors[rows] = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
    vectors = torch.nn.functional.normalize(vectors)
    return torch.nn.functional.normalize(vectors - vectors.mean(0))


def write_lexicon(candidates: Iterable[str], path: Path) -> None:
    """Write the file that `Lexicon` reads, for the plain words among `candidates`."""
    words = sorted({w for w in candidates if w.isascii() and w.isalpha() and len(w) > 1 and w not in STOP_WORDS})
    joined = torch.cat([_embedded(teacher, words) for teacher in TEACHERS], 1)
    axes = torch.linalg.eigh(joined.T @ joined).eigenvectors[:, -_DIMENSIONS:]
    vectors = torch.nn.functional.normalize(joined @ axes)
    steps = (vectors * 127 / vectors.abs().amax(1, keepdim=True)).round().to(torch.int8)
    np.savez(path, words=np.frombuffer(" ".join(words).encode(), np.uint8), vectors=steps.numpy())
