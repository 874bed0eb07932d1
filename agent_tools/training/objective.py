"""What the network is trained to do: its logits for a batch, and their losses."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from agent_tools.llm.transformers import has_half_precision
from agent_tools.training.batch import Batch
from agent_tools.training.network import Network, rows

_SOFTENING = 2.0


class Logits(NamedTuple):
    """Three outputs for the references of a batch, as `Head.logits` gives them, and one for its judgements."""

    pick: Tensor
    member: Tensor
    modes: Tensor
    kinds: Tensor


def half_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_half_precision(device.type))


def forward(network: Network, batch: Batch) -> Logits:
    """One pass of the encoder over every example."""
    apart = [
        batch[name][:, None, :, None] == batch["token_windows"][:, None, None]
        for name in ("token_windows", "row_windows")
    ]
    with half_precision(batch["tokens"].device):
        vectors = network.encoder.encode(batch["tokens"], batch["places"], batch["pool"], batch["features"], apart)
    vectors, features = vectors.float().flatten(0, 1), batch["features"].flatten(0, 1)
    windows = (batch["requests"] >= 0)[..., None]
    requests = (rows(vectors, batch["requests"]) * windows).sum(1) / windows.sum(1)
    asked, called = torch.split(requests, [len(batch["modes"]), len(batch["correct"])])
    items = rows(vectors, batch["items"]), rows(features, batch["items"]), batch["neighbours"], batch["owners"]
    kinds = network.encoder.judge(torch.cat([called[:, None], rows(vectors, batch["arguments"])], 1))
    return Logits(*network.head.logits(asked, *items, batch["candidates"]), kinds)


def _judged(batch: Batch) -> Tensor:
    """Which rows of `Logits.kinds` are no padding."""
    return functional.pad(batch["arguments"] >= 0, (1, 0), value=True)


def _surprise(logits: Logits, wanted: Logits, batch: Batch) -> Tensor:
    """The cross-entropy against `wanted`, which holds probabilities. Membership counts most where several are meant."""
    membership = functional.binary_cross_entropy_with_logits(logits.member, wanted.member, reduction="none")
    weight = torch.where(batch["meant"].sum(1, keepdim=True) > 1, 0.7, 0.05) * (batch["candidates"] >= 0)
    return (
        (membership * weight).sum()
        - (wanted.pick * logits.pick.log_softmax(1)).sum()
        - (wanted.modes * logits.modes.log_softmax(1)).sum()
        - 0.5 * (wanted.kinds * logits.kinds.log_softmax(2) * _judged(batch)[..., None]).sum()
    )


def label_loss(logits: Logits, batch: Batch) -> Tensor:
    """The negative log-likelihood of the labels, summed. A call is right when all of its rows are."""
    meant, modes = batch["meant"], functional.one_hot(batch["modes"], logits.modes.shape[1])
    wanted = Logits(meant / meant.sum(1, keepdim=True).clamp(min=1), meant, modes, batch["kinds"])
    all_right = (logits.kinds.log_softmax(2)[..., 0] * _judged(batch)).sum(1).clamp(max=-1e-4)
    whole = torch.where(batch["correct"], all_right, torch.log(-torch.expm1(all_right)))
    return _surprise(logits, wanted, batch) - 0.5 * whole.sum()


def teacher_loss(logits: Logits, teachers: Sequence[Network], batch: Batch) -> Tensor:
    """The cross-entropy against the teachers' mean logits, softened so that their second choices count."""
    with torch.no_grad():
        each = [forward(teacher, batch) for teacher in teachers]
        mean = Logits(*(torch.stack(output).mean(0) / _SOFTENING for output in zip(*each, strict=True)))
    pick = mean.pick.softmax(1) * batch["meant"].amax(1, keepdim=True)
    wanted = Logits(pick, mean.member.sigmoid(), mean.modes.softmax(1), mean.kinds.softmax(2))
    return _SOFTENING**2 * _surprise(Logits(*(output / _SOFTENING for output in logits)), wanted, batch)
