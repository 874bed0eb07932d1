"""The experiments' tables and their plot."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from agent_tools.evals.lbap.curves import Curve, Outcome, Scored, Sweep, interval, resamples, saving
from agent_tools.evals.lbap.methods import CHOOSE, FULL, KNOWNO, LBAP, UNJUDGED, Trial
from agent_tools.evals.lbap.problems import Problem
from agent_tools.evals.markup import Markup, tag
from agent_tools.evals.metrics import Share
from agent_tools.evals.plots import BLUE, GREY, ORANGE, point_at, svg_line, svg_plot, svg_text
from agent_tools.evals.tables import Table, figure

# The task and options on which methods are set against KnowNo.
MAIN = ("introplan", "generated")
_TARGETS = (0.7, 0.8)
_COLOURS = {KNOWNO: GREY, LBAP: ORANGE, FULL: BLUE, CHOOSE: "#8250df", UNJUDGED: "#1a7f37"}


@dataclass(frozen=True, slots=True)
class Setting:
    task: str
    options: str
    model: str

    def __str__(self) -> str:
        return f"{self.task}, {self.options}, {self.model}"


def _percent(value: float, bounds: tuple[float, float] | None) -> str:
    return figure({"share": value, "intervals": {"share": bounds}}, "share")


def _share(hits: Iterable[bool], problems: Sequence[Problem]) -> str:
    share = Share()
    for hit, problem in zip(hits, problems, strict=True):
        share.add(hit, problem.group)
    return _percent(share.value or 0.0, share.interval)


def _curves(cases: Sequence[Scored], problems: Sequence[Problem]) -> list[Curve]:
    """The curve, then its bootstrap draws. The draws are the same for every method, so they can be paired."""
    sweep = Sweep(cases)
    return [sweep.curve(), *map(sweep.curve, resamples([problem.group for problem in problems]))]


def _estimate(values: Sequence[float]) -> str:
    return _percent(values[0], interval(values[1:]))


def _by_help(curves: Sequence[Curve]) -> str:
    return _estimate([curve.area(curve.help_rate) for curve in curves])


def _by_size(curves: Sequence[Curve]) -> str:
    return _estimate([curve.area(curve.size_share) for curve in curves])


def _less_help(ours: Sequence[Curve], theirs: Sequence[Curve], success: float) -> str:
    savings = [saving(a.help_at(success), b.help_at(success)) for a, b in zip(ours, theirs, strict=True)]
    low, high = interval(savings[1:])
    return f"{100 * savings[0]:.0f} ({100 * low:.0f} to {100 * high:.0f})"


def _point(outcomes: Sequence[Outcome], problems: Sequence[Problem]) -> str:
    help_rate, size = fmean(o.asks for o in outcomes), fmean(o.size for o in outcomes)
    return f"{_share((o.success for o in outcomes), problems)} / {100 * help_rate:.0f} / {size:.1f}"


def trial_blocks(trials: dict[Setting, Trial]) -> dict[str, str]:
    """The tables, by the names of their blocks."""
    curves = {s: {name: _curves(cases, t.problems) for name, cases in t.swept.items()} for s, t in trials.items()}
    first = next(iter(trials.values()))

    def table(header: Iterable[str], cells: Callable[[Setting], Iterable[str]]) -> str:
        return Table("", ["task, options, model", *header], [[str(s), *cells(s)] for s in trials]).markdown()

    def help_needed(setting: Setting) -> list[str]:
        cases, drawn = trials[setting].swept[KNOWNO], [curves[setting][name][0] for name in _COLOURS]
        needed = (" / ".join(f"{100 * curve.help_at(success):.0f}" for success in _TARGETS) for curve in drawn)
        return [str(len(cases)), f"{100 * fmean(case.right[-1] for case in cases):.0f}", *needed]

    savings = [
        [s.model, name, *(_less_help(curves[s][name], curves[s][KNOWNO], success) for success in _TARGETS)]
        for s in trials
        for name in _COLOURS
        if (s.task, s.options) == MAIN and name != KNOWNO
    ]
    targets = [f"% less help at {success:.0%} success" for success in _TARGETS]
    return {
        "lbap-saving": Table("", ["model", "method", *targets], savings).markdown(),
        "lbap-help": table(["cases", "no option right %", *_COLOURS], help_needed),
        "lbap-area": table(first.swept, lambda s: map(_by_help, curves[s].values())),
        "lbap-size": table(first.swept, lambda s: map(_by_size, curves[s].values())),
        "lbap-fixed": table(first.fixed, lambda s: (_point(o, trials[s].problems) for o in trials[s].fixed.values())),
    }


def encoder_block(parts: Mapping[str, tuple[Sequence[Problem], Sequence[Scored]]]) -> str:
    rows = []
    for name, (problems, cases) in parts.items():
        curves, unaided = _curves(cases, problems), _share((case.unaided().success for case in cases), problems)
        needed = _estimate([curve.help_at(_TARGETS[-1]) for curve in curves])
        rows.append([name, str(len(cases)), unaided, needed, _by_help(curves)])
    header = ["listed options", "cases", "success with no help %", f"help % at {_TARGETS[-1]:.0%} success", "area %"]
    return Table("", header, rows).markdown()


def plot(setting: Setting, trial: Trial) -> Markup:
    """Success against help rate, and beside it against set size."""
    by_help, by_size, key = [], [], []
    for row, (name, colour) in enumerate(_COLOURS.items()):
        curve = Sweep(trial.swept[name]).curve()
        by_help.append(svg_line([*dict.fromkeys(zip(curve.help_rate, curve.success, strict=True))], colour))
        by_size.append(svg_line([*dict.fromkeys(zip(curve.size_share, curve.success, strict=True))], colour))
        key.append(svg_text(f"— {name}", *point_at(0.98, 0.3 - 0.065 * row), "end", fill=colour))
    for name, outcomes in trial.fixed.items():
        if name not in trial.swept:
            x, y = point_at(help_rate := fmean(o.asks for o in outcomes), fmean(o.success for o in outcomes))
            side, anchor = (8, "start") if help_rate < 0.5 else (-8, "end")
            by_help += [tag("circle", cx=x, cy=y, r=4), svg_text(name, x + side, y + 14, anchor)]
    left = svg_plot(str(setting), "help rate", "success", [*by_help, *key])
    right = svg_plot(f"{len(trial.problems)} cases", "set size, from one option to all", "success", [*by_size, *key])
    size = {"width": 840, "height": 320, "viewBox": "0 0 840 320"}
    return tag("svg", left, tag("g", right, transform="translate(420)"), xmlns="http://www.w3.org/2000/svg", **size)
