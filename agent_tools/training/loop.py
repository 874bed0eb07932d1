"""The training loop."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch.utils.data import DataLoader

from agent_tools.evals.progress import say
from agent_tools.training.batch import Batch
from agent_tools.training.network import PLAIN_LAYERS, Network
from agent_tools.training.objective import forward, label_loss, teacher_loss
from agent_tools.training.resuming import Checkpoint

_T = TypeVar("_T")
_REPORTS = 20
_WORKERS = 16


def reporter(steps: int) -> Callable[[int, float], None]:
    """Prints the mean loss some twenty times in a run."""
    losses: list[float] = []

    def report(step: int, loss: float) -> None:
        losses.append(loss)
        if step % max(1, steps // _REPORTS) == 0 or step == steps:
            say(f"step {step}/{steps}  loss {sum(losses) / len(losses):.3f}")
            losses.clear()

    return report


def rate_share(step: int, steps: int) -> float:
    """The share of the peak learning rate: a short rise, a plateau and a long fall."""
    return min(step / min(100, steps / 10), 1, (steps + 1 - step) / (0.7 * steps))


def drawn(draw: Callable[[], _T], size: Callable[[_T], int], tokens: int) -> list[_T]:
    """As many examples as make `tokens` tokens."""
    examples = []
    while tokens > 0:
        examples.append(draw())
        tokens -= size(examples[-1])
    return examples


def prepared(make: Callable[[int], _T], steps: range, processes: int = 1) -> Iterable[_T]:
    """`make(step)` for each step. To keep up with a GPU, the cores that `processes` leave idle work ahead."""
    if not torch.cuda.is_available() or sys.platform != "linux":
        return map(make, steps)
    workers = min(_WORKERS, max(1, len(os.sched_getaffinity(0)) // processes - 1))
    return DataLoader(steps, None, collate_fn=make, num_workers=workers, multiprocessing_context="fork")  # type: ignore[arg-type]


def fit(
    network: Network,
    batches: Callable[[range], Iterable[Batch]],
    *,
    steps: int,
    rate: float,
    dropout: float,
    teachers: Sequence[Network],
    checkpoint: Path,
    report: Callable[[int, float], None],
) -> None:
    """Train on a batch a step, going on from `checkpoint` if it exists. `teachers` give half of the loss."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    for model in (network, *teachers):
        model.to(device)
    # On a CPU the lowest layers stay as they are, to save time.
    network.encoder.layers[:PLAIN_LAYERS].requires_grad_(device == "cuda")
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = dropout
    trained = [(name, parameter) for name, parameter in network.named_parameters() if parameter.requires_grad]
    groups = [
        [parameter for name, parameter in trained if name.startswith("encoder.layers") == deep]
        for deep in (True, False)
    ]
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0.02, fused=True
    )
    state = Checkpoint(checkpoint, network, optimiser)
    left = range(state.restore() + 1, steps + 1)
    network.train()
    for step, made in zip(left, batches(left), strict=True):
        for group, scale in zip(optimiser.param_groups, (1, 6), strict=True):
            group["lr"] = rate * scale * rate_share(step, steps)
        batch = {name: tensor.to(device) for name, tensor in made.items()}
        logits = forward(network, batch)
        labelled = label_loss(logits, batch) / len(batch["requests"])
        taught = teacher_loss(logits, teachers, batch) / len(batch["requests"]) if teachers else labelled
        (labelled + taught).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_([parameter for _, parameter in trained], 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        report(step, labelled.item())
        state.save(step, now=step == steps)
    network.cpu().eval()
