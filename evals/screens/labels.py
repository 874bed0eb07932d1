"""Labels that name a thing by where it is and what it says, so that they outlive a reader's ids."""

from collections.abc import Sequence

from pydantic import ConfigDict

from agent_tools.context import Box, Entity, Record


class Target(Record):
    """An entity with its centre `within` a box or on the page's `element`, holding `text`; the `nth` such, if given."""

    model_config = ConfigDict(extra="forbid")

    within: Box | None = None
    element: str = ""
    text: str = ""
    nth: int | None = None

    def matches(self, entities: Sequence[Entity]) -> set[str]:
        ids = [entity.id for entity in entities if self.text in entity.text and self._holds(entity.box)]
        return set(ids[self.nth - 1 : self.nth] if self.nth else ids)

    def _holds(self, box: Box | None) -> bool:
        if not (self.within and box):
            return not self.within
        left, top, right, bottom = self.within
        return left <= (box[0] + box[2]) / 2 <= right and top <= (box[1] + box[3]) / 2 <= bottom


class Case(Record):
    """`screen` is a path under the folder of dumps, or one of `pages/`."""

    screen: str
    query: str
    answer: list[Target]


def is_right(chosen: set[str], acceptable: list[set[str]]) -> bool:
    """One entity for each target, and no other."""
    return len(chosen) == len(acceptable) and all(len(chosen & ids) == 1 for ids in acceptable)
