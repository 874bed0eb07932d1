"""The `resolve_reference` tool that every host offers its model."""

import json
from typing import Any

from agent_tools.context import Tool
from agent_tools.errors import InputError
from agent_tools.hosts.scene import RESOLVE_TOOL, Scene
from agent_tools.resolve.api import resolve_reference
from agent_tools.resolve.records import conversation_entities
from agent_tools.resolve.result import Resolver

DEFINITION = Tool(
    name=RESOLVE_TOOL,
    description=(
        'Find what the user means by a phrase such as "that one", "the bottom number" or "the second pharmacy", among '
        "things on screen, in the background and in earlier tool results. If the result has a question, ask the user."
    ),
    parameters={
        "type": "object",
        "properties": {"query": {"type": "string", "description": "The user's phrase, word for word."}},
        "required": ["query"],
        "additionalProperties": False,
    },
    read_only=True,
)


def resolve_in(scene: Scene, query: Any, resolver: Resolver | None = None) -> str:
    """The tool's result, as JSON: the entities that `query` means, or what was wrong with it."""
    given = {entity.id for entity in scene.entities}
    heard = [e.model_copy(update={"id": f"refgate:{e.id}"}) for e in conversation_entities(scene.messages)]
    history = [message for message in scene.messages if message.role in ("user", "assistant") and message.text]
    if history and history[-1].role == "user" and str(query).casefold() in history[-1].text.casefold():
        history.pop()
    try:
        found = resolve_reference(
            query,
            [*scene.entities, *heard],
            screen_text=scene.screen_text,
            history=history,
            resolver=resolver,
            image=scene.image,
        )
    except InputError as error:
        return json.dumps({"error": str(error)})
    entities = [
        # The id of a record from the conversation is made up here, and the model might take it for the record's own.
        ({"id": entity.id} if entity.id in given else {})
        | entity.model_dump(include={"type", "text", "properties"}, exclude_defaults=True)
        | {"probability": round(found.probabilities[entity.id], 3)}
        for entity in found.entities
    ]
    rest = found.model_dump(include={"any_of", "question", "reason"}, exclude_defaults=True)
    return json.dumps({"entities": entities, "ambiguous": found.ambiguous, **rest}, ensure_ascii=False)
