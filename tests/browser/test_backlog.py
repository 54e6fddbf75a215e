"""A repository's backlog, from the first page to the exports, with no forge."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD
from tests.support.looks import audit

pytestmark = pytest.mark.browser

FILES = {
    **{f"docs/page{number:02}.md": f"You will recieve widget {number}.\n" for number in range(15)},
    "app.py": 'raise ValueError("We did not recieve the file")\n',
    "README.md": "# Widgets\n\nIn a seperate box.\n\nAn error occured here.\n\nIt is definately good.\n",
    "old/notes.md": "We accomodate it.\n\nThat is neccessary.\n",
}


def count_of(page, tab):
    return page.locator("#tabs a", has_text=tab).locator(".count")


def show(page, word):
    page.locator("#rows .summary", has_text=word).click()
    expect(page.locator("#detail .diff del")).to_have_text(word)


def test_faults_are_decided_whole_in_part_and_by_rule(open_findings, checkout):
    page = open_findings(FILES)
    rows, notice = page.locator("#rows .finding"), page.locator("#notice")
    expect(rows).to_have_count(6)
    expect(rows.first).to_contain_text("\u00d716")
    expect(page.locator("#detail")).to_contain_text("never accepted in bulk")
    audit(page, "findings")

    # The run-time message starts unticked, and the reviewer leaves out one more place.
    page.keyboard.type("ojjx")
    expect(page.get_by_role("button", name="Accept 14")).to_be_visible()
    page.get_by_role("button", name="Show them").click()
    expect(page.locator("#places [name=finding]")).to_have_count(16)
    page.keyboard.press("a")
    expect(count_of(page, "Accepted")).to_have_text("14")
    expect(page.locator("#places a")).to_have_text(["docs/page01.md:1", "app.py:1"])
    page.keyboard.type("ma")
    expect(count_of(page, "Accepted")).to_have_text("16")
    expect(rows.first.locator(".state")).to_have_text("Accepted")
    page.keyboard.type("uu")
    expect(count_of(page, "Accepted")).to_have_text("0")

    page.keyboard.type("xjxa")
    expect(notice).to_contain_text("Accepted 16 findings. 1 place is used by the program")
    page.keyboard.press("u")
    expect(count_of(page, "Accepted")).to_have_text("0")

    show(page, "seperate")
    page.reload()
    page.keyboard.type("iOur own term")
    page.keyboard.press("ArrowDown")
    audit(page, "dismissing")
    page.get_by_label("Reason").press("Enter")
    expect(notice).to_contain_text("Later scans dismiss seperate everywhere")
    show(page, "accomodate")
    page.keyboard.press("i")
    page.get_by_label("Path", exact=True).fill(" old ")
    page.keyboard.press("Enter")
    expect(count_of(page, "Dismissed")).to_have_text("3")

    with page.expect_navigation():
        page.keyboard.press("s")
    expect(page.get_by_text("Accepted 17 sure fixes.")).to_be_visible()
    expect(rows).to_have_count(1)
    page.keyboard.press("u")
    expect(rows).to_have_count(3)

    checkout.commit({"new.md": "A seperate page.\n\nIt is wierd here.\n", "old/more.md": "It occured there.\n"})
    with page.expect_navigation():
        page.get_by_role("button", name="Scan again").click()
    expect(page.locator("#scan:not([hx-get]), [data-reload]")).to_be_attached()
    with page.expect_navigation():
        page.get_by_label("New in the last scan").click()
    expect(page).to_have_url(re.compile(r"\?state=open&new=1$"))
    expect(rows.locator(".old")).to_have_text(["wierd"])
    page.locator("#tabs").get_by_role("link", name="Dismissed").click()
    expect(count_of(page, "Dismissed")).to_have_text("2")
    show(page, "seperate")
    expect(page.locator(".history")).to_contain_text(re.compile("admin.s rule seperate everywhere: Our own term"))

    page.get_by_role("link", name="Dismissal rules").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert 'words = ["seperate"]' in download.value.path().read_text()
    page.get_by_role("button", name="Remove the rule misspelling").click()
    expect(page.get_by_text("3 findings are reopened")).to_be_visible()
    audit(page, "rules")

    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#scans li").first).to_contain_text("3 added")
    audit(page, "overview")
    for name, start in (("CSV", "\ufeffstate,kind"), ("SARIF", '{"$schema"')):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        assert download.value.path().read_text().startswith(start)
    page.get_by_role("link", name="old/").click()
    expect(rows).to_have_count(3)
    page.wait_for_load_state()
    page.keyboard.type("/NECC\n")
    expect(rows).to_have_count(1)
    expect(page).to_have_url(re.compile("q=NECC&path=old%2F"))


def test_a_long_list_is_paged_and_a_markdown_fix_is_written_by_hand(open_findings):
    links = "".join(f"See [it](gone{number}.md).\n\n" for number in range(45))
    page = open_findings({"links.md": links, "README.md": "# Widgets\n\nThey spin.\n", "docs/guide.md": "# Guide\n"})
    page.locator("#rows .more").scroll_into_view_if_needed()
    expect(page.locator("#rows .finding")).to_have_count(45)
    page.get_by_label("Select all that are listed").check()
    page.keyboard.press("d")
    expect(count_of(page, "Dismissed")).to_have_text("45")
    page.keyboard.press("?")
    audit(page, "keys")
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Files").click()
    audit(page, "files")
    page.get_by_label("Find a file").fill("readme")
    expect(page.locator("#entries li")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#source")).to_be_focused()
    page.keyboard.type("jjj\n")
    page.keyboard.insert_text(" You **recieve** [a guide](docs/guide.md).<script>alert(1)</script>")
    expect(page.locator(".rendered strong")).to_have_text("recieve")
    expect(page.locator(".rendered script")).to_have_count(0)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#refusal")).to_contain_text("recieve")
    audit(page, "editor")
    page.get_by_label("New text").fill("They spin. You **receive** [a guide](docs/guide.md).")
    page.get_by_role("button", name="Check and accept").click()
    expect(page.locator("#tray")).to_contain_text("1 fix accepted")
    expect(page.locator(".history")).to_contain_text("Written by admin")
    audit(page, "hand-written")


def test_an_admin_sets_the_schedule_invites_a_viewer_and_removes_the_repository(open_findings, new_page, server):
    page = open_findings(FILES)
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Scan by itself").select_option(label="Every week")
    page.locator("#routine").get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    expect(page.get_by_label("Scan by itself")).to_have_value("168")
    audit(page, "settings")
    page.get_by_label("Paths to leave out").fill("docs/\nold/")
    page.get_by_label("Accepted words").fill("seperate")
    page.get_by_role("button", name="Save and scan").click()

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Members").click()
    page.locator("#invitations").get_by_label("Role").select_option(label="Viewer")
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Copy the link now").input_value()
    audit(page, "members")
    guest = new_page()
    guest.goto(link)
    audit(guest, "invitation")
    guest.get_by_label("Username").fill("guest")
    guest.get_by_label("Password, of").fill(PASSWORD)
    guest.get_by_label("Password again").fill(PASSWORD)
    guest.get_by_role("button", name="Join").click()
    expect(guest.locator("#rows")).to_be_visible()
    expect(guest.get_by_role("button", name="Accept")).to_have_count(0)

    page.get_by_role("link", name="docsreview").click()
    expect(page.locator("#repositories")).to_contain_text("3 to review")
    audit(page, "home")
    page.get_by_role("link", name="People").click()
    audit(page, "people")
    for name in ("Status", "Audit trail"):
        page.get_by_role("link", name=name).click()
        expect(page.get_by_role("heading", name=name)).to_be_visible()
        audit(page, name.lower())
    page.get_by_role("link", name="Your account").click()
    page.get_by_role("link", name="Change password").click()
    expect(page.get_by_label("Present password")).to_be_visible()
    audit(page, "password")
    page.goto(f"{server.url}/repositories/1/settings/")
    page.get_by_label("to confirm").fill("widgets")
    page.get_by_role("button", name="Remove repository").click()
    expect(page.get_by_role("heading", name="Add your first repository")).to_be_visible()
    assert list((server.data / "repositories").iterdir()) == []


def test_an_address_is_dismissed_everywhere_and_a_fault_that_returns_is_marked(open_findings, checkout):
    wrong = {"a.md": "In a seperate box.\n"}
    page = open_findings({**wrong, "b.md": "See [this](gone.md).\n", "c.md": "See [that](gone.md).\n"})
    findings_url = page.url

    page.locator("#rows .summary", has_text="gone.md").click()
    expect(page.locator("#detail")).to_contain_text("gone.md")
    page.reload()
    page.keyboard.press("i")
    page.locator("[name=scope][value=text]").check()
    page.get_by_label("Reason").press("Enter")
    expect(count_of(page, "Dismissed")).to_have_text("2")

    page.locator("#tabs").get_by_role("link", name="Dismissed").click()
    page.get_by_role("link", name="Dismissal rules").click()
    page.get_by_role("button", name="Remove the rule").click()
    expect(page.get_by_text("2 findings are reopened")).to_be_visible()
    page.get_by_role("button", name="Restore the rule").click()
    expect(page.get_by_text("which dismissed 2 findings")).to_be_visible()

    for files in ({"a.md": "In a separate box.\n"}, wrong):
        checkout.commit(files)
        page.goto(findings_url)
        with page.expect_navigation():
            page.get_by_role("button", name="Scan again").first.click()
        expect(page.locator("#scan:not([hx-get]), [data-reload]")).to_be_attached()
    page.goto(findings_url)
    show(page, "seperate")
    expect(page.locator("#detail")).to_contain_text("Regressed")
