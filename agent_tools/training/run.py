"""`refgate train`: from cases to a folder that the API and the command line load."""

import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random

import torch

from agent_tools.errors import InputError
from agent_tools.evals.progress import say
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.model import PLAIN, SHIPPED, Model, load_model, read_config
from agent_tools.resolve.tokens import Vocabulary
from agent_tools.text import words
from agent_tools.training import weights
from agent_tools.training.batch import Batch, batched
from agent_tools.training.examples import example, reference
from agent_tools.training.fit_gate import fit_gate
from agent_tools.training.lexicon import write_lexicon
from agent_tools.training.loop import drawn, fit, prepared, reporter
from agent_tools.training.network import Network
from agent_tools.training.plain import write_plain
from agent_tools.training.recipe import Recipe
from agent_tools.training.resuming import resumable
from agent_tools.training.sources import Source, drawing
from agent_tools.training.validation import accuracy, fit_temperatures, references
from agent_tools.training.written import CASES

_PLAIN_CASES = 8000
_FEWEST_FOR_TEMPERATURES = 50


def _starting_point(start: str | None, out: Path) -> tuple[Network, list[float]]:
    """The network to train, and the temperatures that it came with."""
    folder = Path(start) if start else SHIPPED
    if (folder / "refgate.json").exists():
        network = weights.from_folder(folder)
        for name in ("vocab.txt", "lexicon.npz", PLAIN):
            if (folder / name).exists():
                shutil.copyfile(folder / name, out / name)
        return network, read_config(folder)["temperatures"]
    network = weights.from_pretrained(str(start), out)
    say("Distilling word vectors")
    texts = [path.read_text("utf-8") for path in (out / "vocab.txt", *sorted(CASES.glob("*/*.txt")))]
    write_lexicon(words(" ".join(texts)), out / "lexicon.npz")
    return network, weights.UNSCALED


def _teacher(folder: Path, out: Path) -> Network:
    network = weights.from_folder(folder)
    if (folder / "vocab.txt").read_bytes() != (out / "vocab.txt").read_bytes():
        raise InputError(f"--teacher: {folder} has another vocabulary than the model to train")
    return network


def _batch_maker(recipe: Recipe, sources: dict[str, Source], vocabulary: Vocabulary) -> Callable[[int], Batch]:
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


def _finish(network: Network, temperatures: list[float], sources: dict[str, Source], out: Path) -> None:
    """Export the network, with temperatures fitted on the cases kept out. With too few, it keeps `temperatures`."""
    weights.to_folder(network, out)
    chosen = [sources["yours"]] if "yours" in sources else list(sources.values())
    model = Model(out)
    if long := sources.get("altentities"):
        rng = Random(0)
        write_plain(
            [reference(case, model.vocabulary) for _ in range(_PLAIN_CASES) if (case := long.draw(rng))], out / PLAIN
        )
    kept_out = [references(source.validation, model) for source in chosen]
    if sum(map(len, kept_out)) >= _FEWEST_FOR_TEMPERATURES:
        temperatures = fit_temperatures(kept_out, model)
    weights.write_config(network, out, temperatures)
    load_model.cache_clear()


def train_encoder(recipe: Recipe, out: Path) -> None:
    """Train, export and report. Without a user's cases, the gate's weighing is fitted too."""
    sources = recipe.sources()
    with resumable(out, asdict(recipe)) as checkpoint:
        torch.manual_seed(recipe.seed)
        network, temperatures = _starting_point(recipe.start, out)
        if recipe.layers:
            network.keep_layers(recipe.layers)
        fit(
            network,
            partial(prepared, _batch_maker(recipe, sources, Vocabulary(out))),
            steps=recipe.steps,
            rate=recipe.rate,
            dropout=recipe.dropout,
            teachers=[_teacher(folder, out) for folder in recipe.teachers],
            checkpoint=checkpoint,
            report=reporter(recipe.steps),
        )
        _finish(network, temperatures, sources, out)
        if not recipe.cases:
            say("Fitting the gate's weighing")
            fit_gate(recipe.data, out)
    for name in ["yours"] if recipe.cases else sources:
        if kept_out := [case for case in sources[name].validation if "query" in case]:
            before, after = (accuracy(kept_out, EncoderResolver(folder)) for folder in (SHIPPED, out))
            print(f"{name}: {after:.1%} right on {len(kept_out)} cases kept out (the shipped model: {before:.1%})")
    print(f"Wrote {out}")
