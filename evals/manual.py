"""Regenerates the measured tables and plots of the manual: `python -m agent_tools.evals.manual DATA`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from agent_tools.errors import InputError
from agent_tools.evals import answers, plots
from agent_tools.evals.baselines import feature_scorer, reranker_scorer
from agent_tools.evals.bench import run_bench
from agent_tools.evals.bench_tables import bench_tables
from agent_tools.evals.cases import read_cases
from agent_tools.evals.command import run_command
from agent_tools.evals.llm_checks import cascade_curve, combination_table
from agent_tools.evals.results import Result, load_result, save_text, sets_of
from agent_tools.evals.run import evaluate
from agent_tools.evals.scorers import refgate_scorer
from agent_tools.evals.selection import Selection, find_sets
from agent_tools.evals.tables import Table, by_policy, by_slice, figure, overview
from agent_tools.resolve.api import load_resolver

_JUDGEABLE = "assistant, no rules, not unsafe"
# The rows of the gate's tables: the set, and the part of it.
_GATE_ROWS = {
    _JUDGEABLE: ("assistant", Selection(skip=["rules", "kind=unsafe"])),
    "assistant, with English rules": ("assistant", Selection(only=["rules"])),
    "sgd, unseen services": ("sgd", Selection(only=["unseen_service"])),
    "when2call": ("when2call", Selection()),
    "tau, rules emptied": ("tau", Selection(drop_rules=True)),
    "introplan, not unsafe": ("introplan", Selection(skip=["kind=*unsafe*"])),
}


def fill(page: str, blocks: dict[str, str]) -> str:
    """`page`, with each block put between its `<!-- begin NAME -->` and `<!-- end NAME -->`, where it has them."""

    def filled(found: re.Match[str]) -> str:
        name = found[1]
        return f"<!-- begin {name} -->\n\n{blocks[name]}\n\n<!-- end {name} -->" if name in blocks else found[0]

    return re.sub(r"<!-- begin ([\w-]+) -->.*?<!-- end \1 -->", filled, page, flags=re.DOTALL)


def provenance(result: Result) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in result["versions"].items())
    weights = result["settings"].get("weights")
    return f"Measured with {f'weights `{weights}`, ' if weights else ''}{versions}."


def _realm_row(name: str, result: Result, columns: list[str]) -> list[str]:
    sets, sample = sets_of(result), result["settings"]["sample"]
    errors = sum(part["errors"] for part in sets.values())
    unseen = sets.get("assistant", {}).get("slices", {}).get("unseen_domain", {})
    figures = [figure(part, "accuracy") for part in (*(sets.get(column, {}) for column in columns), unseen)]
    return [name, *figures, f"up to {sample:,}" if sample else "all", f"{errors:,}"]


def resolver_blocks(folder: Path, stored: Path, baselines: bool, sample: int, cap: int | None) -> dict[str, str]:
    """ReALM's table: the shipped model, each result in the folder `stored`, and the baselines."""
    result = evaluate(folder, selection=Selection(sample=cap), progress=True)
    results = {"refgate": result} | {path.stem: load_result(path) for path in sorted(stored.glob("*.json"))}
    if baselines:
        scorers = {"features, in the manner of MARRS": feature_scorer(folder), "untrained reranker": reranker_scorer()}
        results |= {name: evaluate(folder, s, Selection(sample=sample), progress=True) for name, s in scorers.items()}
    sets = result["sets"]
    rows = [_realm_row(name, found, list(sets)) for name, found in results.items()]
    return {
        "headline-references": Table("", list(sets), [[f"{s['accuracy']:.0%}" for s in sets.values()]]).markdown(),
        "resolvers": Table("", ["resolver", *sets, "unseen domain", "cases a set", "not scored"], rows).markdown(),
        "references": f"{overview(sets, 'reference').markdown()}\n\n{provenance(result)}",
        "slices": by_slice(sets, "reference").markdown(),
        "cascade": cascade_curve(read_cases(find_sets(folder)["assistant"], "query"), load_resolver()).markdown(),
    }


def _rest(share: float | None) -> str:
    return "-" if share is None else f"{1 - share:.0%}"


