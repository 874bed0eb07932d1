"""The training loop, with checkpoints."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import torch

from agent_tools.training.network import Network
from agent_tools.training.objective import Example, forward, loss

_PARTS = 2
STEP_TOKENS = 1920
_CHECKPOINT_SECONDS = 60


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


def _parts(draw: Callable[[Random], Example], rng: Random) -> list[list[Example]]:
    parts: list[list[Example]] = [[] for _ in range(_PARTS)]
    sizes = [0] * _PARTS
    while sum(sizes) < STEP_TOKENS:
        example, n = draw(rng), sizes.index(min(sizes))
        parts[n].append(example)
        sizes[n] += sum(len(window.tokens) for window in example.windows)
    return [parts[n] for n in sorted(range(_PARTS), key=lambda n: -sizes[n]) if parts[n]]


def fit(
    network: Network,
    draw: Callable[[Random], Example],
    *,
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Path,
    report: Callable[[int, float], None],
) -> None:
    """Train for `steps` steps of about 2,000 tokens, going on from `checkpoint` if it exists.

    On a CPU each core takes a part of the step, which is faster than splitting each matrix product between cores.
    """
    on_gpu = torch.cuda.is_available()
    network.to("cuda" if on_gpu else "cpu")
    trained = [(name, parameter) for name, parameter in network.named_parameters() if parameter.requires_grad]
    groups = [
        [parameter for name, parameter in trained if name.startswith("encoder.layers") == deep]
        for deep in (True, False)
    ]
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0.02, fused=True
    )
    state = Checkpoint(checkpoint, network, optimiser)
    done = state.restore()

    def learn(examples: Sequence[Example]) -> float:
        total = torch.stack([loss(*pair) for pair in zip(examples, forward(network, examples), strict=True)]).sum()
        (total / 16).backward()  # type: ignore[no-untyped-call]
        return total.item()

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(1 if on_gpu else threads) as workers:
            parts = _parts(draw, Random(f"{seed}/{done}"))
            for step in range(done + 1, steps + 1):
                for group, scale in zip(optimiser.param_groups, (1, 6), strict=True):
                    group["lr"] = rate * scale * rate_share(step, steps)
                losses, count = workers.map(learn, parts), sum(map(len, parts))
                parts = _parts(draw, Random(f"{seed}/{step}"))
                mean = sum(losses) / count
                torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                report(step, mean)
                state.save(step, now=step == steps)
    finally:
        torch.set_num_threads(threads)
        network.cpu()
