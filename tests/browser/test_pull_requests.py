"""The preview, the webhook and a pull request's life, with the real worker and a real Gitea."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import create_admin
from tests.support.looks import audit
from tests.support.samples import ONE_OF_EACH_KIND
from tests.support.tools import wait_for

pytestmark = [pytest.mark.browser, pytest.mark.forge]

FILES = {
    **ONE_OF_EACH_KIND,
    "CONTRIBUTING.md": "Every commit needs a Signed-off-by line.\n",
    ".github/pull_request_template.md": "## Description\n\n## Checklist\n\n- [ ] I have read the guide\n",
    ".github/workflows/ci.yml": "# Runs untill it is done.\n",
    "widgets.py": 'def ship():\n    raise ValueError("The address is unkown here")\n',
    "tests/test_widgets.py": 'def test_it():\n    assert "is unkown" in error\n',
}


def test_a_pull_request_is_previewed_joined_and_followed_by_webhook(gitea, server, new_page, checkout):
    name = gitea.create_repository(checkout.commit(FILES))
    server.variables["DOCSREVIEW_GITEA_URL"] = gitea.url
    server.start()
    page = new_page()
    create_admin(page, server)
    page.goto(f"{server.url}/add/")
    page.get_by_role("link", name="Connect").click()
    audit(page, "token")
    page.get_by_label("Personal access token").fill(gitea.token("owner"))
    page.get_by_role("button", name="Connect").click()
    page.get_by_role("searchbox").fill(name)
    page.get_by_role("button", name=f"Add {name}", exact=True).click()
    expect(page.locator("#rows .finding")).to_have_count(5)
    findings = page.url

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Pull request options").click()
    page.get_by_label("Start every title with a prefix").check()
    page.get_by_label("Start of every title").fill("docs: ")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.get_by_role("button", name="Set up the webhook").click()
    expect(page.get_by_text("The webhook is set up")).to_be_visible()
    page.get_by_text("Set it up by hand").click()
    audit(page, "pull-request-options")

    page.goto(findings)
    for accepted, text in enumerate(("unkown", "recieve", "untill", "instal", "FrameShapeList"), 1):
        row = page.locator("#rows .finding", has=page.locator(".old", has_text=text))
        row.get_by_role("link").click()
        expect(row).to_have_attribute("aria-current", "true")
        if text == "unkown":
            expect(page.locator("#detail .elsewhere li")).to_contain_text("tests/test_widgets.py:2")
        page.keyboard.press("a")
        expect(page.locator("#tray")).to_contain_text(f"{accepted} fix")
    expect(page.locator("#tray")).to_contain_text("Signed-off-by: owner <owner@noreply")
    audit(page, "tray")
    page.get_by_role("button", name="Open pull request").click()

    expect(page.get_by_role("heading", name="4 fixes ready")).to_be_visible()
    audit(page, "preview")
    page.get_by_label("Description").press("Control+End")
    page.keyboard.type("\n\nThank you!")
    page.get_by_role("checkbox", name="unkown").uncheck()
    expect(page.get_by_role("heading", name="3 fixes ready")).to_be_visible()
    expect(page.locator("#result")).not_to_contain_text("unkown")
    page.get_by_role("button", name="Open pull request").click()
    expect(page.get_by_role("heading", name="Opened pull request #1")).to_be_visible()
    audit(page, "pull-request")
    (opened,) = gitea.pull_requests(name)
    assert opened["title"].startswith("docs: Fix a")
    assert ("unkown" in opened["body"], opened["body"].endswith("Thank you!")) == (False, True)

    page.get_by_role("link", name="Add 2 accepted fixes").click()
    page.get_by_role("button", name="Add to the pull request").click()
    expect(page.get_by_role("heading", name="Opened pull request #1")).to_be_visible()
    assert "`unkown` → `unknown`" in gitea.pull_requests(name)[0]["body"]

    gitea.edit_pull_request(name, 1, state="closed")
    declined = page.get_by_role("heading", name="was declined")
    wait_for(lambda: page.reload() and declined.is_visible(), "the webhook to tell of the close")
    page.get_by_role("link", name="Pull requests").click()
    expect(page.locator(".acceptance dd")).to_have_text(["1", "0", "1", "0%"])
    audit(page, "pull-requests")

    # The maintainer lands it by a push of their own, and the push alone starts the scan.
    checkout.git("pull", "--ff-only", "origin", opened["head"]["ref"])
    checkout.git("push", "origin", "main")
    wait_for(lambda: page.reload() and page.get_by_text("100%").is_visible(), "the scan to find that it landed")
    page.goto(f"{server.url}/account/")
    audit(page, "account")
