"""ReALM as published: a fine-tuned FLAN-T5 writes the numbers of the entities meant."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from anyascii import anyascii

from agent_tools.context import Request
from agent_tools.errors import InputError, cause_of, check_version, needs_extra
from agent_tools.resolve.encodings import Encoding, model_input
from agent_tools.resolve.result import Resolution

FORMAT_VERSION = 1
MAX_TOKENS = 4096
_BEAMS = 4
# T5's tokenizer drops line breaks, tabs and braces, so spare tokens stand for them.
_LAYOUT = {"\n": "<extra_id_0>", "\t": "<extra_id_1>", "{{": "<extra_id_2>", "}}": "<extra_id_3>"}


def input_ids(tokenizer: Any, text: str) -> list[int]:
    pieces = re.split(r"(\n|\t|\{\{|\}\})", text)
    return list(
        tokenizer("".join(_LAYOUT.get(piece) or anyascii(piece).replace("<", "(") for piece in pieces)).input_ids
    )


def answer_text(numbers: Sequence[int], ambiguous: bool) -> str:
    """`0` for none, `1 and 3` for several, `1 or 3` for an unknown one of them."""
    return (" or " if ambiguous else " and ").join(map(str, sorted(numbers))) or "0"


class _Grammar:
    """Allows only the tokens that continue a valid answer."""

    def __init__(self, tokenizer: Any, count: int) -> None:
        spelled = tokenizer([*map(str, range(count + 1)), "and", "or"], add_special_tokens=False).input_ids
        self.numbers, self.joiners, self.end = spelled[:-2], [ids[0] for ids in spelled[-2:]], tokenizer.eos_token_id

    def __call__(self, _: int, written: Any) -> list[int]:
        tokens = written.tolist()[1:]
        joined = [n for n, token in enumerate(tokens) if token in self.joiners]
        partial = tokens[joined[-1] + 1 :] if joined else tokens
        open_to = self.numbers[bool(joined) :]
        allowed = [ids[len(partial)] for ids in open_to if len(ids) > len(partial) and ids[: len(partial)] == partial]
        if partial in self.numbers[1:] and len(joined) + 2 < len(self.numbers):
            allowed += [tokens[joined[0]]] if joined else self.joiners
        return allowed + [self.end] * (partial in open_to or not allowed)


class Seq2SeqResolver:
    """Runs a model that `refgate train --seq2seq` wrote, from a folder or the hub. Needs the torch extra."""

    def __init__(self, name: str | Path) -> None:
        with needs_extra("torch"):
            import torch
            from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.model = AutoModelForSeq2SeqLM.from_pretrained(name).to("cuda" if torch.cuda.is_available() else "cpu")
        except (OSError, ValueError) as error:
            raise InputError(f"{name} is not a seq2seq model ({cause_of(error)})") from None
        settings = dict(getattr(self.model.config, "refgate", {"format_version": FORMAT_VERSION}))
        check_version(name, settings.pop("format_version"), FORMAT_VERSION)
        self.encoding = Encoding(**settings)
        self._lock = threading.Lock()

    def resolve(self, request: Request) -> Resolution:
        """Probabilities are those of the four likeliest answers, scaled to sum to one."""
        import torch

        text, ids = model_input(request, self.encoding)
        with self._lock:
            if len(tokens := input_ids(self.tokenizer, text)) > MAX_TOKENS:
                raise InputError(f"the request has {len(tokens):,} tokens; a seq2seq model reads up to {MAX_TOKENS:,}")
            found = self.model.generate(
                torch.tensor([tokens], device=self.model.device),
                max_new_tokens=3 * len(ids) + 2,
                num_beams=_BEAMS,
                num_return_sequences=_BEAMS,
                length_penalty=0.0,
                prefix_allowed_tokens_fn=_Grammar(self.tokenizer, len(ids)),
                return_dict_in_generate=True,
                output_scores=True,
            )
            texts = self.tokenizer.batch_decode(found.sequences, skip_special_tokens=True)
        answers: dict[tuple[frozenset[str], bool], float] = {}
        meant = dict.fromkeys(ids, 0.0)
        for written, chance in zip(texts, found.sequences_scores.softmax(0).tolist(), strict=True):
            named = frozenset(ids[n - 1] for n in map(int, re.findall(r"\d+", written)) if 0 < n <= len(ids))
            ambiguous = "or" in written and len(named) > 1
            answers[named, ambiguous] = answers.get((named, ambiguous), 0) + chance
            for id_ in named:
                meant[id_] += chance / len(named) if ambiguous else chance
        (named, ambiguous), confidence = max(answers.items(), key=lambda answer: answer[1])
        return Resolution.of(request, named, meant, ambiguous=ambiguous, confidence=min(1.0, confidence))
