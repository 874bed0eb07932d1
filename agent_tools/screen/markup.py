"""XML as a tree with line numbers. Entities are never expanded, and nothing is fetched."""

from dataclasses import dataclass, field
from html.entities import html5
from xml.parsers import expat

from agent_tools.screen.limits import MAX_NODES, DumpError, check_depth, check_limit


@dataclass(slots=True)
class Element:
    """`content` holds the text and the child elements, in order."""

    tag: str
    attributes: dict[str, str]
    line: int
    content: list["Element | str"] = field(default_factory=list)

    @property
    def children(self) -> list["Element"]:
        return [part for part in self.content if isinstance(part, Element)]

    @property
    def text(self) -> str:
        return "".join([part if isinstance(part, str) else part.text for part in self.content])

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def flag(self, name: str, default: bool = False) -> bool:
        return self.attributes[name].strip().lower() in ("true", "1") if name in self.attributes else default


def parse_xml(text: str) -> Element:
    """The root element."""
    check_limit(text.count("<") - text.count("</"), MAX_NODES, "nodes")
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))
    parser = expat.ParserCreate()
    stack = [Element("", {}, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, parser.CurrentLineNumber + skipped)
        check_depth(len(stack), element.line)
        stack[-1].content.append(element)
        stack.append(element)

    def refuse(*_: object) -> None:
        raise DumpError("XML that declares entities or attributes is not read", parser.CurrentLineNumber + skipped)

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda data: stack[-1].content.append(data)
    parser.SkippedEntityHandler = lambda name, _: stack[-1].content.append(html5.get(f"{name};", ""))
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        cause = f"the XML is cut short or malformed ({expat.ErrorString(error.code)})"
        raise DumpError(cause, error.lineno + skipped) from None
    return stack[0].children[0]
