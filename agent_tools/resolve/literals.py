"""Reads a tool result that is written as JSON, or as Python prints it."""

import ast
import json
import warnings
from datetime import date, datetime, time
from typing import Any

_MOMENTS: dict[str, Any] = {"datetime.date": date, "datetime.datetime": datetime, "datetime.time": time}


class _AsLiterals(ast.NodeTransformer):
    """Rewrites the `repr` of dates, decimals, dataclasses and the like as plain values. Nothing is run."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = ast.unparse(node.func)
        if kind := _MOMENTS.get(name):
            return ast.Constant(kind(*map(ast.literal_eval, node.args)).isoformat())
        if len(node.args) == 1 and not node.keywords:
            return self.visit(node.args[0])  # type: ignore[no-any-return]
        if node.keywords and not node.args:
            return ast.Dict([ast.Constant(k.arg) for k in node.keywords], [self.visit(k.value) for k in node.keywords])
        return node


def parse_literal(text: str) -> Any:
    """The list or mapping that `text` spells, or None."""
    if text.lstrip()[:1] not in ("[", "{"):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            # Frameworks call str() on what a tool returns.
            return ast.literal_eval(_AsLiterals().visit(ast.parse(text.strip(), mode="eval")))
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
        return None
