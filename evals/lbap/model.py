"""A local model that continues a few-shot prompt, as KnowNo's does, for many questions in one pass."""

import copy
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agent_tools.llm import Answer, Inquiry, Question, TransformersChat
from agent_tools.resolve.decoding import softmax

# Writing stops at a new line that is not one of the first four options.
_ENDED = re.compile(r"\n(?![A-D])\s*\S|\nD\).*\n|^[A-Z, ]+\n|\n\n|\n[A-D][^)]")


class Tree:
    """Token sequences with their common beginnings merged, so that those are computed once."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.paths: list[list[int]] = []
        self._nodes: dict[tuple[int | None, int], int] = {}

    def add(self, tokens: Sequence[int], after: int | None = None) -> int:
        """The node of the last of `tokens`, which follow the node `after`."""
        for token in tokens:
            node = self._nodes.setdefault((after, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.paths.append([*(() if after is None else self.paths[after]), node])
            after = node
        assert after is not None
        return after


class FewShot(TransformersChat):
    """A question's `context` holds the examples, and its `text` is continued, with no chat template.

    Label probabilities are normalised over the labels, so that a small model always gives an answer.
    """

    batch_size = 24

    def __init__(self, model: str, *, dtype: str = "bfloat16", cache: Path | None = None) -> None:
        super().__init__(model, dtype=dtype, cache=cache, deadline=7 * 86_400, attempts=1)
        self._examples: dict[str, Any] = {}

    def send(self, questions: Sequence[Question], inquiry: Inquiry) -> list[Answer]:
        with self._torch.inference_mode():
            return inquiry.request(lambda _: self._continue(questions))

    def _ids(self, text: str) -> list[int]:
        return list(self._loaded[0].encode(text, add_special_tokens=False))

    def _run(self, ids: list[int], cache: Any, **inputs: Any) -> tuple[Any, Any]:
        """The logits, and the attention cache with `ids` in it."""
        network, keyword = self._loaded[1], self._cache_keyword
        output = network(self._torch.tensor([ids]), use_cache=True, **inputs, **{keyword: cache})
        return output.logits[0].float().numpy(), output[keyword]

    def _after_examples(self, context: str) -> Any:
        """A copy of the attention cache for `context`."""
        if context not in self._examples:
            self._examples[context] = self._run(self._ids(context), None, logits_to_keep=1)[1]
        return copy.deepcopy(self._examples[context])

    def _logits(self, tree: Tree, nodes: list[int], cache: Any, start: int) -> Any:
        """Read the nodes that `cache` lacks, each seeing the `start` tokens of the examples and its own path."""
        torch, network = self._torch, self._loaded[1]
        done = cache.get_seq_length() - start
        paths = tree.paths[done:]
        mask = torch.full((len(paths), start + len(tree.tokens)), -torch.inf, dtype=network.dtype)
        mask[:, :start] = 0
        for row, path in enumerate(paths):
            mask[row, start:][path] = 0
        logits, _ = self._run(
            tree.tokens[done:],
            cache,
            attention_mask=mask[None, None],
            position_ids=torch.tensor([[start + len(path) - 1 for path in paths]]),
            logits_to_keep=torch.tensor(nodes) - done,
        )
        return logits

    def _continue(self, questions: Sequence[Question]) -> list[Answer]:
        cache, tree = self._after_examples(questions[0].context), Tree()
        start = cache.get_seq_length()
        ends = {n: tree.add(self._ids(f"\n\n{question.text}")) for n, question in enumerate(questions)}
        written: dict[int, list[int]] = {n: [] for n in ends}
        answers = {}
        while ends:
            rows, reached, ends = self._logits(tree, list(ends.values()), cache, start), ends, {}
            for (n, node), logits in zip(reached.items(), rows, strict=True):
                if labels := questions[n].labels:
                    chances = softmax(logits[[self._ids(f" {label}")[0] for label in labels]].astype(np.float64))
                    answers[n] = Answer(probabilities=dict(zip(labels, chances.tolist(), strict=True)), kind="logprobs")
                    continue
                written[n].append(int(logits.argmax()))
                text = self._loaded[0].decode(written[n], skip_special_tokens=True)
                if _ENDED.search(text) or len(written[n]) == questions[n].max_tokens:
                    answers[n] = Answer(text=text, kind="logprobs")
                else:
                    ends[n] = tree.add(written[n][-1:], node)
        return [answers[n] for n in range(len(questions))]
