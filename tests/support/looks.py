"""How a page looks to everyone: in light and dark, at a desktop's width and a phone's."""

import os
from pathlib import Path

import pytest

from tests.support.tools import TOOLS

_AXE = TOOLS / "axe.min.js"
_SCREENS = {"phone": {"width": 390, "height": 800}, "desktop": {"width": 1280, "height": 800}}
# Only colours differ between the schemes, so the dark one is spared the other rules.
_RULES = {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}
_SERIOUS = """async (options) => (await axe.run({ ...options, preload: false, resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""


def audit(page, name):
    """No serious violation and no sideways scrolling. With SCREENSHOTS set to a folder, it saves pictures there."""
    if not _AXE.exists():
        pytest.skip("axe-core is not installed. Run .ci/tools.")
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text())
    for screen, size in _SCREENS.items():
        page.set_viewport_size(size)
        for scheme, options in _RULES.items():
            page.emulate_media(color_scheme=scheme)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{screen}-{scheme}.png"), full_page=True)
            assert page.evaluate(_SERIOUS, options) == [], (name, screen, scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], (name, screen)
