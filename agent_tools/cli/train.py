"""`refgate train`."""

from pathlib import Path
from typing import Annotated

import typer

from agent_tools.errors import needs_extra


def train(
    out: Annotated[Path, typer.Option(help="The folder to write. A run that was cut short goes on from there.")],
    cases: Annotated[list[Path] | None, typer.Argument(help="Your own labelled reference cases.")] = None,
    data: Annotated[
        Path | None, typer.Option(help="The folder of public sets, to train on their train splits.")
    ] = None,
    start: Annotated[
        str | None, typer.Option(help="A trained folder, or a pretrained BERT. Default: the shipped weights.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Steps of about 2,000 tokens.")] = 200,
    rate: Annotated[float, typer.Option(min=0, help="The peak learning rate.")] = 1e-4,
    seed: int = 0,
) -> None:
    """Fine-tune the resolver on your own cases, or rebuild the shipped model."""
    with needs_extra("torch"):
        from agent_tools.training.run import Recipe, train_encoder

    train_encoder(Recipe(cases or [], data, start, steps, rate, seed), out)
