"""What a run trains on, and how."""

from dataclasses import dataclass, replace
from pathlib import Path

from agent_tools.training.sources import Source, own_sources, public_sources, users_source


@dataclass(frozen=True)
class Recipe:
    """The options of `refgate train`."""

    cases: list[Path]
    data: Path | None
    start: str | None
    steps: int
    rate: float
    seed: int
    tokens: int
    dropout: float
    layers: int | None
    teachers: list[Path]

    def sources(self, calls: bool = True) -> dict[str, Source]:
        """With a user's cases, those are most of the mixture, and the rest keeps the model from forgetting."""
        yours = users_source(self.cases) if self.cases else None
        calls = calls and not yours
        sources = own_sources(calls) | (public_sources(self.data, calls) if self.data else {})
        if yours:
            sources["yours"] = replace(yours, share=1.5 * sum(source.share for source in sources.values()))
        return sources
