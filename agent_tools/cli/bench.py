"""`refgate bench`."""

from pathlib import Path
from typing import Annotated

import typer

from agent_tools.cli.options import AsJson, print_json


def bench(
    cases: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders of reference cases. Default: the built-in sample.")
    ] = None,
    as_json: AsJson = False,
    sample: Annotated[int, typer.Option(min=1, help="How many of the cases to time.")] = 96,
    repeats: Annotated[int, typer.Option(min=1, help="Of each fresh process and each large input.")] = 3,
    threads: Annotated[int | None, typer.Option(min=1, help="For a request, on both sides. Default: up to 4.")] = None,
    peer: Annotated[bool, typer.Option(help="Time FLAN-T5-small too. Needs the torch extra.")] = True,
    download: Annotated[bool, typer.Option("--download", help="Fetch FLAN-T5-small if it is not cached.")] = False,
) -> None:
    from agent_tools.evals.bench import run_bench
    from agent_tools.evals.bench_tables import bench_tables
    from agent_tools.evals.selection import SAMPLE
    from agent_tools.evals.tables import as_plain_text

    result = run_bench(cases or [SAMPLE], sample=sample, repeats=repeats, threads=threads, peer=peer, download=download)
    if as_json:
        print_json(result)
    else:
        print(as_plain_text(bench_tables(result)))
