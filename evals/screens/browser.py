"""Headless Chromium, for the pages in `pages/`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agent_tools.errors import needs_extra

with needs_extra("test"):
    from playwright.sync_api import Page, sync_playwright

PAGES = Path(__file__).parent / "pages"


def find_chromium() -> str | None:
    """The browser that `CHROMIUM` names, or else the one on PATH."""
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def blank_page() -> Iterator[Page]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find_chromium()) as browser:
        yield browser.new_page(viewport={"width": 1280, "height": 720})
