"""`refgate screen`, and the view of a screen that `refgate resolve --screen` shares."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated

import typer

from agent_tools.cli.options import AsJson, print_json
from agent_tools.context import Entity
from agent_tools.resolve.serialise import screen_parse
from agent_tools.screen import Format, Screen, read_screen
from agent_tools.screen.layout import Item, screen_rows

DumpFormat = Annotated[Format | None, typer.Option("--format", help="The dump's format. Default: recognise it.")]
Picture = Annotated[Path | None, typer.Option("--picture", help="Also draw the boxes into this image file.")]


def as_rows(screen: Screen, meant: Mapping[str, float]) -> str:
    """The screen with its entities tagged. A row ends with the probability of each entity on it that is `meant`."""
    numbers = {entity.id: number for number, entity in enumerate(screen.entities, 1)}
    items: list[Item] = [*screen.entities, *screen.screen_text]
    lines = []
    for row in [*screen_rows(items), *([item] for item in items if not item.box)]:
        ids = [item.id for item in row if isinstance(item, Entity) and item.id in meant]
        marks = "".join(f"\t<== {numbers[id_]} ({meant[id_]:.0%})" for id_ in ids)
        lines.append(screen_parse([row], numbers) + marks)
    return "\n".join(lines) or "(nothing on screen)"


def save_picture(screen: Screen, dump: Path, picture: Path, marked: Collection[str] = ()) -> None:
    """Draws over the dump if that is a screenshot."""
    from agent_tools.screen.drawing import draw_screen

    draw_screen(screen, picture, marked, dump.read_bytes() if screen.format == "image" and dump.is_file() else None)


def screen(
    dump: Annotated[Path, typer.Argument(help="A dump, a screenshot or a .txt file, or - for standard input.")],
    as_json: AsJson = False,
    format: DumpFormat = None,
    picture: Picture = None,
) -> None:
    found = read_screen(dump, format=format)
    if picture:
        save_picture(found, dump, picture)
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        print(as_rows(found, {}))
