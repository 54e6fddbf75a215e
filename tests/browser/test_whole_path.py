"""From an empty site to a merged pull request, with the real worker, at each forge."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import create_admin, set_up_forge
from tests.support.samples import ONE_OF_EACH_KIND

pytestmark = pytest.mark.browser


def test_a_private_repository_goes_from_sign_in_to_a_merged_pull_request(site, server, new_page, checkout):
    checkout.commit(ONE_OF_EACH_KIND)
    name = site.create_repository(checkout)
    other = site.create_repository()
    server.start()

    admin = new_page()
    create_admin(admin, server)
    set_up_forge(admin, site)
    admin.get_by_role("button", name="Connect").click()
    site.authorize(admin, "owner")
    admin.get_by_role("searchbox").fill(other)
    expect(admin.get_by_role("button", name=f"Add {other}", exact=True)).to_be_visible()
    admin.get_by_role("searchbox").fill(name.upper())
    expect(admin.get_by_role("button", name=f"Add {other}", exact=True)).to_be_hidden()
    admin.get_by_role("button", name=f"Add {name}", exact=True).click()
    expect(admin.locator("#rows .finding")).to_have_count(3)

    # A second person signs in by OAuth, and sees nothing until they are let in.
    site.set_access(name, "guest", "write")
    page = new_page()
    page.goto(server.url)
    page.get_by_role("button", name="Sign in with").click()
    site.authorize(page, "guest")
    expect(page.get_by_role("heading", name="You have not been let in yet")).to_be_visible()
    admin.get_by_role("link", name="Settings").click()
    admin.get_by_role("link", name="Members").click()
    admin.get_by_label("Person").select_option(index=1)
    admin.get_by_role("button", name="Let in").click()
    expect(admin.get_by_text("guest now has the reviewer role")).to_be_visible()
    page.get_by_role("link", name="Look again").click()
    page.get_by_role("link", name=name).click()

    for accepted, kind in enumerate(("link", "typo", "identifier"), 1):
        row = page.locator(f"#rows .finding:has(.kind.{kind})")
        row.get_by_role("link").click()
        expect(row).to_have_attribute("aria-current", "true")
        page.keyboard.press("a")
        expect(page.locator("#tray")).to_contain_text(f"{accepted} fix")
    page.get_by_role("button", name="Open pull request").dblclick()
    expect(page.get_by_role("heading", name="Opened pull request #1")).to_be_visible()

    (pull_request,) = site.pull_requests(name)
    assert pull_request["author"] == "guest"
    changed = [line for line in site.diff(name, 1).split(b"\n") if line[:1] in b"+-" and line[1:3] not in b"+++---"]
    assert changed == [
        b"-You will recieve a widget.\r",
        b"+You will receive a widget.\r",
        b"-Read [the guide](docs/instal.md) first.\r",
        b"+Read [the guide](docs/install.md) first.\r",
        b"-// Returns the FrameShapeList of the given video.",
        b"+// Returns the FrameListShape of the given video.",
    ]

    site.merge(name, 1)
    page.get_by_role("link", name="Back to the findings").click()
    expect(page.get_by_role("link", name="In pull request 3")).to_be_visible()
    page.get_by_role("button", name="Scan again").click()
    expect(page.get_by_role("link", name="Fixed 3")).to_be_visible()
    expect(page.get_by_role("link", name="In pull request 0")).to_be_visible()
