"""`refgate train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from agent_tools.errors import InputError, needs_extra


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
    seq2seq: Annotated[bool, typer.Option("--seq2seq", help="Train the paper's model. --start names the T5.")] = False,
    screen: Annotated[Literal["injected", "grab", "clusters"], typer.Option(help="Its screen encoding.")] = "injected",
    margin: Annotated[float | None, typer.Option(min=0, help="How near in height boxes on one line are.")] = None,
    tabs: Annotated[bool, typer.Option(help="Part the boxes of a line with tabs, not spaces.")] = True,
) -> None:
    """Fine-tune the resolver on your own cases, or rebuild the shipped model."""
    from agent_tools.resolve.encodings import Encoding

    encoding = Encoding(screen, margin, tabs)
    if not seq2seq and encoding != Encoding():
        raise InputError("--screen, --margin and --no-tabs go with --seq2seq")
    with needs_extra("torch"):
        from agent_tools.training.run import Recipe, train_encoder

        recipe = Recipe(cases or [], data, start, steps, rate, seed)
        if seq2seq:
            from agent_tools.training.seq2seq import train_seq2seq

            train_seq2seq(recipe, encoding, out)
        else:
            train_encoder(recipe, out)
