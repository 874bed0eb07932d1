"""HTML and SVG built so that text is escaped unless it came from `tag`."""

from html import escape


class Markup(str):
    """Text that is already markup."""


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """An element. In an attribute's name, `_` is `-`, and a last `_` is dropped."""
    shown = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(f"{value:.5g}" if isinstance(value, float) else str(value))}"'
        for key, value in attributes.items()
    )
    inside = "".join(child if isinstance(child, Markup) else escape(child) for child in children)
    return Markup(f"<{name}{shown}>" if name == "meta" else f"<{name}{shown}>{inside}</{name}>")
