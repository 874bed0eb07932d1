"""What a resolver is, and what it returns."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol, Self, runtime_checkable

from pydantic import Field

from agent_tools.context import Entity, Record, Request
from agent_tools.llm.questions import Usage
from agent_tools.resolve.decoding import Decoded, Mode
from agent_tools.resolve.questions import labels, which
from agent_tools.resolve.serialise import arranged, entities_in


class Resolution(Record):
    """The entities that a request means, in reading order; none if it means none of them.

    `probabilities` gives each entity's chance of being meant, and `confidence` the chance that this exact answer is
    right. When `ambiguous`, one of `entities` is meant and `question` asks which. When `any_of`, the request allows
    whichever of them. `reason` names the cause if the request could not be scored. `usage` is set if a language model
    was asked.
    """

    entities: list[Entity]
    probabilities: dict[str, float]
    confidence: float = 0.0
    ambiguous: bool = False
    any_of: bool = False
    question: str | None = None
    reason: str | None = None
    usage: Usage | None = Field(default=None, exclude_if=lambda usage: usage is None)

    @classmethod
    def of(
        cls,
        request: Request,
        ids: Collection[str],
        probabilities: Mapping[str, float],
        *,
        ambiguous: bool = False,
        **fields: Any,
    ) -> Self:
        """The result that names `ids`, with its question if one is needed."""
        entities = [entity for entity in request.entities if entity.id in ids]
        if len(entities) > 1:
            entities = [entity for entity in entities_in(*arranged(request)) if entity.id in ids]
        ambiguous = ambiguous and len(entities) > 1
        return cls(
            entities=entities,
            probabilities={entity.id: probabilities.get(entity.id, 0.0) for entity in request.entities},
            ambiguous=ambiguous,
            question=which(entities, labels(entities, request.screen_text)) if ambiguous else None,
            **fields,
        )

    @classmethod
    def decoded(cls, request: Request, ids: Sequence[str], found: Decoded, **fields: Any) -> Self:
        """The result for a model's answer, whose candidates have these `ids`."""
        return cls.of(
            request,
            {ids[n] for n in found.chosen},
            dict(zip(ids, found.probabilities.round(6).tolist(), strict=True)),
            confidence=round(found.confidence, 6),
            ambiguous=found.mode is Mode.AMBIGUOUS,
            any_of=found.mode is Mode.ANY,
            **fields,
        )

    def line(self) -> dict[str, Any]:
        """The result as plain JSON, with entities by id."""
        return {"entities": [entity.id for entity in self.entities]} | self.model_dump(
            mode="json", exclude={"entities"}
        )


@runtime_checkable
class Resolver(Protocol):
    """Anything that picks entities for a request. It must be safe to call from several threads."""

    def resolve(self, request: Request) -> Resolution: ...
