"""ReALM's ablation of screen encodings: `python -m agent_tools.training.ablation OUT [STEPS]`."""

import sys
from pathlib import Path

from agent_tools.evals.tables import Table
from agent_tools.resolve.encodings import Encoding
from agent_tools.resolve.seq2seq import Seq2SeqResolver
from agent_tools.training.run import Recipe
from agent_tools.training.seq2seq import train_seq2seq
from agent_tools.training.sources import Source, listed_source
from agent_tools.training.validation import accuracy
from agent_tools.training.written import written

_SCORED = 200


class _OnScreens(Recipe):
    def sources(self, calls: bool = True) -> dict[str, Source]:
        return {"screens": listed_source(1, [case for case in written("scenes") if case.get("screen_text")], 12)}


def ablate(out: Path, steps: int) -> Table:
    """Train FLAN-T5-small on the written screens in each encoding, and score it on the screens kept out."""
    recipe = _OnScreens(cases=[], data=None, start=None, steps=steps, rate=5e-4, seed=0)
    kept_out = recipe.sources()["screens"].validation
    scored = kept_out[:: max(1, len(kept_out) // _SCORED)][:_SCORED]
    rows = []
    for screen in ("injected", "grab", "clusters"):
        if not (out / screen / "config.json").exists():
            train_seq2seq(recipe, Encoding(screen), out / screen)
        rows.append([screen, f"{accuracy(scored, Seq2SeqResolver(out / screen)):.1%}"])
    return Table("", ["encoding", f"right of {len(scored)}, after {steps} steps"], rows)


if __name__ == "__main__":
    print(ablate(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100).markdown())
