"""Chrome's accessibility tree, as `Accessibility.getFullAXTree` returns it."""

from typing import Any

from agent_tools.screen.limits import DumpError, check_depth
from agent_tools.screen.nodes import Node
from agent_tools.screen.web import web_node

_UNSEEN = frozenset({"inlinetextbox", "listmarker"})


def read_chrome(records: list[Any]) -> Node:
    try:
        unread = {str(record["nodeId"]): record for record in records}
        held = {str(child) for record in records for child in record.get("childIds") or ()}
        roots = [id_ for id_ in unread if id_ not in held]
        if records and not roots:
            raise DumpError("the accessibility tree has no root")
        return Node(children=_nodes(roots, unread, 1))
    except (AttributeError, KeyError, TypeError):
        raise DumpError("a node is not in the shape that Accessibility.getFullAXTree gives") from None


def _value(holder: dict[str, Any], key: str) -> Any:
    value = (holder.get(key) or {}).get("value")
    return "" if value is None else value


def _nodes(ids: list[Any], unread: dict[str, Any], depth: int) -> list[Node]:
    """Takes each record out of `unread`, so that none is read twice."""
    check_depth(depth)
    nodes = []
    for id_ in ids:
        record = unread.pop(str(id_), None)
        if record is None or (role := _value(record, "role").lower()) in _UNSEEN:
            continue
        children = _nodes(record.get("childIds") or [], unread, depth + 1)
        states = {fact["name"]: _value(fact, "value") for fact in record.get("properties") or ()}
        name, value = str(_value(record, "name")), str(_value(record, "value"))
        if record.get("ignored") or states.get("hidden") is True:
            nodes += [Node(children=children)] if len(children) > 1 else children
        elif role != "statictext" or name.strip():
            handle = {"backend_node_id": str(record.get("backendDOMNodeId") or ""), "url": str(states.get("url", ""))}
            nodes.append(web_node(role, name, states, children, value=value, handle=handle))
    return nodes
