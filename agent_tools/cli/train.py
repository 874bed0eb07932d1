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
    steps: Annotated[int, typer.Option(min=1, help="How many steps to train for.")] = 200,
    tokens: Annotated[int, typer.Option(min=1, help="Tokens a step. A GPU takes 8,000 in its stride.")] = 1800,
    dropout: Annotated[float, typer.Option(min=0, max=0.9, help="0.1 suits a long run. It is slow on a CPU.")] = 0,
    layers: Annotated[int | None, typer.Option(help="Keep only this many of the encoder's layers.")] = None,
    teacher: Annotated[list[Path] | None, typer.Option(help="A trained folder to learn from. Repeatable.")] = None,
    rate: Annotated[float, typer.Option(min=0, help="The peak learning rate.")] = 1e-4,
    seed: int = 0,
    seq2seq: Annotated[bool, typer.Option("--seq2seq", help="Train the paper's model. --start names the T5.")] = False,
    screen: Annotated[Literal["injected", "grab", "clusters"], typer.Option(help="Its screen encoding.")] = "injected",
    margin: Annotated[float | None, typer.Option(min=0, help="How near in height boxes on one line are.")] = None,
    tabs: Annotated[bool, typer.Option(help="Part the boxes of a line with tabs, not spaces.")] = True,
) -> None:
    from agent_tools.resolve.encodings import Encoding

    encoding = Encoding(screen, margin, tabs)
    if not seq2seq and encoding != Encoding():
        raise InputError("--screen, --margin and --no-tabs go with --seq2seq")
    if seq2seq and (layers or teacher):
        raise InputError("--layers and --teacher do not go with --seq2seq")
    with needs_extra("torch"):
        from agent_tools.training.recipe import Recipe
        from agent_tools.training.run import train_encoder

        recipe = Recipe(cases or [], data, start, steps, rate, seed, tokens, dropout, layers, teacher or [])
        if seq2seq:
            from agent_tools.training.seq2seq import train_seq2seq

            train_seq2seq(recipe, encoding, out)
        else:
            train_encoder(recipe, out)
