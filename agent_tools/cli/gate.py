"""`refgate gate`."""

from agent_tools.cli.options import (
    AsJson,
    CalibrationFile,
    Cases,
    LlmName,
    ResolverFolder,
    Tiers,
    named_llm,
    named_tiers,
    print_json,
)
from agent_tools.context import Request
from agent_tools.evals.cases import read_cases
from agent_tools.gate.gate import Gate
from agent_tools.text import one_line


def gate(
    cases: Cases,
    as_json: AsJson = False,
    resolver: ResolverFolder = None,
    llm: LlmName = None,
    calibration: CalibrationFile = None,
    tier: Tiers = None,
) -> None:
    judge = Gate(resolver=resolver, llm=named_llm(llm), calibration=calibration, tiers=named_tiers(tier))
    for case in read_cases(cases, "call", "request"):
        assert not isinstance(case.inputs, Request)
        verdict = case.inputs.run(judge)
        if as_json:
            print_json({"id": case.id, **verdict.line()})
            continue
        about = one_line(str(verdict.proposed or verdict.choice or ""), 200)
        print(f"{one_line(str(case.id))}: {verdict.action} ({verdict.confidence:.0%}) {about}")
        if verdict.reason not in (verdict.question or ""):
            print(f"  {verdict.reason}")
        if verdict.question:
            print(f"  {verdict.question}")
