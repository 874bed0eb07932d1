"""What the calls made earlier in a conversation say about this one."""

import re
from dataclasses import dataclass

from agent_tools.context import PastCall
from agent_tools.gate.evidence import Evidence

# An empty field for errors, as in `{"error": null}`, reports a success.
_FAILED = re.compile(
    r"\s*\W{0,2}(?:error|failed|exception)"
    r"""(?!\w*['"]?\s*[:=]\s*(?:null|none|false|0|\[\]|\{\}|""|'')\s*(?:[,;}]|\.?$))""",
    re.IGNORECASE,
)
_PARALLEL_CALLS = 16


@dataclass(frozen=True, slots=True)
class _Attempt:
    """An earlier call to the same tool. It `failed` if every result for it is an error."""

    turn: int
    call: PastCall
    failed: bool


def _attempts(evidence: Evidence) -> list[_Attempt]:
    """The answered calls to the tool that is proposed, oldest first."""
    messages, found = evidence.situation.messages, []
    for turn, message in enumerate(messages):
        for past in message.tool_calls:
            if past.name == evidence.situation.call.name:
                following = messages[turn + 1 : turn + 1 + _PARALLEL_CALLS]
                if results := [m.text for m in following if m.role == "tool" and m.tool_call_id == past.id]:
                    found.append(_Attempt(turn, past, all(map(_FAILED.match, results))))
    return found


def past_signs(evidence: Evidence) -> dict[str, float]:
    situation, spoke, made = evidence.situation, evidence.latest.turn, _attempts(evidence)
    same = [attempt for attempt in made if attempt.call.key == situation.call.key]
    return {
        "failures": min(sum(m.role == "tool" and bool(_FAILED.match(m.text)) for m in situation.messages), 3) / 2,
        "done_before": any(not attempt.failed for attempt in same),
        "done_this_turn": any(not attempt.failed and attempt.turn > spoke for attempt in same),
        "tool_used_before": any(not attempt.failed for attempt in made),
        "tool_just_failed": bool(made and made[-1].failed),
        "retried_unasked": any(attempt.failed and attempt.turn > spoke for attempt in made),
    }
