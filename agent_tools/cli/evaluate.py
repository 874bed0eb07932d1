"""`refgate eval`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent_tools.cli.options import (
    AsJson,
    CalibrationFile,
    LlmName,
    ResolverFolder,
    Tiers,
    check_output,
    named_llm,
    named_tiers,
    print_json,
)
from agent_tools.errors import InputError

if TYPE_CHECKING:
    from agent_tools.evals.scorers import Scorer

_CONDITION, _LIMIT = "FIELD[=PATTERN]", "FIGURE=NUMBER"


def _scorer(name: str | None, fit: Path | None, **settings: Any) -> "Scorer":
    """`settings` are those of refgate's own scorer."""
    from agent_tools.evals.baselines import feature_scorer, reranker_scorer
    from agent_tools.evals.scorers import imported_scorer, refgate_scorer

    if name and any(settings.values()):
        raise InputError(
            "--scorer takes refgate's place, so it cannot go with --resolver, --llm, --calibration or --tier"
        )
    if (name == "features") != (fit is not None):
        raise InputError("--scorer features and --fit go together")
    if fit:
        return feature_scorer(fit)
    if name:
        return reranker_scorer() if name == "reranker" else imported_scorer(name)
    return refgate_scorer(**settings)


def evaluate(
    cases: Annotated[
        str | None,
        typer.Argument(help="A JSON Lines file, - for standard input, or a folder. Default: the built-in sample."),
    ] = None,
    as_json: AsJson = False,
    resolver: ResolverFolder = None,
    llm: LlmName = None,
    calibration: CalibrationFile = None,
    tier: Tiers = None,
    scorer: Annotated[
        str | None, typer.Option(help="In place of refgate: FILE.py:FUNCTION, MODULE:FUNCTION, reranker or features.")
    ] = None,
    fit: Annotated[Path | None, typer.Option(help="Training cases for --scorer features: a file or a folder.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar=_CONDITION, help="Keep only such cases.")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar=_CONDITION, help="Leave such cases out.")] = None,
    drop_rules: Annotated[bool, typer.Option("--drop-rules", help="Empty each case's rules.")] = False,
    sample: Annotated[int | None, typer.Option(min=1, help="Draw this many cases from each set.")] = None,
    seed: Annotated[int, typer.Option(help="For --sample.")] = 0,
    out: Annotated[Path | None, typer.Option(help="Write the result here. A run that was cut short goes on.")] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML page with plots and failing cases.")] = None,
    against: Annotated[Path | None, typer.Option(help="Compare with this earlier result.")] = None,
    floors: Annotated[list[str] | None, typer.Option("--min", metavar=_LIMIT, help="Exit with 1 under this.")] = None,
    ceilings: Annotated[list[str] | None, typer.Option("--max", metavar=_LIMIT, help="Exit with 1 over this.")] = None,
) -> None:
    from agent_tools.evals import comparison, run
    from agent_tools.evals.progress import say
    from agent_tools.evals.report import Report
    from agent_tools.evals.results import load_result, save_text, sets_of
    from agent_tools.evals.selection import SAMPLE, Selection
    from agent_tools.evals.tables import as_plain_text, result_tables

    limits = [comparison.Limit.parse(text, is_floor=True) for text in floors or ()]
    limits += [comparison.Limit.parse(text, is_floor=False) for text in ceilings or ()]
    earlier = load_result(against) if against else None
    check_output("--out", out, cases)
    check_output("--report", report, cases)
    if out and report and out.resolve() == report.resolve():
        raise InputError("--out and --report name the same file")
    page, journal = Report(), out.with_name(f"{out.name}.partial") if out else None
    if journal and journal.exists():
        say(f"Going on from the answers in {journal}")
    with redirect_stdout(sys.stderr):  # What a scorer prints is no part of the result.
        result = run.evaluate(
            cases or SAMPLE,
            _scorer(
                scorer, fit, resolver=resolver, llm=named_llm(llm), calibration=calibration, tiers=named_tiers(tier)
            ),
            Selection(only or (), skip or (), drop_rules, sample, seed),
            journal=journal,
            on_failure=page.add if report else None,
            progress=True,
        )
    if out:
        save_text(out, json.dumps(result) + "\n")
    tables = result_tables(result)
    if earlier and (changes := comparison.compare(earlier, result)):
        result["against"] = changes
        tables.append(comparison.comparison_table(changes))
    if report:
        save_text(report, page.html(result, tables))
    if as_json:
        print_json(result)
    else:
        print(as_plain_text(tables))
    for name, part in sets_of(result).items():
        if "against" in result and name not in result["against"]:
            say(f"{name}: not compared, since the earlier run has no set with these cases")
        if part["errors"]:
            count = f"{part['errors']:,} of {part['cases']:,}"
            say(f"{name}: {count} cases could not be scored. The first: {part['first_error']}")
    if earlier and "against" not in result:
        raise InputError("--against: that run was of other cases. Use the same data, --only, --skip and --sample")
    if missed := comparison.breaches(result, limits):
        say("\n".join(f"refgate: {line}" for line in missed))
        raise typer.Exit(1)
