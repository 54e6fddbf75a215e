import pytest

from tests.hostile.repositories import ODD_NAMES, SCRIPT, with_odd_files

pytestmark = pytest.mark.browser


def test_a_script_in_a_heading_or_a_name_stays_text(checkout, open_findings):
    with_odd_files(checkout)
    page = open_findings({})
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    page.locator("#rows .finding", has_text="script.md:6").click()
    page.locator("#detail").get_by_text(f"Run {SCRIPT} now").first.wait_for()
    assert page.locator("main img, main script").count() == 0
    page.get_by_role("link", name="Files").click()
    page.get_by_role("link", name=ODD_NAMES[5]).wait_for()
    assert (dialogs, page.locator("main img, main script").count()) == ([], 0)
