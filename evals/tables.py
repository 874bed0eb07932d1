"""A result as tables, which the terminal, the report and the manual all show."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent_tools.evals.results import Result, sets_of
from agent_tools.text import one_line, spaced

# The figures of each task, with their headings.
FIGURES = {
    "reference": {"accuracy": "accuracy %", "calibration_error": "calibration error"},
    "call": {
        "wrong_run": "wrong calls run %",
        "right_interrupted": "right calls interrupted %",
        "auroc": "AUROC",
        "calibration_error": "calibration error",
    },
    "choice": {
        "expected_decision": "expected decision %",
        "success": "success %",
        "help_rate": "help rate %",
        "set_size": "set size",
    },
}


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        """Padded, so that it reads as plain text too."""
        rows = [[one_line(cell).replace("|", "/") for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def as_plain_text(tables: Sequence[Table]) -> str:
    return "\n\n".join(f"{one_line(table.title)}\n\n{table.markdown()}" for table in tables)


def figure(figures: Result, name: str) -> str:
    """A share in percent with its interval, any other figure as it is, and a dash for one that is undefined."""
    if (value := figures.get(name)) is None:
        return "-"
    if name not in figures["intervals"]:
        return f"{value:.3f}"
    interval = figures["intervals"][name]
    return f"{100 * value:.1f}" + (f" ({100 * interval[0]:.0f}–{100 * interval[1]:.0f})" if interval else "")


def overview(sets: dict[str, Result], task: str) -> Table:
    """A row for each of the `sets` of that task."""
    names = FIGURES[task]
    rows = [
        [name, f"{result['cases']:,}", *(figure(result, n) for n in names), f"{result['errors']:,}"]
        for name, result in sets.items()
        if result["task"] == task
    ]
    title = f"{task.capitalize()} cases, with 95% intervals"
    return Table(title, ["set", "cases", *names.values(), "not scored"], rows)


def by_slice(sets: dict[str, Result], task: str) -> Table:
    """A row for each slice of a reference set, or for each kind of call or choice."""
    parts = [
        (name, label, part) for name, r in sets.items() if r["task"] == task for label, part in r["slices"].items()
    ]
    names = {name: heading for name, heading in FIGURES[task].items() if parts and name in parts[0][2]}
    rows = [[name, label, f"{part['cases']:,}", *(figure(part, n) for n in names)] for name, label, part in parts]
    word = "slice" if task == "reference" else "kind"
    return Table(f"{task.capitalize()} cases by {word}", ["set", word, "cases", *names.values()], rows)


def policies(result: Result) -> dict[str, tuple[float | None, float | None]]:
    """Right calls interrupted and wrong calls run, for the scorer's own verdicts and three simpler policies."""
    at_half = result["right_interrupted_at_half"], result["wrong_run_at_half"]
    return {
        "verdicts": (result["right_interrupted"], result["wrong_run"]),
        **({"threshold 0.5": at_half} if result["reliability"] else {}),
        "always ask": (1.0, 0.0),
        "never ask": (0.0, 1.0),
    }


def by_policy(sets: dict[str, Result]) -> Table:
    found = {name: policies(result) for name, result in sets.items() if result["task"] == "call"}
    names = list(next(iter(found.values()), ()))
    rows = [
        [name, *(" / ".join("-" if s is None else f"{100 * s:.1f}" for s in row.get(n, (None,))[::-1]) for n in names)]
        for name, row in found.items()
    ]
    return Table("Wrong calls run / right calls interrupted, %", ["set", *names], rows)


def by_usage(sets: dict[str, Result]) -> Table:
    """What was asked of a language model, for each set that asked one."""
    names = ["requests", "cached", "input_tokens", "output_tokens"]
    used = {name: result["usage"] for name, result in sets.items() if "usage" in result}
    rows = [[name, *(f"{usage[n]:,}" for n in names), ", ".join(usage["kinds"])] for name, usage in used.items()]
    return Table("The language model's use", ["set", *map(spaced, names), "kinds of probability"], rows)


def result_tables(result: Result) -> list[Table]:
    sets = sets_of(result)
    tables = [table for task in FIGURES for table in (overview(sets, task), by_slice(sets, task))]
    return [table for table in (*tables, by_policy(sets), by_usage(sets)) if table.rows]
