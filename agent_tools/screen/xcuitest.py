"""An iOS page source, from XCUITest through Appium or WebDriverAgent."""

from agent_tools.screen.boxes import area
from agent_tools.screen.markup import Element, parse_xml
from agent_tools.screen.nodes import FIELDS, TOGGLES, Node, read_box, states_of
from agent_tools.screen.passwords import names_secret

_ROLES = {
    "StaticText": "text",
    "Button": "button",
    "Key": "button",
    "Icon": "button",
    "Link": "link",
    "Image": "image",
    "Switch": "switch",
    "Toggle": "switch",
    "CheckBox": "checkbox",
    "RadioButton": "radio_button",
    "Tab": "tab",
    "MenuItem": "menu_item",
    "TextField": "textbox",
    "SecureTextField": "textbox",
    "SearchField": "textbox",
    "TextView": "textbox",
    "Slider": "slider",
    "PickerWheel": "dropdown",
}


def read_xcuitest(text: str) -> Node:
    return _node(parse_xml(text))


def _node(element: Element) -> Node:
    children = [_node(child) for child in element.children]
    kind = (element.get("type") or element.tag).removeprefix("XCUIElementType")
    if kind in ("AppiumAUT", "Application", "Window") or not element.flag("visible", True):
        return Node(children=children)
    box = read_box(map(element.get, ("x", "y", "width", "height")), element.line, sized=True)
    if not area(box):
        return Node(children=children)
    role = _ROLES.get(kind, "group")
    name, label, value, hint = map(element.get, ("name", "label", "value", "placeholderValue"))
    description = ""
    if kind == "SecureTextField":
        # Some apps copy what was typed into the label, and the name defaults to the label.
        name, label, value, description = "" if name in (label, value) else name, "", "", "password"
        children = [child for child in children if child.role != "text"]
    elif role == "textbox" and (value == hint or names_secret(name, label, hint)):
        name, label, value = "" if name == value else name, "" if label == value else label, ""
    elif role == "text":
        label = value or label or name
    return Node(
        role,
        label or hint or description,
        description if hint else "",
        value if role in FIELDS else "",
        name if role != "group" else "",
        states_of(
            role,
            checked=role in TOGGLES and element.flag("value"),
            selected=element.flag("selected") or (role == "button" and value == "1"),
            disabled=not element.flag("enabled", True),
        ),
        clickable=kind == "Cell",
        box=box,
        target=box,
        handle={"name": name},
        children=children,
    )
