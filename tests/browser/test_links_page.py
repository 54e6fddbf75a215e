"""Probing, with the real workers and a web of our own."""

import threading

import pytest
from playwright.sync_api import expect

from tests.net.web import Answer
from tests.support.browser import create_admin
from tests.support.tools import PATIENCE_SECONDS

pytestmark = pytest.mark.browser


def test_an_admin_turns_probing_on_and_watches_it_find_a_dead_link(server, new_page, checkout, web):
    may_answer = threading.Event()
    web.pages |= {"/closed": Answer(403), "/slow": lambda _: may_answer.wait(PATIENCE_SECONDS) and Answer()}
    urls = [web.url(path, "127.0.0.1") for path in ("/", "/slow", "/closed", "/gone")]
    checkout.commit({"README.md": "You recieve it.\n\n" + "".join(f"See [this]({url}).\n" for url in urls)})
    server.variables |= {"DOCSREVIEW_OFFLINE": "", "DOCSREVIEW_INTERNAL_HOSTS": "127.0.0.1"}
    server.start("widgets")
    page = new_page()
    create_admin(page, server)
    page.goto(f"{server.url}/repositories/1/links/")
    page.get_by_role("button", name="Turn probing on").click()

    expect(page.get_by_text("Probing external links")).to_be_visible()
    may_answer.set()
    expect(page.get_by_role("link", name=urls[2])).to_be_visible()
    expect(page.get_by_text("HTTP 403")).to_be_visible()
    page.get_by_role("link", name="findings", exact=True).click()
    expect(page.locator("#rows")).to_contain_text(urls[3])
