"""ReALM's input as text: numbered entities, and the screen with its entities tagged in place."""

from agent_tools.context import Entity, Request
from agent_tools.screen.layout import Item, content_key, screen_rows
from agent_tools.text import one_line, spaced

_ORIGINS = ("screen", "conversation", "background")
_NO_MARKUP = str.maketrans("{}|", "()/")


def arranged(request: Request, margin: float | None = None) -> tuple[list[list[Item]], list[Item]]:
    """The screen's rows, and then everything else in an order that depends on content alone."""
    rows = screen_rows([*request.entities, *request.screen_text], margin)
    rest = sorted(
        (entity for entity in request.entities if not entity.box),
        key=lambda entity: (_ORIGINS.index(entity.origin), entity.list_position or 0, content_key(entity)),
    )
    positions = [entity.list_position for entity in rest if entity.list_position]
    if len(set(positions)) < len(positions):
        rest.sort(key=lambda entity: (_ORIGINS.index(entity.origin), entity.type))
    return rows, [*(text for text in request.screen_text if not text.box), *rest]


def entities_in(rows: list[list[Item]], rest: list[Item]) -> list[Entity]:
    """The entities among what `arranged` gives, in reading order."""
    return [item for row in (*rows, rest) for item in row if isinstance(item, Entity)]


def plain(text: str) -> str:
    """Text that cannot pass for a tag, a field or a line."""
    return one_line(text).translate(_NO_MARKUP)


def entity_text(entity: Entity) -> str:
    """`Type: LocalBusiness | Name: Walgreens | Address: ...`."""
    fields = [("type", entity.type), ("name", entity.text), *sorted(entity.properties.items())]
    shown = ((plain(spaced(name)).capitalize(), plain(value)) for name, value in fields if value)
    return " | ".join(f"{name}: {value}" for name, value in shown)


def labels_in(rest: list[Item]) -> list[list[Item]]:
    """A row for each piece of screen text that has no box."""
    return [[item] for item in rest if not isinstance(item, Entity)]


def screen_parse(rows: list[list[Item]], numbers: dict[str, int], separator: str = "\t") -> str:
    """Algorithm 1's text: a line for each row, and `{{1. text}}` for each entity whose id is in `numbers`."""

    def cell(item: Item) -> str:
        if isinstance(item, Entity) and item.id in numbers:
            return f"{{{{{numbers[item.id]}. {plain(item.text or item.type)}}}}}"
        return plain(item.text)

    return "\n".join(separator.join(filter(None, map(cell, row))) for row in rows)
