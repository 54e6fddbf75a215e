import pytest

from docsreview.check.fixing import sure_changes, write_changes
from docsreview.git import moves
from docsreview.git.trees import WorkingTree

CARE = "# Care\n\n## Cleaning the lens\n\n## Charging a spare battery\n\n## Step 1\n\n## Encode files\n"
FILES = {
    "docs/care.md": CARE,
    "docs/winter.md": "# Winter\n\n## Storing spare wicks indoors\n",
    "docs/deep/oil-types.md": "# Oil\n",
    "docs/deep/setup.md": "# Setup\n",
    "docs/two words.md": "",
    "LICENSE": "",
}


def verdicts(checkout):
    return [(finding.fix, finding.confidence) for finding in checkout.findings("link")]


@pytest.mark.parametrize(
    ("link", "fix", "confidence"),
    [
        ("[a](Care.md)", "care.md", "sure"),
        ("[a](docs/care.md#step-1)", "care.md#step-1", "sure"),
        ("[a](./care.rst)", "./care.md", "sure"),
        ("[a](oil-types.md)", "deep/oil-types.md", "sure"),
        ("[a](setup.md)", "deep/setup.md", "likely"),
        ("[a](../LICENCE)", "../LICENSE", "sure"),
        ("[a](two-words.md)", "two%20words.md", "sure"),
        ("[a](deep\\setup.md)", "deep/setup.md", "sure"),
        ("[a](www.example.org/a)", "https://www.example.org/a", "sure"),
        ("[a]([https://example.org/a_(b)])", "https://example.org/a_(b)", "sure"),
        ("[a](dev@example.org)", "mailto:dev@example.org", "sure"),
        ("[a](Care.md#cleaning-the-lense)", "care.md#cleaning-the-lens", "sure"),
        ("[a](Care.md#prices)", "care.md", "likely"),
        ("[a](care.md#charging-battery)", "care.md#charging-a-spare-battery", "likely"),
        ("[Cleaning the lens](care.md#polish)", "care.md#cleaning-the-lens", "likely"),
        ("[a](care.md#storing-spare-wicks-indoors)", "winter.md#storing-spare-wicks-indoors", "sure"),
        ("[a](#care.md#step-1)", "care.md#step-1", "sure"),
        ("[a](care.md#step-2)", None, "likely"),
        ("[a](care.md#decode-files)", "care.md#encode-files", "likely"),
        ("[a](https://github.com/example/project/blob/main/gone.md)", None, "likely"),
        ("[a][https://example.org]", "(https://example.org)", "sure"),
        ("[a][open-api]\n\n[openapi]: https://example.org", "openapi", "sure"),
    ],
)
def test_the_repair_is_offered_and_resolves(checkout, link, fix, confidence):
    checkout.write(FILES | {"docs/start.md": link})
    assert verdicts(checkout) == [(fix, confidence)]
    (finding,) = checkout.findings("link")
    for replacement in filter(None, (fix, *finding.candidates)):
        assert verdicts(checkout.write({"docs/start.md": link.replace(finding.text, replacement)})) == []


def test_renames_are_followed_through_history_with_their_commit(checkout):
    checkout.commit({"old.md": CARE, "README.md": "[a](old.md#step-1)"}).commit({"old.md": None, "b.md": CARE})
    checkout.commit({"b.md": None, "docs/upkeep.md": CARE}, "Gather the docs")
    (finding,) = checkout.findings("link")
    assert (finding.fix, finding.confidence) == ("docs/upkeep.md#step-1", "sure")
    assert finding.evidence[0].text.endswith("Gather the docs")


def test_a_folder_went_where_its_files_did(checkout):
    checkout.commit({"tools/a.py": "one\n", "tools/b.py": "two\n", "README.md": "[a](tools/)"})
    checkout.git("mv", "tools", "scripts")
    assert verdicts(checkout.commit({})) == [("scripts/", "sure")]


