"""Live pages in Chromium."""

import json
import shutil

import pytest

from agent_tools import resolve_reference
from agent_tools.screen import read_screen

pytest.importorskip("playwright")
from agent_tools.evals.screens.browser import PAGES, blank_page, find_chromium

pytestmark = pytest.mark.skipif(not find_chromium(), reason="Chromium is not installed")


@pytest.fixture(scope="module")
def page():
    with blank_page() as page:
        page.goto((PAGES / "checkout.html").as_uri())
        yield page


def test_an_agent_clicks_what_the_user_meant(page):
    page.evaluate("window.clicked = []; document.onclick = event => clicked.push(event.target.id); null")

    def meant(query):
        screen = read_screen(page)
        (entity,) = resolve_reference(query, screen.entities, screen_text=screen.screen_text).entities
        return screen, entity

    _, entity = meant("tick the gift wrap checkbox")
    page.locator(f"aria-ref={entity.handle['ref']}").click()
    screen, entity = meant("press the place order button")
    left, top, right, bottom = screen.click_box(entity)
    page.mouse.click((left + right) / 2, (top + bottom) / 2)

    assert page.evaluate("clicked") == ["gift", "order"]
    assert {entity.text: entity.properties for entity in screen.entities}["Gift wrap"] == {"state": "checked"}


def test_every_browser_format_gives_states_and_leaves_out_the_hidden_and_the_password(page):
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
    for source in (page, page.aria_snapshot(), json.dumps(tree)):
        screen = read_screen(source)
        found = {entity.text: entity for entity in screen.entities}
        assert found["Account key"].type == "textbox"
        assert found["Apply coupon"].properties == {"state": "disabled"}
        assert found["Standard, 5 days"].properties == {"state": "checked"}
        assert found["Country"].properties == {"value": "Ireland"}
        assert not any(word in screen.model_dump_json() for word in ("tr0ub4dor", "•", "declined", "Retry", "Japan"))


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_screenshot_gives_boxes_on_the_page(page):
    screen = read_screen(page.screenshot())
    total = next(entity for entity in screen.entities if entity.text == "$69.50")
    left, top, right, bottom = screen.click_box(total)
    assert (screen.format, total.type) == ("image", "money")
    assert page.evaluate(f"document.elementFromPoint({(left + right) / 2}, {(top + bottom) / 2}).id") == "total"
