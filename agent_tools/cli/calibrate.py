"""`refgate calibrate`."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from agent_tools.cli.options import (
    AsJson,
    LlmName,
    ResolverFolder,
    Tiers,
    check_output,
    named_llm,
    named_tiers,
    print_json,
)
from agent_tools.errors import InputError
from agent_tools.evals.progress import counted, say
from agent_tools.gate.calibration import DEFAULT_MISS, DEFAULT_RISKS, Among, Calibration, check_levels
from agent_tools.gate.gate import Gate
from agent_tools.gate.outcomes import CallOutcome, Outcome
from agent_tools.gate.review_log import is_log_line, read_line
from agent_tools.jsonl import read_records

_DEFAULT_RISKS = ", ".join(f"{tier}={risk}" for tier, risk in DEFAULT_RISKS.items())


def _risks(given: list[str]) -> dict[str, float]:
    try:
        return {tier or "high": float(risk) for tier, _, risk in (text.rpartition("=") for text in given)}
    except ValueError:
        raise InputError("--risk: expected a share such as 0.05, or a tier and a share such as low=0.2") from None


def _from_log(lines: list[tuple[str, Outcome]], tiers: Mapping[str, str]) -> tuple[str, list[Outcome]]:
    """The last line's scorer and its outcomes, with tools moved to the tiers given."""
    scorer = lines[-1][0]
    outcomes = [outcome for own, outcome in lines if own == scorer]
    if older := len(lines) - len(outcomes):
        say(f"Left out {older:,} lines from scorers other than the last line's.")
    return scorer, [
        o.model_copy(update={"tier": tiers.get(o.tool, o.tier)}) if isinstance(o, CallOutcome) else o for o in outcomes
    ]


def calibrate(
    cases: Annotated[str, typer.Argument(help="Labelled cases, or the log of a gate that always asks; - for stdin.")],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write the calibration to this file.")] = None,
    risk: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[TIER=]SHARE",
            help=f"The share of wrong calls that may run. Repeatable. Defaults: {_DEFAULT_RISKS}.",
        ),
    ] = None,
    among: Annotated[Among, typer.Option(help="Count the risk among wrong calls, or among all calls.")] = "wrong",
    miss: Annotated[float, typer.Option(help="The share of choices whose set may miss the truth.")] = DEFAULT_MISS,
    confidence: Annotated[
        float | None, typer.Option(help="Make the bounds hold for this one set of cases, with this probability.")
    ] = None,
    tier: Tiers = None,
    as_json: AsJson = False,
    resolver: ResolverFolder = None,
    llm: LlmName = None,
) -> None:
    from agent_tools.evals.labelled import score_labelled

    risks, gate = _risks(risk or []), Gate(resolver=resolver, llm=named_llm(llm), tiers=named_tiers(tier))
    check_levels(risks, miss, confidence)
    check_output("--out", out, cases)
    records = read_records(cases)
    if not (first := next(records, None)):
        raise InputError(f"{cases}: holds no cases")
    recorded = False
    if is_log_line(first[1]):
        lines = [read_line(record, where) for where, record in chain([first], records)]
        scorer, outcomes = _from_log(lines, gate.tiers)
    else:
        outcomes, recorded = score_labelled(counted(chain([first], records), "Scored", None), gate)
        scorer = gate.scorer
    tools = {outcome.tool for outcome in outcomes if isinstance(outcome, CallOutcome)}
    if unknown := sorted(gate.tiers.keys() - tools):
        hint = ". A log names a tool only if the gate was given tools=" if "" in tools else ""
        raise InputError(f"--tier: {cases} has no call of {unknown[0]}{hint}")
    try:
        fitted = Calibration.fit(
            outcomes,
            scorer,
            risks=risks,
            among=among,
            miss=miss,
            confidence=confidence,
            recorded_priors=recorded,
        )
    except InputError as error:
        raise InputError(f"{cases}: {error}") from None
    if out:
        fitted.save(out)
    if as_json:
        print_json(fitted.model_dump(mode="json", exclude_none=True))
    else:
        print(fitted.report())
        print(f"Use it with Gate(calibration={str(out)!r})." if out else "Nothing was written: add --out FILE.")
