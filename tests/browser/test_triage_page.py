"""The review page, with no forge."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

PAGE = "# Widgets\n\nYou will recieve it.\n\nIn a seperate box.\n\nAn error occured here.\n\nIt is definately good.\n"


def test_a_reviewer_decides_by_keyboard_and_applies_the_patch(open_findings, checkout):
    page = open_findings({"README.md": PAGE})
    rows = page.locator("#rows .finding")
    words = rows.locator(".old").all_inner_texts()
    fixes = rows.locator(".new").all_inner_texts()

    # Typed in one go: each key must wait for the one before it.
    page.keyboard.type("adauj")
    expect(page.locator("#rows .finding:nth-child(3):not(.decided) + [aria-current]")).to_be_visible()
    expect(rows.locator(".state")).to_have_text(["Accepted", "Dismissed"])
    page.keyboard.type("eoops")
    expect(page.locator("#detail ins")).to_have_text("oops")
    page.keyboard.press("Escape")
    expect(page.locator("#detail ins")).to_have_text(fixes[3])
    page.keyboard.press("e")
    expect(page.get_by_label("Your fix")).to_be_focused()
    page.keyboard.type(" <b>jade</b> \n")
    expect(page.locator("#tray")).to_contain_text("2 fixes accepted")
    expect(rows.nth(3).locator(".new")).to_have_text("<b>jade</b>")
    assert rows.locator(".old").all_inner_texts() == words

    page.reload()
    expect(page.locator("#detail del")).to_have_text(words[2])
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")

    with page.expect_download() as download:
        page.keyboard.press("p")
    checkout.git("apply", download.value.path())
    assert (checkout.folder / "README.md").read_text() == PAGE.replace(words[0], fixes[0]).replace(
        words[3], "<b>jade</b>"
    )


def test_a_conflict_a_lost_connection_and_an_expired_login_are_shown(open_findings):
    page = open_findings({"README.md": PAGE})
    other = page.context.new_page()
    other.goto(page.url)
    other.keyboard.press("d")
    expect(other.get_by_role("link", name="Dismissed 1")).to_be_visible()
    notice = page.locator("#notice")

    page.keyboard.press("a")
    expect(notice).to_contain_text("admin has dismissed the finding")
    expect(page.locator("#detail .state")).to_have_text("Dismissed")

    page.context.set_offline(True)
    page.keyboard.press("j")
    expect(notice).to_contain_text("cannot be reached")
    page.context.set_offline(False)

    page.context.clear_cookies(name="docsreview_session")
    page.keyboard.press("a")
    expect(notice).to_contain_text("no longer signed in")


def test_a_phone_shows_the_list_or_the_detail(open_findings):
    page = open_findings({"README.md": PAGE}, viewport={"width": 390, "height": 800})
    expect(page.locator("#detail")).to_be_hidden()
    page.locator("#rows .summary").nth(1).click()
    expect(page.locator("#rows")).to_be_hidden()
    expect(page.locator("#rows .finding").nth(1)).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#tabs")).to_contain_text("Dismissed 1")
    page.go_back()
    expect(page.locator("#rows .finding").nth(1)).to_contain_text("Dismissed")
    expect(page.locator("#rows")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_notice_never_covers_the_detail(open_findings):
    page = open_findings({"README.md": PAGE})
    page.locator("#rows .summary").first.click()
    for count, width in enumerate((1280, 900, 390), 1):
        page.set_viewport_size({"width": width, "height": 600})
        page.keyboard.press("a")
        expect(page.locator("#tray")).to_contain_text(f"{count} fix")
        boxes = "['.notice', '#detail'].map((each) => document.querySelector(each).getBoundingClientRect().toJSON())"
        notice, detail = page.evaluate(boxes)
        assert detail["width"] > 0
        assert notice["right"] <= detail["left"] or notice["bottom"] <= detail["top"], width
