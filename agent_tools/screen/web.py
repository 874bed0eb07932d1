"""What ARIA roles mean, for both of the browser's formats."""

from collections.abc import Mapping

from agent_tools.context import Box
from agent_tools.screen.nodes import CONTROLS, FIELDS, TEXTS, Node, states_of
from agent_tools.screen.passwords import names_secret, without

_INLINE = "emphasis strong code mark time insertion deletion superscript subscript"
ROLES = {
    name: role
    for role, names in {
        "text": "text statictext",
        "heading": "heading",
        "button": "button disclosuretriangle",
        "link": "link",
        "tab": "tab",
        "menu_item": "menuitem treeitem",
        "option": "option",
        "checkbox": "checkbox menuitemcheckbox",
        "radio_button": "radio menuitemradio",
        "switch": "switch",
        "textbox": "textbox searchbox spinbutton date datetime inputtime",
        "dropdown": "combobox popupbutton",
        "slider": "slider",
        "image": "img image",
        "table": "table grid treegrid layouttable",
        "row": "row layouttablerow",
        "line": f"paragraph listitem caption labeltext tablist toolbar menubar {_INLINE}",
        "group": "alert alertdialog application article banner blockquote cell columnheader complementary contentinfo "
        "definition dialog document feed figure form generic gridcell group iframe layouttablecell list listbox log "
        "main marquee math menu meter navigation none note presentation progressbar radiogroup region rowgroup "
        "rowheader scrollbar search separator status tabpanel term timer tooltip tree",
    }.items()
    for name in names.split()
}
_INLINE_ROLES = frozenset(_INLINE.split())
_NAMED_BY_CONTENT = frozenset({"cell", "gridcell", "columnheader", "rowheader", "generic", "tooltip", "listitem"})


def web_node(
    aria_role: str,
    name: str,
    states: Mapping[str, object],
    children: list[Node],
    *,
    value: str = "",
    box: Box | None = None,
    handle: Mapping[str, str],
    clickable: bool = False,
) -> Node:
    """The node for one element. `states` holds ARIA's `checked`, `pressed`, `selected` and `disabled`."""
    role = ROLES.get(aria_role, "group")
    is_set = {state for state, setting in states.items() if setting in (True, "true")}
    children = _sentences(children)
    if role in FIELDS:
        options = [option for child in children for option in (child, *child.children) if option.role == "option"]
        value = value or ", ".join(option.text for option in options if "selected" in option.states)
        value = "" if names_secret(name) or not value.strip("•●*") else value
        children = options if "expanded" in is_set else []
    elif role == "heading" and not any(child.role in CONTROLS for child in children):
        name, children = name or " ".join(filter(None, map(_spelled, children))), []
    elif role not in CONTROLS and role not in ("text", "image"):
        if name and not children and aria_role in _NAMED_BY_CONTENT:
            children = [Node("text", name)]
        if len(children) == 1 and children[0].role == "text" and not children[0].box:
            role, name, children = "button" if clickable else "text", children[0].text, []
        else:
            role, name = "group" if role == "heading" else role, name if clickable else ""
    found = states_of(
        role,
        checked="checked" in is_set,
        selected=not is_set.isdisjoint({"selected", "pressed"}),
        disabled="disabled" in is_set,
    )
    return Node(
        role,
        name,
        value=value,
        states=["mixed", *found[1:]] if states.get("checked") == "mixed" else found,
        clickable=clickable or role in CONTROLS,
        box=box,
        target=box,
        handle={**handle, "role": aria_role},
        children=children,
    )


def name_without(name: str, values: list[str]) -> str:
    """A name computed from an element's content, less what was typed into the fields there."""
    for value in values:
        name = without(name, value)
    return name


def _spelled(node: Node) -> str:
    return node.text or " ".join(filter(None, [_spelled(child) for child in node.children]))


def _sentences(children: list[Node]) -> list[Node]:
    """Join the runs of text that a bold or italic word has split."""
    inline = [child.role == "text" and child.handle.get("role") in _INLINE_ROLES for child in children]
    if not any(inline):
        return children
    plain = [child.role in TEXTS and child.handle.get("role") in (None, "statictext") for child in children] + [False]
    runs: list[list[Node]] = []
    for n, child in enumerate(children):
        adjacent = n > 0 and ((inline[n] and plain[n - 1]) or (plain[n] and inline[n - 1]))
        goes_on = child.text[:1].islower() or child.text[:1] in ".,;:!?)" or (inline[n] and plain[n + 1])
        if adjacent and goes_on:
            runs[-1].append(child)
        else:
            runs.append([child])
    return [run[0] if len(run) == 1 else _joined(run) for run in runs]


def _joined(run: list[Node]) -> Node:
    text = "".join(node.text if node.text[:1] in ".,;:!?)" else f" {node.text}" for node in run)
    return Node("text", text)
