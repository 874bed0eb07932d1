"""Lets a run go on after a kill."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from agent_tools.errors import InputError, file_errors
from agent_tools.evals.progress import say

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


@contextmanager
def resumable(out: Path, settings: dict[str, object], owner: bool = True) -> Iterator[Path]:
    """The path for a run's checkpoint. Its folder marks `out` as this run's, and is removed once the run is complete.

    A new run that is refused before its first checkpoint leaves `out` empty, for the command once it is put right.
    """
    progress, wanted = out / "in-progress", json.dumps(settings, default=str)
    started, checkpoint = progress / "recipe.json", progress / "state.pt"
    if not owner:
        yield checkpoint
        return
    if resumed := started.exists():
        if started.read_text() != wanted:
            raise InputError(f"{out} holds an unfinished run with other options: {started.read_text()}")
        say(f"Going on with the run in {out}")
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(
            f"{out} is not an empty folder. To train a model further, pass it as --start, with a new --out"
        )
    with file_errors(out):
        progress.mkdir(parents=True, exist_ok=True)
        started.write_text(wanted)
    try:
        yield checkpoint
    except InputError:
        if not resumed and not checkpoint.exists():
            shutil.rmtree(progress)
            for copied in out.iterdir():
                copied.unlink()
        raise
    shutil.rmtree(progress)
