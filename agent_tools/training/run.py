"""`refgate train`: from cases to a folder that the API and the command line load."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from random import Random

import torch

from agent_tools.errors import InputError
from agent_tools.evals.progress import say
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.model import PLAIN, SHIPPED, Model, load_model
from agent_tools.resolve.tokens import Vocabulary
from agent_tools.text import words
from agent_tools.training import weights
from agent_tools.training.batch import Batch, batched
from agent_tools.training.examples import example, reference
from agent_tools.training.fit_gate import fit_gate
from agent_tools.training.lexicon import write_lexicon
from agent_tools.training.loop import drawn, fit, prepared
from agent_tools.training.network import Network
from agent_tools.training.plain import write_plain
from agent_tools.training.sources import Source, drawing, own_sources, public_sources, users_source
from agent_tools.training.validation import accuracy, fit_temperatures, references
from agent_tools.training.written import CASES

_REPORTS = 20
_PLAIN_CASES = 8000


@dataclass(frozen=True)
class Recipe:
    """The options of `refgate train`."""

    cases: list[Path]
    data: Path | None
    start: str | None
    steps: int
    rate: float
    seed: int
    tokens: int
    dropout: float
    layers: int | None
    teachers: list[Path]

    def sources(self, calls: bool = True) -> dict[str, Source]:
        """With a user's cases, those are most of the mixture, and the rest keeps the model from forgetting."""
        yours = users_source(self.cases) if self.cases else None
        calls = calls and not yours
        sources = own_sources(calls) | (public_sources(self.data, calls) if self.data else {})
        if yours:
            sources["yours"] = Source(
                1.5 * sum(source.share for source in sources.values()), yours.draw, yours.validation
            )
        return sources


def reporter(steps: int) -> Callable[[int, float], None]:
    """Prints the mean loss some twenty times in a run."""
    losses: list[float] = []

    def report(step: int, loss: float) -> None:
        losses.append(loss)
        if step % max(1, steps // _REPORTS) == 0 or step == steps:
            say(f"step {step}/{steps}  loss {sum(losses) / len(losses):.3f}")
            losses.clear()

    return report


@contextmanager
def resumable(out: Path, settings: dict[str, object], owner: bool = True) -> Iterator[Path]:
    """The folder for a run's checkpoint. It marks `out` as this run's, and is removed once the run is complete."""
    progress, wanted = out / "in-progress", json.dumps(settings, default=str)
    if not owner:
        yield progress
        return
    if (started := progress / "recipe.json").exists():
        if started.read_text() != wanted:
            raise InputError(f"{out} holds an unfinished run with other options: {started.read_text()}")
        say(f"Going on with the run in {out}")
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(
            f"{out} is not an empty folder. To train a model further, pass it as --start, with a new --out"
        )
    progress.mkdir(parents=True, exist_ok=True)
    started.write_text(wanted)
    try:
        yield progress
    except InputError:
        if len(list(progress.iterdir())) == 1:
            shutil.rmtree(progress)
        raise
    shutil.rmtree(progress)


def _starting_point(start: str | None, out: Path) -> Network:
    folder = Path(start) if start else SHIPPED
    if (folder / "refgate.json").exists():
        network = weights.from_folder(folder)
        for name in ("vocab.txt", "lexicon.npz", PLAIN):
            if (folder / name).exists():
                shutil.copyfile(folder / name, out / name)
        return network
    network = weights.from_pretrained(str(start), out)
    say("Distilling word vectors")
    texts = [path.read_text("utf-8") for path in (out / "vocab.txt", *sorted(CASES.glob("*/*.txt")))]
    write_lexicon(words(" ".join(texts)), out / "lexicon.npz")
    return network


def _teacher(folder: Path, out: Path) -> Network:
    network = weights.from_folder(folder)
    if (folder / "vocab.txt").read_bytes() != (out / "vocab.txt").read_bytes():
        raise InputError(f"--teacher: {folder} has another vocabulary than the model to train")
    return network


def batch_maker(recipe: Recipe, sources: dict[str, Source], vocabulary: Vocabulary) -> Callable[[int], Batch]:
    """Gives the batch of any step, the same each time."""
    draw = drawing(sources)

    def make(step: int) -> Batch:
        rng = Random(f"{recipe.seed}/{step}")
        return batched(
            drawn(
                lambda: example(draw(rng), vocabulary),
                lambda found: sum(len(window.tokens) for window in found.windows),
                recipe.tokens,
            )
        )

    return make


def finish(network: Network, sources: dict[str, Source], out: Path) -> None:
    """Export the network, with temperatures fitted on the cases kept out."""
    weights.to_folder(network, out)
    chosen = [sources["yours"]] if "yours" in sources else list(sources.values())
    model = Model(out)
    if long := sources.get("altentities"):
        rng = Random(0)
        write_plain(
            [reference(case, model.vocabulary) for _ in range(_PLAIN_CASES) if (case := long.draw(rng))], out / PLAIN
        )
    kept_out = [references(source.validation, model) for source in chosen]
    if sum(map(len, kept_out)) >= 50:
        weights.write_config(network, out, fit_temperatures(kept_out, model))
    load_model.cache_clear()


def train_encoder(recipe: Recipe, out: Path) -> None:
    """Train, export and report. Without a user's cases, the gate's weighing is fitted too."""
    sources = recipe.sources()
    with resumable(out, asdict(recipe)) as progress:
        torch.manual_seed(recipe.seed)
        network = _starting_point(recipe.start, out)
        if recipe.layers:
            network.keep_layers(recipe.layers)
        fit(
            network,
            partial(prepared, batch_maker(recipe, sources, Vocabulary(out))),
            steps=recipe.steps,
            rate=recipe.rate,
            dropout=recipe.dropout,
            teachers=[_teacher(folder, out) for folder in recipe.teachers],
            checkpoint=progress / "state.pt",
            report=reporter(recipe.steps),
        )
        finish(network, sources, out)
        if not recipe.cases:
            say("Fitting the gate's weighing")
            fit_gate(recipe.data, out)
    for name in ["yours"] if recipe.cases else sources:
        if kept_out := [case for case in sources[name].validation if "query" in case]:
            before, after = (accuracy(kept_out, EncoderResolver(folder)) for folder in (SHIPPED, out))
            print(f"{name}: {after:.1%} right on {len(kept_out)} cases kept out (the shipped model: {before:.1%})")
    print(f"Wrote {out}")
