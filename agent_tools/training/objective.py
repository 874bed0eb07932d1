"""What the network is trained to do: the examples and their losses."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from agent_tools.llm.transformers import has_half_precision
from agent_tools.resolve.decoding import Mode
from agent_tools.resolve.reading import Reading
from agent_tools.resolve.tokens import Window
from agent_tools.training.network import Network

_ROUND_TO = 32


@dataclass(frozen=True, slots=True)
class Reference:
    """A request, with the candidates that it means."""

    reading: Reading
    answer: list[int]
    mode: Mode

    @property
    def windows(self) -> list[Window]:
        return self.reading.windows


@dataclass(frozen=True, slots=True)
class Judgement:
    """A call in its conversation. `rows` gives the kind of each row that is known: the action, then the arguments."""

    windows: list[Window]
    rows: dict[int, int]
    correct: bool


Example = Reference | Judgement


def half_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_half_precision(device.type))


def forward(network: Network, examples: Sequence[Example]) -> list[tuple[Tensor, ...]]:
    """The logits of each example, from one pass of the encoder over them all."""
    device = network.head.score.weight.device

    def tensor(array: object) -> Tensor:
        return torch.as_tensor(array, device=device)

    windows = [(tensor(w.tokens), tensor(w.pool), tensor(w.features)) for example in examples for w in example.windows]
    # Half-precision kernels are compiled for each shape, so a window of padding keeps the shapes few.
    spare = _ROUND_TO - sum(len(tokens) for tokens, _, _ in windows) % _ROUND_TO
    tokens, pool, features = windows[0]
    windows.append((tokens.new_zeros(spare, tokens.shape[1]), pool.new_zeros(1, spare), features[:1]))
    with half_precision(device):
        encoded = iter([vectors.float() for vectors in network.encoder.encode(windows)])
    logits: list[tuple[Tensor, ...]] = []
    for example in examples:
        vectors = [next(encoded) for _ in example.windows]
        request = torch.stack([found[:1] for found in vectors]).mean(0)
        items = torch.cat([found[1:] for found in vectors])
        if isinstance(example, Judgement):
            logits.append((network.encoder.judge(torch.cat([request, items])),))
        else:
            reading = example.reading
            given = map(tensor, (reading.features, reading.neighbours, reading.candidates))
            logits.append(network.head(request, items, *given))
    return logits


def loss(example: Example, logits: tuple[Tensor, ...]) -> Tensor:
    """The negative log-likelihood of the label, with small terms that share what the heads learn."""
    if isinstance(example, Judgement):
        kinds = logits[0].log_softmax(1)
        all_right = kinds[:, 0].sum().clamp(max=-1e-4)
        whole = all_right if example.correct else torch.log(-torch.expm1(all_right))
        return -0.5 * (whole + kinds[list(example.rows), list(example.rows.values())].sum())
    pick, member, modes = logits
    inside = torch.zeros_like(member)
    inside[example.answer] = 1
    membership = functional.binary_cross_entropy_with_logits(member, inside, reduction="sum")
    total = -modes.log_softmax(0)[example.mode] + membership * (0.7 if len(example.answer) > 1 else 0.05)
    return total - pick.log_softmax(0)[example.answer].mean() if example.answer else total
