"""From a format's tree to a `Screen`."""

from agent_tools.context import MAX_ENTITIES, Entity, ScreenText
from agent_tools.screen.detection import with_values
from agent_tools.screen.limits import MAX_CHARACTERS, MAX_PHRASE_CHARACTERS, check_limit
from agent_tools.screen.nodes import FIELDS, Node
from agent_tools.screen.phrases import visible
from agent_tools.screen.placing import place
from agent_tools.screen.result import Format, Screen
from agent_tools.text import spaced


def assemble(root: Node, format: Format) -> Screen:
    """Entities are numbered from 1 in the order of the source."""
    place(root)
    phrases = visible(root)
    check_limit(sum(not node.is_label for node in phrases), MAX_ENTITIES, "entities")
    check_limit(sum(len(node.text) for node in phrases), MAX_CHARACTERS, "characters of text")
    check_limit(max((len(node.text) for node in phrases), default=0), MAX_PHRASE_CHARACTERS, "characters a phrase")
    entities: list[Entity] = []
    labels: list[ScreenText] = []
    for node in with_values(phrases):
        if node.is_label:
            labels.append(ScreenText(text=node.text, box=node.box))
        else:
            entities.append(_entity(node, str(len(entities) + 1)))
        check_limit(max(len(entities), len(labels)), MAX_ENTITIES, "entities")
    return Screen(entities=entities, screen_text=labels, format=format)


def _entity(node: Node, id_: str) -> Entity:
    # The resolver reads few words of each entity, so an id is given only where the text says too little.
    name = spaced(node.name) if not node.text or node.role in FIELDS else ""
    properties = {
        "description": node.description if node.description != node.text else "",
        "resource_id": name if name != spaced(node.text) else "",
        "value": node.value if node.text else "",
        "state": " ".join(node.states),
    }
    clicked = {"box": ",".join(f"{edge:.10g}" for edge in node.target)} if node.target else {}
    return Entity(
        id=id_,
        type=node.role,
        origin="screen",
        text=node.text or node.value,
        properties={key: value for key, value in properties.items() if value},
        box=node.box,
        handle=node.handle | clicked,
    )
