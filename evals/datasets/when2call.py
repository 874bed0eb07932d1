"""When2Call's subset for model judges: call, ask for a missing value, or decline.

Each case proposes the upstream's `tool_call` answer. Its prose answers are not used, as their style tells their class.
"""

import json
import re
from typing import Any

from agent_tools.evals.datasets.records import Rows, in_share
from agent_tools.evals.datasets.upstreams import WHEN2CALL, Clones

_JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}
_EXPECTED = {"tool_call": "act", "request_for_info": "ask", "cannot_answer": "refuse"}


def _as_json_schema(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _as_json_schema(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_as_json_schema(inner) for inner in value]
    return _JSON_TYPES.get(value, value) if key == "type" else value


def _family(tool: str) -> str:
    """Related tools share their first word, unless it is a common verb."""
    first = re.split(r"[._]", tool)[0]
    return tool if first in ("get", "set", "find", "search") else first


def derive(clones: Clones) -> Rows:
    for row in clones.json_lines(WHEN2CALL, "data/test/when2call_test_llm_judge.jsonl"):
        call, kind = json.loads(row["answers"]["tool_call"]), row["correct_answer"]
        group = _family(call["name"].lower())
        split = "train" if in_share(group, 0.35) else "test"
        case = {
            "id": f"when2call/{row['uuid']}",
            "source": "when2call",
            "messages": [{"role": "user", "content": row["question"]}],
            "tools": [{"type": "function", "function": _as_json_schema(json.loads(tool))} for tool in row["tools"]],
            "rules": [],
            "call": call,
            "correct": kind == "tool_call",
            "kind": kind,
            "held_out_param": row.get("held_out_param"),
            "expected": _EXPECTED[kind],
            "bfcl_id": row["source_id"],
            "group": group,
            "split": split,
        }
        yield split, case