def gate_blocks(folder: Path, docs: Path) -> dict[str, str]:
    """The gate's tables. Its two plots are written into `docs`."""
    files, scorer = find_sets(folder), refgate_scorer()
    if missing := {name for name, _ in _GATE_ROWS.values()} - files.keys():
        raise InputError(f"{folder}: has no set named {min(missing)}")
    sets = {row: evaluate(files[name], scorer, part, progress=True) for row, (name, part) in _GATE_ROWS.items()}
    save_text(docs / "help-against-errors.svg", plots.trade_off(sets[_JUDGEABLE]) + "\n")
    save_text(docs / "reliability.svg", plots.reliability(sets[_JUDGEABLE]) + "\n")
    kinds = by_slice(sets, "choice")
    kinds = replace(kinds, header=kinds.header[1:], rows=[row[1:] for row in kinds.rows])
    headline = [
        [row, f"{sets[row]['cases']:,}", *(_rest(sets[row][name]) for name in ("wrong_run", "right_interrupted"))]
        for row in (_JUDGEABLE, "sgd, unseen services", "when2call", "tau, rules emptied")
    ]
    header = ["set", "calls", "wrong calls stopped", "right calls run unasked"]
    return {
        "headline-calls": Table("", header, headline).markdown(),
        "calls": f"{overview(sets, 'call').markdown()}\n\n{provenance(sets[_JUDGEABLE])}",
        "answers": answers.summary(answers.count_outcomes()),
        "policies": by_policy(sets).markdown(),
        "plots": "![Wrong calls run against right calls interrupted](help-against-errors.svg)\n"
        "![Share of calls that were right, by confidence](reliability.svg)",
        "kinds": by_slice(sets, "call").markdown(),
        "choices": f"{overview(sets, 'choice').markdown()}\n\n{kinds.markdown()}",
    }


def screen_blocks(dumps: Path) -> dict[str, str]:
    from agent_tools.evals.screens.measure import measure

    found = measure(dumps, load_resolver())
    shares = {f"all {found['requests']}": found["accuracy"], **found["accuracy_by_format"]}
    table = Table("", list(shares), [[f"{share:.1%}" for share in shares.values()]])
    times = f"Reading a screen takes {found['median_read_ms']} ms, and resolving on it {found['median_resolve_ms']} ms"
    return {"screens": f"{table.markdown()}\n\n{times} (medians)."}


def speed_blocks(folder: Path) -> dict[str, str]:
    result = run_bench([folder], download=True)
    tables = (f"{table.title}:\n\n{table.markdown()}" for table in bench_tables(result))
    warm, cold, memory = (result[name] for name in ("warm_ms", "cold_ms", "peak_mb"))
    blocks = {"speed": "\n\n".join([*tables, provenance(result)])}
    if result["peer"]:
        blocks["headline-speed"] = (
            f"On {result['settings']['threads']} CPU threads a request takes {warm['refgate']:.0f} ms, which is "
            f"{warm['ratio']:.0f} times as fast as FLAN-T5-small, ReALM's smallest model. refgate starts "
            f"{cold['ratio']:.0f} times as fast, and peaks at {memory['refgate']:.0f} MB against {memory['peer']:.0f}."
        )
    return blocks


def regenerate(
    data: Annotated[Path, typer.Argument(help="The folder that holds reference/, gate/ and screens/.")],
    docs: Annotated[Path, typer.Option(help="The folder that holds evaluation.md.")] = Path("docs"),
    part: Annotated[
        list[str] | None, typer.Option(help="resolver, gate, combination, screens or speed. Default: all.")
    ] = None,
    baselines: Annotated[bool, typer.Option(help="Run the two baselines. The reranker needs the torch extra.")] = True,
    sample: Annotated[int, typer.Option(min=1, help="Cases a set, for the baselines.")] = 300,
    cap: Annotated[int | None, typer.Option(min=1, help="Reference cases a set, for the shipped model.")] = None,
) -> None:
    """Fill the marked blocks of the pages in `docs`, and of the README beside it."""
    references = data / "reference"
    makers = {
        "speed": lambda: speed_blocks(references),
        "screens": lambda: screen_blocks(data / "screens"),
        "combination": lambda: {
            "combination": combination_table(read_cases(find_sets(data / "gate")["assistant"], "call")).markdown()
        },
        "resolver": lambda: resolver_blocks(references, docs / "results", baselines, sample, cap),
        "gate": lambda: gate_blocks(data / "gate", docs),
    }
    if unknown := set(part or ()) - makers.keys():
        raise InputError(f"--part {min(unknown)}: expected one of {', '.join(makers)}")
    for needed in (references, data / "gate", docs / "evaluation.md"):
        if not needed.exists():
            raise InputError(f"{needed}: not found")
    for name in part or makers:
        blocks = makers[name]()
        for page in filter(Path.exists, (*docs.glob("*.md"), docs.absolute().parent / "README.md")):
            if (text := fill(old := page.read_text("utf-8"), blocks)) != old:
                save_text(page, text)


if __name__ == "__main__":
    run_command(regenerate)
