"""Chromium, through Playwright."""

import shutil

import pytest

from tests.support.tools import PATIENCE_SECONDS

PASSWORD = "correct horse battery"
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def create_admin(page, server):
    page.goto(server.admin_link)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()
    page.wait_for_url(f"{server.url}/")


def set_up_forge(page, site):
    page.get_by_role("link", name="Forges").click()
    page.get_by_role("link", name=f"Set up {site.kind}").click()
    client_id, client_secret = site.register_application(page.get_by_label("Callback address").input_value())
    page.get_by_label("Address of the forge").fill(f" {site.url}/ ")
    page.get_by_label("Client ID").fill(client_id)
    page.get_by_label("Client secret").fill(client_secret)
    page.get_by_role("button", name="Save").click()


# Playwright keeps an event loop running, beside which Django refuses to query, so it must end with its module.
@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed. On Debian: apt install chromium.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def new_page(chromium, server):
    """Opens a browser with no cookies. A script error or a CSP violation on our pages fails the test."""
    contexts, errors = [], []

    def note(page, text):
        # Chromium also logs every refusal that a test provokes on purpose.
        is_refusal = text.startswith(("Failed to load resource", "Response Status Error", "htmx:"))
        if page.url.startswith(server.url) and not is_refusal:
            errors.append(text)

    def open_page(**options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: note(page, str(error)))
        page.on("console", lambda message: message.type == "error" and note(page, message.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def open_findings(server, new_page, checkout):
    """Serves a repository of these files, and returns an admin's browser on its review page."""

    def open_(files, **options):
        checkout.commit(files)
        server.start("widgets")
        page = new_page(**options)
        create_admin(page, server)
        page.get_by_role("link", name="widgets").click()
        page.locator("#rows .finding").first.wait_for()
        page.wait_for_load_state()
        return page

    return open_
