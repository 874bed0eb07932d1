"""What is evaluated: refgate, a baseline or the user's function, each giving answers of one shape."""

import hashlib
import importlib
import inspect
import re
import runpy
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from agent_tools.context import Record, Request
from agent_tools.errors import InputError, MissingExtraError, cause_of, validated
from agent_tools.evals.cases import Inputs, check_ids
from agent_tools.gate.gate import Gate
from agent_tools.gate.rules import NO_LLM
from agent_tools.gate.tiers import Tier
from agent_tools.gate.verdict import Action, Option, Verdict
from agent_tools.llm import LLMLike, Usage
from agent_tools.resolve.api import load_resolver
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.result import Resolution

# The words by which a verdict's reason says that scoring failed. To hold a call for want of an LLM is no failure.
_UNSCORED = re.compile(
    f"could not be scored|The language model could not|^No options were written|could not be checked: (?!{NO_LLM})"
)


class Answer(Record):
    """A scorer's output: the fields of a `refgate resolve` or `refgate gate` line. `error` is why there is none."""

    entities: list[str] | None = None
    probabilities: dict[str, float] = Field(default_factory=dict)
    ambiguous: bool = False
    action: Action | None = None
    choice: str | None = None
    options: list[Option] = Field(default_factory=list)
    confidence: float | None = Field(default=None, ge=0, le=1 + 1e-9)
    question: str | None = None
    reason: str | None = None
    usage: Usage | None = None
    error: str | None = None


def failure_of(verdict: Verdict) -> str | None:
    """The verdict's reason, if that is a failure to score."""
    return verdict.reason if _UNSCORED.search(verdict.reason) else None


def as_answer(output: Any, inputs: Inputs) -> Answer:
    """Raises `InputError` if `output` is no answer to `inputs`."""
    is_reference = isinstance(inputs, Request)
    needed, bare = ("entities", "a list of ids") if is_reference else ("action", '"act", "ask" or "refuse"')
    if isinstance(output, Resolution):
        output = output.line() | {"error": output.reason}
    elif isinstance(output, Verdict):
        output = output.line() | {"choice": output.choice, "error": failure_of(output)}
    elif isinstance(output, list | tuple | set if is_reference else str):
        output = {needed: output}
    if not isinstance(output, Mapping) or output.get(needed) is None:
        raise InputError(f"the scorer's answer: expected {bare}, or a dict with {needed!r}")
    answer = validated(Answer, output, "the scorer's answer")
    if isinstance(inputs, Request):
        check_ids(answer.entities or (), inputs, "the scorer's answer")
    return answer


@dataclass(frozen=True, slots=True)
class Scorer:
    """`function` gets a case's inputs, never its labels. `settings` identify it in a result."""

    function: Callable[[Any], Any]
    settings: dict[str, Any] = field(default_factory=dict)
    references_only: bool = False

    def answer(self, inputs: Inputs) -> Answer:
        """A failure is an answer too, with its cause as `error`."""
        try:
            return as_answer(self.function(inputs), inputs)
        except MissingExtraError:
            raise
        except Exception as error:
            return Answer(error=cause_of(error))


def refgate_scorer(
    resolver: str | Path | None = None,
    llm: LLMLike | None = None,
    calibration: Path | None = None,
    tiers: Mapping[str, Tier] | None = None,
) -> Scorer:
    """What `refgate resolve` runs for reference cases, and what `refgate gate` runs for the rest."""
    gate = Gate(resolver=resolver, llm=llm, calibration=calibration, tiers=tiers)
    chosen = load_resolver(resolver, gate.llm)
    local = gate.resolver if isinstance(gate.resolver, EncoderResolver) else EncoderResolver()
    settings = {
        "scorer": "refgate",
        "scorer_id": gate.scorer,
        "resolver": Path(resolver).name if resolver else None,
        "llm": Path(gate.llm.model).name if gate.llm else None,
        "weights": local.model.fingerprint,
        "calibration": gate.calibration.model_dump(mode="json", exclude_none=True) if gate.calibration else None,
        "tiers": dict(gate.tiers),
    }
    return Scorer(lambda inputs: chosen.resolve(inputs) if isinstance(inputs, Request) else inputs.run(gate), settings)


def imported_scorer(name: str) -> Scorer:
    """The function that `file.py:function` or `module:function` names."""
    source, _, attribute = name.rpartition(":")
    if not source:
        raise InputError(f"--scorer {name}: expected reranker, features, FILE.py:FUNCTION or MODULE:FUNCTION")
    is_file = source.endswith(".py")
    sys.path.append(str(Path(source).parent.absolute() if is_file else Path.cwd()))
    try:
        found = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except Exception as error:
        raise InputError(f"--scorer {name}: could not load {source} ({cause_of(error)})") from None
    if not callable(function := found.get(attribute)):
        raise InputError(f"--scorer {name}: {source} has no function {attribute!r}")
    if inspect.iscoroutinefunction(function):
        raise InputError(f"--scorer {name}: is async; wrap it in a plain function that calls asyncio.run")
    # The hash keeps a run that was cut short from going on with an edited scorer.
    code = Path(found["__file__"]).read_bytes() if found.get("__file__") else b""
    return Scorer(
        function, {"scorer": f"{Path(source).name}:{attribute}", "code": hashlib.sha256(code).hexdigest()[:16]}
    )
