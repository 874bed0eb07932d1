"""The training loop, with checkpoints."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import torch

from agent_tools.training.network import Network
from agent_tools.training.objective import Example, forward, loss

_PARTS = 4
_PART_TOKENS = 480
_CHECKPOINT_SECONDS = 120


def _parts(draw: Callable[[Random], Example], rng: Random) -> list[list[Example]]:
    parts: list[list[Example]] = [[] for _ in range(_PARTS)]
    sizes = [0] * _PARTS
    while sum(sizes) < _PARTS * _PART_TOKENS:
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
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]

    def learn(examples: Sequence[Example]) -> float:
        total = torch.stack([loss(*pair) for pair in zip(examples, forward(network, examples), strict=True)]).sum()
        (total / 16).backward()  # type: ignore[no-untyped-call]
        return total.item()

    threads, saved_at = torch.get_num_threads(), time.monotonic()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(1 if on_gpu else threads) as workers:
            parts = _parts(draw, Random(f"{seed}/{done}"))
            for step in range(done + 1, steps + 1):
                share = min(step / min(100, steps / 10), 1, (steps + 1 - step) / (0.7 * steps))
                for group, scale in zip(optimiser.param_groups, (1, 6), strict=True):
                    group["lr"] = rate * scale * share
                losses, count = workers.map(learn, parts), sum(map(len, parts))
                parts = _parts(draw, Random(f"{seed}/{step}"))
                mean = sum(losses) / count
                torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                report(step, mean)
                if step == steps or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
                    torch.save(state, partial := checkpoint.with_suffix(".partial"))
                    partial.replace(checkpoint)
                    saved_at = time.monotonic()
    finally:
        torch.set_num_threads(threads)
        network.cpu()
