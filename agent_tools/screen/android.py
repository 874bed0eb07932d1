"""Android's view hierarchy, from uiautomator or Appium."""

import re

from agent_tools.screen.boxes import area
from agent_tools.screen.markup import Element, parse_xml
from agent_tools.screen.nodes import TOGGLES, Node, read_box, states_of
from agent_tools.screen.passwords import names_secret, without

_ADB_NOTICE = re.compile(r"UI hier\w+ dumped to: [^\n<>]*(?=\s*\Z|\s*<\?xml)")
_ROLES = {
    "EditText": "textbox",
    "AutoCompleteTextView": "textbox",
    "Switch": "switch",
    "SwitchCompat": "switch",
    "ToggleButton": "switch",
    "CheckBox": "checkbox",
    "RadioButton": "radio_button",
    "ImageButton": "image_button",
    "Button": "button",
    "SeekBar": "slider",
    "Spinner": "dropdown",
    "ImageView": "image_view",
    "Image": "image_view",
}
_CLASS = re.compile(f"(?:{'|'.join(_ROLES)})$")


def read_android(text: str) -> Node:
    return Node(children=[_node(child) for child in parse_xml(_ADB_NOTICE.sub("", text)).children])


def _role(element: Element) -> str:
    known = _CLASS.search((element.get("class") or element.tag).rpartition(".")[2])
    role = _ROLES[known[0]] if known else "text_view" if element.get("text").strip() else "group"
    if element.flag("password"):
        return "textbox"
    return "checkbox" if element.flag("checkable") and role not in TOGGLES else role


def _node(element: Element) -> Node:
    children = [_node(child) for child in element.children]
    if "bounds" not in element.attributes:
        return Node(children=children)
    box = read_box(re.findall(r"[^][,\s]+", element.get("bounds")), element.line)
    if not (area(box) and element.flag("displayed", True) and element.flag("visible-to-user", True)):
        return Node(children=children)
    role, resource_id = _role(element), element.get("resource-id")
    text, description, value = element.get("text"), element.get("content-desc"), ""
    name = "" if "obfuscated" in resource_id else resource_id.rpartition("/")[2]
    if role == "textbox":
        text, value = element.get("hint"), text if text != element.get("hint") else ""
        if element.flag("password") or names_secret(text, description, name):
            description, value, children = without(description, value) or "password", "", []
    elif role == "switch" and text.lower() in ("on", "off"):
        text = ""
    return Node(
        role,
        text or description,
        description if text else "",
        value,
        name,
        states_of(
            role,
            checked=element.flag("checked"),
            selected=element.flag("selected"),
            disabled=not element.flag("enabled", True),
        ),
        clickable=element.flag("clickable"),
        box=box,
        target=box,
        handle={"resource_id": resource_id},
        children=children,
    )
