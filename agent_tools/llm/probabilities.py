"""From a model's reply to probabilities: by its logprobs, or by what it states."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from agent_tools.llm.failures import LLMError, NoLogprobsError
from agent_tools.llm.questions import TRUE_FALSE, Answer, Kind, Question

# One position of a reply, in OpenAI's shape: {token, logprob, top_logprobs: [{token, logprob}]}.
Token = Mapping[str, Any]

_MARKUP = " \t\r\n*_`\"'()[].:▁Ġ"
_SYNONYMS = {"yes": "true", "no": "false"}
_PLACEHOLDER = -9999.0
# Below this, the model was mostly about to say something other than a label.
_LEAST_LABEL_MASS = 0.5
NONSENSE = "the reply is not an answer to the question"


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _chance(token: Token) -> float | None:
    logprob = token.get("logprob", _PLACEHOLDER)
    return math.exp(min(0.0, logprob)) if _is_number(logprob) and _PLACEHOLDER < logprob < 0.01 else None


def bare(token: str) -> str:
    """A token without the spaces and markup around it."""
    return token.strip(_MARKUP)


def _openings(tokens: Sequence[Token]) -> list[tuple[str, float]]:
    """The candidates for the reply's first word."""
    first = next((token for token in tokens if bare(token.get("token") or "")), tokens[0])
    listed = ((bare(entry.get("token") or ""), _chance(entry)) for entry in first.get("top_logprobs") or ())
    return [(word, chance) for word, chance in listed if chance is not None]


def from_logprobs(question: Question, text: str, tokens: Sequence[Token] | None) -> Answer:
    """Sum the spellings of each label. What the list leaves out counts as doubt, never as support."""
    if not tokens or not (openings := _openings(tokens)):
        raise NoLogprobsError()
    words: dict[str, float] = {}
    for word, chance in openings:
        word = _SYNONYMS.get(word.lower(), word.lower()) if question.labels == TRUE_FALSE else word.lower()
        words[word] = words.get(word, 0.0) + chance
    if not question.labels:
        confidence = math.prod(_chance(token) or 0.0 for token in tokens)
        words.pop(next((bare(t["token"]).lower() for t in tokens if bare(t.get("token") or "")), ""), None)
        return Answer(text=text, confidence=confidence, probabilities=words, kind="logprobs")
    found = {label: words.get(label.lower(), 0.0) for label in question.labels}
    if sum(found.values()) < _LEAST_LABEL_MASS:
        raise LLMError(f"{NONSENSE}: its logprobs hold no likely label")
    missing = [label for label, chance in found.items() if not chance]
    unlisted = max(0.0, 1 - sum(words.values()))
    found |= {label: min(unlisted / len(missing), *(chance for _, chance in openings)) for label in missing}
    spare = max(0.0, 1 - sum(found.values())) / len(found)
    total = max(1.0, sum(found.values()))
    return Answer(probabilities={label: (p + spare) / total for label, p in found.items()}, kind="logprobs")


def distribution(question: Question, given: Mapping[Any, Any], kind: Kind) -> Answer:
    """Check that `given` is a probability for each label."""
    chances = [given.get(label) for label in question.labels]
    numbers = [p for p in chances if p is not None and _is_number(p) and 0 <= p <= 1]
    if len(numbers) < len(chances) or not 0.8 <= (total := sum(numbers)) <= 1.2:
        raise LLMError(f"{NONSENSE}: it does not give each label a probability")
    return Answer(probabilities={k: p / total for k, p in zip(question.labels, numbers, strict=True)}, kind=kind)


def from_predicate(question: Question, chance: Any) -> Answer:
    """A decision model's probability that a statement is true."""
    chances = (chance, 1 - chance if _is_number(chance) else None)
    return distribution(question, dict(zip(TRUE_FALSE, chances, strict=True)), "decision")


def stated_schema(question: Question) -> dict[str, Any]:
    """The structured output in which a model states its probabilities."""
    types = dict.fromkeys(question.labels, "number") or {"answer": "string", "confidence": "number"}
    return {
        "title": "answer",
        "description": "The answer, with probabilities from 0 to 1.",
        "type": "object",
        "properties": {name: {"type": kind} for name, kind in types.items()},
        "required": list(types),
        "additionalProperties": False,
    }


def from_statement(question: Question, text: str) -> Answer:
    """Read a reply to `stated_schema`."""
    try:
        stated = json.loads(text.rpartition("</think>")[2].strip().removeprefix("```json").strip("`"))
    except (ValueError, RecursionError):
        stated = None
    if not isinstance(stated, dict):
        raise LLMError(f"{NONSENSE}: it is not a JSON object")
    if question.labels:
        return distribution(question, stated, "stated")
    written, confidence = stated.get("answer"), stated.get("confidence", -1)
    if not isinstance(written, str) or not _is_number(confidence) or not 0 <= confidence <= 1:
        raise LLMError(f"{NONSENSE}: it lacks the answer or its confidence")
    return Answer(text=written, confidence=confidence, kind="stated")
