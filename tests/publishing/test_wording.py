import re

import pyromark
import pytest

from docsreview.models import Finding
from docsreview.services import wording
from docsreview.services.habits import Habits, title_style

TEMPLATE = """<!-- Thanks! Ping @maintainers when ready.
## Description
-->
## What type of change is this?

/kind bug

## What does this change do?
<!-- Describe it. -->

Fixes # (issue)

For example: closes #12, or write to team@example.com.

## Checklist

- [x] I have signed the CLA
- [ ] Tests pass
"""


def finding(kind="typo", text="teh", fix="the", path="README.md", **fields):
    return Finding(kind=kind, text=text, fix=fix, path=path, quoted_path=path, line=1, column=1, **fields)


def test_the_title_names_what_is_fixed():
    findings = [finding(), finding(), finding("link"), finding("identifier")]
    assert wording.title(findings, Habits()) == "Fix typos, a broken link and a wrong name in the documentation"
    assert wording.title(findings[:2], Habits("docs: ", True)) == "docs: fix typos"
    assert wording.title([finding(place="message")], Habits()) == "Fix a typo in messages"
    assert wording.title([finding("addition")], Habits()) == "Improve the documentation"


@pytest.mark.parametrize(
    ("subjects", "style"),
    [
        (["feat: add a thing", "fix(api): mend it", "Merge things"], ("docs: ", True)),
        (["docs(guide): explain it", "chore: release", "docs: mend a link"], ("docs: ", True)),
        (["DOC: Explain it", "BUG: Mend it", "ENH: Add it"], ("DOC: ", False)),
        (["[Docs] Explain it", "[Core] Mend it"], ("[Docs] ", False)),
        (["📖 Explain it", "🐛 Mend it"], ("📖 ", False)),
        (["Add a thing", "Fix a typo", "Update the docs", "docs: explain it", "Mend it"], ("", False)),
        (["add a thing", "mend it"], ("", True)),
        (["docs(@everyone fixes #1): explain it"], ("docs: ", True)),
        ([], ("", False)),
    ],
)
def test_the_title_follows_the_history(subjects, style):
    assert title_style(subjects) == style


@pytest.mark.parametrize(
    "text", ["@everyone fixes #1", "` @everyone `", "a``\n\n# @everyone", "<img src=x>@everyone\\"]
)
@pytest.mark.parametrize("template", ["", "<pre>\n## Summary\n", "```\n## Summary\n", "## Summary\n<!-- never closed"])
def test_text_from_the_repository_stays_inside_code(text, template):
    findings = [finding(text=text, fix=text, path=text)]
    events = list(pyromark.events(wording.body(wording.fix_list(findings), Habits(template=template))))
    outside = [event for event in events if not (isinstance(event, dict) and "Code" in event)]
    assert "everyone" not in str(outside)
    assert len(events) - len(outside) == 3
    assert "everyone" not in wording.commit_message("A title", findings, None)


def test_the_template_is_filled_in_but_ticks_mentions_and_closes_nothing():
    listed = wording.fix_list([finding(issue_number=7)])
    body = wording.body(listed, Habits(template=TEMPLATE))
    assert f"## What does this change do?\n<!-- Describe it. -->\n\n{listed}\n\nFor example" in body
    assert re.findall(r"(?i)(?:fixes|closes) #\S*", body) == ["Fixes #7"]
    assert not re.search(r"@maintainers|^/kind|\[x\]", body, re.MULTILINE)
    assert "team@example.com" in body
    assert "- [ ] I have signed the CLA" in body


def test_the_list_takes_the_place_of_the_prompt_for_it():
    template = "Motivation:\n\nWhy?\n\nModification:\n\nDescribe what you have done.\n\nResult:\n<!--\n/kind bug\n-->"
    assert wording.body("The list", Habits(template=template)) == template.replace(
        "Describe what you have done.", "The list"
    )


def test_a_long_body_stays_within_the_limit_and_says_what_it_leaves_out():
    long = "`" * 500
    findings = [finding(text=f"{number}{long}", fix=long, path=long, issue_number=number) for number in range(5000)]
    for template in ("x" * 29_000, "@a " * 9_000, "x" * 100_000):
        body = wording.body(wording.fix_list(findings), Habits(template=template))
        assert len(body) < wording.MAX_BODY_LENGTH
        assert f"- {5000 - body.count('→'):,} more, which the diff shows" in body


def test_a_list_that_a_person_rewrote_stays_but_closes_only_what_is_fixed():
    old, new = (wording.fix_list([finding(issue_number=number)]) for number in (1, 2))
    assert wording.with_new_list(f"Hello.\n\n{old}\n\nBye.", old, new) == f"Hello.\n\n{new}\n\nBye."
    assert wording.with_new_list("My words.\nFixes #1\nFixes #9", old, new) == "My words.\nFixes #9\n\nFixes #2"
