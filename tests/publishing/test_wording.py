import pyromark
import pytest

from docsreview.models import Finding
from docsreview.services import wording


def finding(kind="typo", text="teh", fix="the", path="README.md"):
    return Finding(kind=kind, text=text, fix=fix, path=path, quoted_path=path, line=1, column=1)


def test_the_title_names_what_is_fixed():
    findings = [finding(), finding(), finding("link"), finding("identifier")]
    assert wording.title(findings) == "Fix typos, a broken link and a wrong name in the documentation"


@pytest.mark.parametrize(
    "text", ["@everyone fixes #1", "` @everyone `", "a``\n\n# @everyone", "<img src=x>@everyone\\"]
)
def test_text_from_the_repository_stays_inside_code(text):
    findings = [finding(text=text, fix=text, path=text)]
    events = list(pyromark.events(wording.body(findings)))
    outside = [event for event in events if not (isinstance(event, dict) and "Code" in event)]
    assert "everyone" not in str(outside)
    assert len(events) - len(outside) == 3
    assert "everyone" not in wording.commit_message(findings)


def test_a_long_body_stays_within_the_limit_and_says_what_it_leaves_out():
    body = wording.body([finding(text=f"word{number}") for number in range(5000)])
    assert len(body) < 65_536
    assert body.endswith(f"The diff has {5000 - body.count('→')} more.")
