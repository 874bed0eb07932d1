"""A benchmark's result as tables."""

from agent_tools.evals.bench import BATCH, WORKERS
from agent_tools.evals.results import Result
from agent_tools.evals.tables import Table

_MEASURES = {
    "warm_ms": "warm request, ms",
    "batch_ms": f"in batches of {BATCH}, ms a request",
    "concurrent_ms": f"from {WORKERS} threads, ms a request",
    "cold_ms": "cold start to first answer, ms",
    "peak_mb": "peak memory, MB",
}


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:,.{0 if value >= 100 else 1}f}"


def bench_tables(result: Result) -> list[Table]:
    settings, machine = result["settings"], result["machine"]
    title = (
        f"{settings['cases']} cases, {settings['threads']} threads, {machine['processor']} ({machine['cores']} cores)"
    )
    columns = {"refgate": "refgate"} | ({"peer": "FLAN-T5-small", "ratio": "ratio"} if result["peer"] else {})
    if not result["peer"]:
        title += f". refgate is timed alone: {result['alone_because']}"
    beside = [[label, *(_number(result[name][column]) for column in columns)] for name, label in _MEASURES.items()]
    scaling = [
        [row["input"], *map(_number, (once := row["resolve_ms"], row["check_ms"], once and row["check_ms"] / once))]
        for row in result["scaling"]
    ]
    calls, commands = ([[name, _number(ms)] for name, ms in result[key].items()] for key in ("calls_ms", "commands_ms"))
    hosts = [
        [
            row["host"] + " (not installed)" * ("skipped" in row),
            *map(_number, (row.get("bare_ms"), row.get("added_ms"))),
        ]
        for row in result["hosts"]
    ]
    return [
        Table(title, ["measure", *columns.values()], beside),
        Table("Generated inputs", ["input", "resolve, ms", "gate check, ms", "check / resolve"], scaling),
        Table("Other calls", ["call", "ms"], calls),
        Table("Commands, from launch to exit on one case", ["command", "ms"], commands),
        Table("Hosts, for one tool call, without the check itself", ["host", "ungated, ms", "added, ms"], hosts),
    ]
