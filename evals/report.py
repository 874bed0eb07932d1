"""One self-contained HTML page: a result's tables, its plots and its failing cases."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

from agent_tools.context import Entity, Message, Request, ScreenText
from agent_tools.evals import plots
from agent_tools.evals.cases import CallInputs, ChoiceInputs
from agent_tools.evals.grading import ChoiceLabels, ReferenceLabels
from agent_tools.evals.markup import Markup, tag
from agent_tools.evals.results import Result, sets_of
from agent_tools.evals.run import Failure
from agent_tools.evals.scorers import Answer
from agent_tools.evals.tables import Table
from agent_tools.resolve.serialise import entity_text
from agent_tools.text import one_line

_MOST_FAILURES, _MOST_ENTITIES, _MOST_BOXES, _MOST_TURNS, _MOST_CHARACTERS = 50, 12, 300, 20, 1500
_STYLE = Markup("""
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; max-width: 1050px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: .6em 0 1.2em; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; padding: .3em 0; white-space: nowrap }
th, td { border-bottom: 1px solid #d8dde3; padding: .25em .9em .25em 0; text-align: left; vertical-align: top }
td, summary, p { overflow-wrap: break-word } td { max-width: 40em } .scroll { overflow-x: auto }
details { border: 1px solid #d8dde3; border-radius: 6px; padding: .4em .8em; margin: .4em 0 }
summary { cursor: pointer } svg { max-width: 100%; height: auto } pre { white-space: pre-wrap }
.screen { max-height: 560px; background: #f6f8fa } .screen rect { fill: none; stroke: #8c959f }
.screen rect { vector-effect: non-scaling-stroke } .screen .label { stroke: none }
.screen .meant { fill: #1a7f3733; stroke: #1a7f37 } .screen .picked { stroke: #b85400; stroke-width: 3 }
""")


def _table(table: Table) -> Markup:
    header = tag("tr", *(tag("th", cell) for cell in table.header))
    rows = (tag("tr", *(tag("td", one_line(cell, _MOST_CHARACTERS)) for cell in row)) for row in table.rows)
    return tag("div", tag("table", tag("caption", table.title), header, *rows), class_="scroll")


def _conversation(messages: Sequence[Message]) -> Table:
    rows = [[m.role, " ".join([m.text, *map(str, m.tool_calls)])] for m in messages[-_MOST_TURNS:]]
    cut = f", last {len(rows)} of {len(messages):,} turns" if len(messages) > len(rows) else ""
    return Table(f"Conversation{cut}", ["role", "text"], rows)


def _screen(items: Sequence[Entity | ScreenText], marks: dict[str, str]) -> list[Markup]:
    """The boxes, drawn to scale. `marks` gives the classes of entities by id."""
    classed = [(marks.get(i.id, "") if isinstance(i, Entity) else "label", i, i.box) for i in items if i.box]
    drawn = sorted(classed, key=lambda found: found[0] in ("", "label"))[:_MOST_BOXES]
    if not drawn:
        return []
    x, y = (min(0.0, *(box[n] for *_, box in drawn)) for n in (0, 1))
    scale = 480 / max(1e-9, max(box[2] for *_, box in drawn) - x)
    shapes = []
    for classes, item, box in reversed(drawn):
        left, top = (box[0] - x) * scale + 2, (box[1] - y) * scale + 2
        width, height = (box[2] - box[0]) * scale, (box[3] - box[1]) * scale
        about = tag("title", one_line(entity_text(item) if isinstance(item, Entity) else item.text, 200))
        shapes.append(tag("rect", about, x=left, y=top, width=width, height=height, class_=classes))
        size = min(13.0, max(6.0, 0.7 * height))
        text = one_line(item.text, max(4, int(width / size * 2)))
        shapes.append(tag("text", text, x=left + 2, y=top + min(height, 2 * size) / 2 + size / 3, font_size=size))
    bottom = (max(box[3] for *_, box in drawn) - y) * scale + 4
    picture = tag("svg", *shapes, viewBox=f"0 0 484 {bottom:.0f}", width=484, class_="screen", role="img")
    return [picture, *([tag("p", "Green was meant. An orange border was picked.")] if marks else [])]


def _entities(entities: Sequence[Entity], marks: dict[str, str], answer: Answer) -> Table:
    chances = answer.probabilities
    shown = sorted(entities, key=lambda e: (not marks.get(e.id), -chances.get(e.id, 0)))[:_MOST_ENTITIES]
    rows = [
        [e.id, entity_text(e), f"{chances[e.id]:.3f}" if e.id in chances else "", marks.get(e.id, "")] for e in shown
    ]
    return Table(f"Entities, {len(rows)} of {len(entities):,}", ["id", "entity", "probability", ""], rows)


def _factors(answer: Answer) -> Table:
    rows = [
        [str(o.call or o.text), *(f"{v:.3f}" for v in (o.probability, o.prior, o.scene, o.world)), "yes" * o.in_set]
        for o in answer.options[:_MOST_ENTITIES]
    ]
    return Table("Options", ["option", "probability", "prior", "scene", "world", "in the set"], rows)


def _named(ids: Sequence[str], ambiguous: bool) -> str:
    return (", ".join(ids) or "none") + " (ambiguous)" * ambiguous


def _failure(failure: Failure) -> Markup:
    inputs, labels, answer = failure.case.inputs, failure.labels, failure.answer
    marks: dict[str, str] = {}
    given, facts = str(answer.action or ""), {"rules": "; ".join(getattr(inputs, "rules", ()))}
    if isinstance(labels, ReferenceLabels):
        assert isinstance(inputs, Request)
        picked = answer.entities or []
        about, wanted, given = inputs.query, _named(labels.answer, labels.ambiguous), _named(picked, answer.ambiguous)
        marks = {
            i: ("meant " * (i in labels.answer) + "picked" * (i in picked)).strip() for i in labels.answer + picked
        }
    elif isinstance(labels, ChoiceLabels):
        assert isinstance(inputs, ChoiceInputs)
        about = inputs.request
        wanted = f"{labels.expected}: {'; '.join(labels.meant) or 'none of the options'}"
        facts["scene"] = inputs.scene.description or ", ".join(inputs.scene.objects) if inputs.scene else ""
    else:
        assert isinstance(inputs, CallInputs)
        about, wanted = str(inputs.call), "act" if labels.correct else "ask or refuse"
    confidence = None if answer.confidence is None else f"{answer.confidence:.3f}"
    said = {"answered": answer.error or given, "confidence": confidence, "question": answer.question}
    rows = {"case": about, "expected": wanted, **said, "reason": answer.reason, **facts}
    entities = getattr(inputs, "entities", [])
    tables = [
        Table("", ["id", str(failure.case.id)], [[name, value] for name, value in rows.items() if value]),
        _conversation(inputs.messages if isinstance(inputs, CallInputs) else inputs.history),
        _entities(entities, marks, answer),
        _factors(answer),
    ]
    summary = tag("summary", tag("b", one_line(labels.slice, 40)), " ", one_line(about, 140))
    screen = _screen([*entities, *getattr(inputs, "screen_text", [])], marks)
    return tag("details", summary, *(_table(table) for table in tables if table.rows), *screen)


class Report:
    """Collects the first failing cases of each set during a run, then gives the page."""

    def __init__(self) -> None:
        self._shown: defaultdict[str, list[Markup]] = defaultdict(list)
        self._failed: Counter[str] = Counter()

    def add(self, failure: Failure) -> None:
        self._failed[failure.name] += 1
        if self._failed[failure.name] <= _MOST_FAILURES:
            self._shown[failure.name].append(_failure(failure))

    def html(self, result: Result, tables: Sequence[Table]) -> str:
        body = [tag("h1", "refgate evaluation"), *map(_table, tables)]
        for name, part in sets_of(result).items():
            body.append(tag("h2", name))
            body += [plots.trade_off(part)] if part.get("curve") else []
            body += [plots.reliability(part)] if part.get("reliability") else []
            shown, failed = self._shown[name], self._failed[name]
            cut = f" The first {len(shown)} follow." if failed > len(shown) else ""
            body += [tag("p", f"{failed:,} of {part['cases']:,} cases failed.{cut}"), *shown]
        data = {name: part["data"] for name, part in sets_of(result).items()}
        run = {"settings": result["settings"], "versions": result["versions"], "data": data}
        body += [tag("h2", "This run"), tag("pre", json.dumps(run, indent=2))]
        head = [
            tag("meta", charset="utf-8"),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"),
            tag("title", "refgate evaluation"),
            tag("style", _STYLE),
        ]
        return "<!doctype html>\n" + tag("html", tag("head", *head), tag("body", *body), lang="en")
