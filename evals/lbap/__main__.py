"""Runs the experiments and fills docs/planning.md: `python -m agent_tools.evals.lbap DATA --cache FOLDER`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from agent_tools.errors import InputError
from agent_tools.evals.command import run_command
from agent_tools.evals.lbap.methods import Trial, encoder_alone, run_methods
from agent_tools.evals.lbap.model import FewShot
from agent_tools.evals.lbap.problems import Problem, read_problems
from agent_tools.evals.lbap.replies import gather, with_written_options
from agent_tools.evals.lbap.report import MAIN, Setting, encoder_block, plot, trial_blocks
from agent_tools.evals.lbap.tabletop import KINDS, tabletop_problems
from agent_tools.evals.manual import fill, provenance
from agent_tools.evals.progress import say
from agent_tools.evals.results import save_text, versions
from agent_tools.llm import LLM
from agent_tools.resolve.encoder import EncoderResolver
from agent_tools.resolve.result import Resolver

_MODELS = ("HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-1.7B-Instruct", "HuggingFaceTB/SmolLM3-3B")
_EXAMPLES = {"introplan": "lbap_kitchen", "tabletop": "lbap_tabletop"}
_TABLETOP_CASES = 300


def run_trial(llm: LLM, setting: Setting, problems: Sequence[Problem], resolver: Resolver) -> Trial:
    say(f"{setting}: {len(problems):,} cases")
    examples, choices = llm.prompts(_EXAMPLES[setting.task]), [problem.choice for problem in problems]
    if written := setting.options == "generated":
        choices = with_written_options(llm, examples, choices)
    return run_methods(problems, gather(llm, examples, choices), resolver, written)


def _encoder_table(introplan: Path, resolver: Resolver) -> str:
    tabletop = tabletop_problems(_TABLETOP_CASES)
    parts = {
        "introplan train: mostly trained on": read_problems(introplan / "train.jsonl.gz"),
        "introplan test: new wordings": read_problems(introplan / "test.jsonl.gz"),
        **{f"tabletop, {kind}: unseen generator": [p for p in tabletop if p.kind == kind] for kind in KINDS},
    }
    scored = {
        name: (problems, [encoder_alone(p.choice, p.right(p.choice.pooled()[0][:-1]), resolver) for p in problems])
        for name, problems in parts.items()
    }
    return encoder_block(scored)


def regenerate(
    data: Annotated[Path, typer.Argument(help="The folder that holds gate/introplan/.")],
    cache: Annotated[Path, typer.Option(help="The folder to keep the models' replies in.")],
    docs: Annotated[Path, typer.Option(help="The folder that holds planning.md.")] = Path("docs"),
    model: Annotated[list[str] | None, typer.Option(help="A causal model on the hub. The last is plotted.")] = None,
    dtype: Annotated[str, typer.Option(help="Use float32 on a CPU without bfloat16.")] = "bfloat16",
    main_sample: Annotated[int | None, typer.Option(min=2, help="Fewer cases for introplan, generated.")] = None,
    sample: Annotated[int, typer.Option(min=2, help="Cases for each other setting.")] = 48,
) -> None:
    """Fill the marked blocks of planning.md, and draw lbap.svg beside it."""
    introplan, page, resolver = data / "gate" / "introplan", docs / "planning.md", EncoderResolver()
    for needed in (introplan / "train.jsonl.gz", test := introplan / "test.jsonl.gz", page):
        if not needed.exists():
            raise InputError(f"{needed}: not found")
    plan = {
        MAIN: read_problems(test, main_sample),
        ("introplan", "listed"): read_problems(test, sample),
        ("tabletop", "generated"): tabletop_problems(sample),
        ("tabletop", "listed"): tabletop_problems(sample),
    }
    trials = {}
    for name in model or _MODELS:
        llm, short = FewShot(name, dtype=dtype, cache=cache), re.sub("-instruct$", "", Path(name).name, flags=re.I)
        for (task, options), problems in plan.items():
            setting = Setting(task, options, short)
            trials[setting] = run_trial(llm, setting, problems, resolver)
    trials = dict(sorted(trials.items(), key=lambda item: (item[0].task, item[0].options)))
    plotted = Setting(*MAIN, short)
    save_text(docs / "lbap.svg", plot(plotted, trials[plotted]) + "\n")
    made_with = {"versions": versions("torch", "transformers"), "settings": {"weights": resolver.model.fingerprint}}
    blocks = trial_blocks(trials) | {
        "lbap-encoder": _encoder_table(introplan, resolver),
        "lbap-versions": provenance(made_with),
    }
    save_text(page, fill(page.read_text("utf-8"), blocks))


if __name__ == "__main__":
    run_command(regenerate)
