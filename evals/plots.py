"""The two plots, as SVG."""

import math

from agent_tools.evals.markup import Markup, tag
from agent_tools.evals.results import Result
from agent_tools.evals.tables import policies

_LEFT, _TOP, _WIDTH, _HEIGHT = 58, 34, 340, 240
BLUE, ORANGE, GREY = "#0b62a4", "#b85400", "#59636e"


def point_at(x: float, y: float) -> tuple[float, float]:
    return round(_LEFT + x * _WIDTH, 1), round(_TOP + (1 - y) * _HEIGHT, 1)


def svg_line(points: list[tuple[float, float]], colour: str, **style: object) -> Markup:
    path = " ".join("{:g},{:g}".format(*point_at(*point)) for point in points)
    return tag("polyline", points=path, fill="none", stroke=colour, **style)


def svg_text(text: str, x: float, y: float, anchor: str = "middle", **style: object) -> Markup:
    return tag("text", text, x=x, y=y, text_anchor=anchor, **style)


def svg_plot(title: str, across: str, up: str, marks: list[Markup]) -> Markup:
    """Both axes run from 0 to 100%."""
    frame = [tag("title", title), tag("rect", width="100%", height="100%", fill="#fff", rx=6)]
    for step in (n / 4 for n in range(5)):
        x, y = point_at(step, step)
        frame += [svg_line([(step, 0), (step, 1)], "#e4e7eb"), svg_line([(0, step), (1, step)], "#e4e7eb")]
        frame += [svg_text(f"{step:.0%}", x, _TOP + _HEIGHT + 17), svg_text(f"{step:.0%}", _LEFT - 8, y + 4, "end")]
    x, y = point_at(0.5, 0.5)
    frame += [svg_text(title, x, 19, font_weight="bold"), svg_text(across, x, _TOP + _HEIGHT + 36)]
    frame.append(svg_text(up, -y, 14, transform="rotate(-90)"))
    size = {"width": 420, "height": 320, "viewBox": "0 0 420 320", "font_family": "sans-serif", "font_size": 12}
    return tag("svg", *frame, *marks, xmlns="http://www.w3.org/2000/svg", role="img", fill="#1f2328", **size)


def trade_off(result: Result) -> Markup:
    """Wrong calls run against right calls interrupted, at every threshold and for each policy."""
    curve = [(1.0, 0.0), *((point["right_interrupted"], point["wrong_run"]) for point in result["curve"])]
    marks = [svg_line([(0, 1), (1, 0)], GREY, stroke_dasharray="3 4"), svg_line(curve, BLUE, stroke_width=2)]
    key = [("any threshold", "— ", BLUE)]
    for name, (interrupted, run) in policies(result).items():
        if interrupted is None or run is None:
            continue
        x, y = point_at(interrupted, run)
        colour, fill = {"verdicts": (ORANGE, ORANGE), "threshold 0.5": (BLUE, "none")}.get(name, (GREY, GREY))
        marks.append(tag("circle", cx=x, cy=y, r=5, fill=fill, stroke=colour, stroke_width=2))
        if colour == GREY:
            marks.append(svg_text(name, x + (12 if run else 0), y + (12 if run else -12), "start" if run else "end"))
        else:
            key.append((f"{name}: {run:.0%} run, {interrupted:.0%} held", "○ " if fill == "none" else "● ", colour))
    for row, (name, sign, colour) in enumerate(key):
        marks.append(svg_text(sign + name, _LEFT + _WIDTH - 6, _TOP + 18 + 17 * row, "end", fill=colour))
    return svg_plot("Help against errors", "right calls interrupted", "wrong calls run", marks)


def reliability(result: Result) -> Markup:
    """Share right against stated confidence. A dot's area grows with its cases."""
    bins = result["reliability"]
    marks = [svg_line([(0, 0), (1, 1)], GREY, stroke_dasharray="3 4")]
    marks.append(svg_line([(b["confidence"], b["right"]) for b in bins], BLUE))
    for b in bins:
        x, y = point_at(b["confidence"], b["right"])
        radius = 2 + 9 * math.sqrt(b["cases"] / result["cases"])
        marks.append(tag("circle", tag("title", f"{b['cases']:,} cases"), cx=x, cy=y, r=radius, fill=BLUE))
    return svg_plot(f"Reliability (error {result['calibration_error']:.3f})", "confidence", "share right", marks)
