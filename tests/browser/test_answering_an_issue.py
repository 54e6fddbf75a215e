"""A member of an invited organisation answers an issue on Gitea with a fix written by hand."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import create_admin, set_up_forge
from tests.support.looks import audit

pytestmark = [pytest.mark.browser, pytest.mark.forge]

SOURCE = '''"""Loading widgets."""


def load_widget(name):
    """Load a widget by its name.

    Names are case-sensitive.
    """
    return name
'''
SENTENCE = "It needs a token: see the `set-up guide <https://example.com/set-up>`_."


def test_a_sentence_and_a_link_go_into_a_docstring_and_close_an_issue(gitea, server, new_page, checkout):
    checkout.commit({"widgets/loading.py": SOURCE, "README.md": "# Widgets\n"})
    name, organisation = gitea.create_repository(checkout), gitea.create_organisation()
    number = gitea.open_issue(name, "Say that `load_widget` needs a token", "Not in README.md either.", "docs")
    gitea.open_issue(name, "It crashes", label="bug")
    gitea.set_access(name, "guest", "write")
    gitea.set_member(organisation, "guest", True)
    server.start()

    admin = new_page()
    create_admin(admin, server)
    set_up_forge(admin, gitea)
    admin.get_by_role("button", name="Connect").click()
    gitea.authorize(admin, "owner")
    admin.get_by_role("searchbox").fill(name)
    audit(admin, "add")
    admin.get_by_role("button", name=f"Add {name}", exact=True).click()
    expect(admin.get_by_role("heading", name="Nothing left to review")).to_be_visible()
    admin.get_by_role("link", name="Settings").click()
    admin.get_by_role("link", name="Members").click()
    admin.get_by_label("Name of the organisation").fill(f" @{organisation.upper()} ")
    admin.get_by_role("button", name="Invite", exact=True).click()
    expect(admin.get_by_text(f"Members of {organisation} get the reviewer role")).to_be_visible()

    page = new_page()
    page.goto(server.url)
    audit(page, "sign-in")
    page.get_by_role("button", name="Sign in with").click()
    gitea.authorize(page, "guest")
    page.get_by_role("link", name=name).click()
    page.get_by_role("link", name="Issues").click()
    expect(page.locator(".task .chip")).to_have_text(["README.md", "load_widget widgets/loading.py:4"])
    audit(page, "issues")
    admin.reload()
    audit(admin, "organisations")

    page.get_by_role("link", name="load_widget widgets").click()
    page.wait_for_load_state()
    page.get_by_text("Names are case-sensitive.").click()
    expect(page.get_by_label("New text")).to_be_focused()
    page.keyboard.type(f"\n\n{SENTENCE}")
    expect(page.locator("#preview .added").last).to_contain_text(SENTENCE)
    expect(page.get_by_label("Issue that it fixes")).to_have_value(str(number))
    page.get_by_label("Summary").fill("Say that loading needs a token")
    page.get_by_role("button", name="Check and accept").click()
    expect(page.locator("#detail")).to_contain_text(f"Fixes #{number}")

    page.get_by_role("button", name="Open pull request").click()
    expect(page.get_by_role("heading", name="Opened pull request")).to_be_visible()
    audit(page, "pull-request")
    (pull_request,) = gitea.pull_requests(name)
    assert f"Fixes #{number}" in pull_request["body"]
    lines = gitea.diff(name, pull_request["number"]).decode().splitlines()[4:]
    assert [line for line in lines if line[0] in "+-"] == ["+", f"+    {SENTENCE}"]

    page.goto(server.url)
    expect(page.locator("#repositories")).to_contain_text("1 open pull request")
