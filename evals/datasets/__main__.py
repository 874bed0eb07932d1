"""Derives the public sets from clones of their upstream repositories. Downloads nothing."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from agent_tools.errors import InputError
from agent_tools.evals.datasets.catalogue import SETS, chosen_sets, write_set
from agent_tools.evals.datasets.upstreams import Clones


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m agent_tools.evals.datasets", description=__doc__)
    parser.add_argument("sources", type=Path, metavar="SOURCES", help="a folder of clones, each named owner+name")
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder to write reference/ and gate/ in")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME", help=f"build only this (repeatable): {', '.join(SETS)}"
    )
    arguments = parser.parse_args(argv)
    clones = Clones(arguments.sources)
    try:
        names = chosen_sets(arguments.set)
        clones.require(upstream for name in names for upstream in SETS[name].upstreams)
        for name in names:
            for path, count in write_set(name, clones, arguments.out).items():
                print(f"{path}: {count:,} records", flush=True)
    except (InputError, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
