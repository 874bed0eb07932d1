"""The training loop, with checkpoints."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch.utils.data import DataLoader

from agent_tools.training.batch import Batch
from agent_tools.training.network import PLAIN_LAYERS, Network
from agent_tools.training.objective import forward, label_loss, teacher_loss

_T = TypeVar("_T")
_CHECKPOINT_SECONDS = 60
_WORKERS = 16


class Checkpoint:
    """A run's state on disk, so that it can go on after a kill."""

    def __init__(self, path: Path, network: torch.nn.Module, optimiser: torch.optim.Optimizer) -> None:
        self.path, self.network, self.optimiser = path, network, optimiser
        self._saved_at = time.monotonic()

    def restore(self) -> int:
        """Load the state, if there is one, and return the number of steps done."""
        if not self.path.exists():
            return 0
        saved = torch.load(self.path, map_location="cpu")
        self.network.load_state_dict(saved["network"])
        self.optimiser.load_state_dict(saved["optimiser"])
        return int(saved["step"])

    def save(self, step: int, now: bool = False) -> None:
        """Write the state, unless that was done a short while ago."""
        if now or time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
            state = {"network": self.network.state_dict(), "optimiser": self.optimiser.state_dict(), "step": step}
            torch.save(state, partial := self.path.with_suffix(".partial"))
            partial.replace(self.path)
            self._saved_at = time.monotonic()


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