def test_a_namesake_of_a_deleted_file_is_not_sure(checkout):
    checkout.commit({"oil-types.md": CARE, "other/oil-types.md": "# Other\n", "README.md": "[a](oil-types.md)"})
    (finding,) = checkout.commit({"oil-types.md": None}, "Drop the page").findings("link")
    assert (finding.fix, finding.confidence) == ("other/oil-types.md", "likely")
    assert finding.evidence[0].label == "Deleted in"


def test_remembered_history_gives_what_a_first_check_does(checkout, tmp_path, monkeypatch):
    monkeypatch.setattr(moves, "MOST_COMMITS", 3)
    checkout.commit({"a.md": CARE, "README.md": "[a](a.md)"})
    seen = []
    for change in ({"a.md": None, "b.md": CARE}, {"b.md": None, "c.md": CARE}, {}, {}, {"c.md": None}):
        findings = checkout.commit(change).report(tmp_path / "cache").findings
        assert findings == checkout.report().findings == checkout.report(tmp_path / "cache").findings
        seen += (finding.fix for finding in findings if finding.kind == "link")
    assert seen == ["b.md", "c.md", "c.md", None, None]


def test_links_to_one_moved_file_share_a_cause(checkout):
    checkout.write(FILES | {"README.md": "[a](docs/oil-types.md)", "docs/start.md": "[a](oil-types.md#oil)"})
    assert [finding.cause for finding in checkout.findings("link")] == ["docs/oil-types.md"] * 2


def test_sure_fixes_settle_in_a_file_with_crlf_and_a_byte_order_mark(checkout):
    checkout.write(FILES | {"README.md": "\ufeff[é](docs/Care.md)\r\n\r\n[b](docs/care.md#step1)\r\n"})
    tree = WorkingTree(checkout.folder)
    write_changes(tree.folder, sure_changes(tree, checkout.report(), lambda _, report: report, None).changes)
    mended = "\ufeff[é](docs/care.md)\r\n\r\n[b](docs/care.md#step-1)\r\n"
    assert (checkout.folder / "README.md").read_bytes() == mended.encode()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("project = 'Harbor'", [("low-watre-mark", "low-water-mark"), ("tutorial", None)]),
        ("extensions = ['sphinx.ext.intersphinx']", [("low-watre-mark", "low-water-mark")]),
    ],
)
def test_a_label_that_another_project_may_define_is_reported_only_when_near(checkout, settings, expected):
    page = ".. _low-water-mark:\n\n:ref:`low-watre-mark` :ref:`tutorial` :ref:`in-code` :ref:`genindex`\n"
    checkout.write({"docs/conf.py": settings, "docs/index.rst": page, "a.py": '""".. _in-code:\n"""'})
    assert checkout.fixes("link") == expected


def test_an_included_file_defines_names_for_its_page(checkout):
    page = "Title\n=====\n\n`tide table`_ and `tide chart`_\n\n.. include:: links.inc\n"
    checkout.write({"README.rst": page, "links.inc": ".. _tide table: https://example.org\n"})
    assert [text for text, _ in checkout.fixes("link")] == ["tide chart"]


def test_web_links_are_listed_only_on_request_and_without_those_that_are_settled(checkout):
    own = "https://github.com/example/project/blob/main/README.md"
    checkout.write({"README.md": f"{own} https://a.test/?b&amp;c https://ignored.test/ https://a.test/{{name}}"})
    assert not checkout.report().web_links
    report = checkout.report(with_web_links=True, extra_settings='ignore-urls = ["https://ignored"]')
    assert [link.url for link in report.web_links] == ["https://a.test/?b&c"]
    assert "dead-link" not in report.rules


@pytest.mark.parametrize("twin", ["plans/two.md", "plans/v1/other.md"])
def test_a_heading_has_not_moved_to_a_page_of_the_same_template_or_another_version(checkout, twin):
    template = "## Summary\n\n## Goals\n\n## Risks\n\n## History\n\n"
    heading = (template if twin == "plans/two.md" else "") + "## Other open design questions\n"
    checkout.write({"plans/one.md": template + "[a](#other-open-design-questions)", twin: heading})
    assert verdicts(checkout) == [(None, "likely")]
