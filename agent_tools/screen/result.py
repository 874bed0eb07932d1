"""What reading a screen gives."""

from typing import Literal

from pydantic import Field

from agent_tools.context import Box, Entities, Entity, Record, ScreenTexts

Format = Literal["android", "xcuitest", "aria", "chrome", "tesseract", "hocr", "json", "text", "image"]


class Screen(Record):
    """The things on a screen that a user may mean, the labels between them, and the format they were read from.

    An entity's `box` gives its place among the others and may be an estimate. To act on it, use its `handle`.
    """

    entities: Entities
    screen_text: ScreenTexts = Field(default_factory=list)
    format: Format = Field("json", exclude=True)

    @staticmethod
    def click_box(entity: Entity) -> Box | None:
        """Where `entity` can be clicked, as left, top, right, bottom. None if the source did not measure it."""
        if "box" not in entity.handle:
            return None
        left, top, right, bottom = map(float, entity.handle["box"].split(","))
        return left, top, right, bottom
