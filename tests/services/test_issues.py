import pytest

from docsreview.errors import UserError
from docsreview.forges.values import RemoteIssue
from docsreview.services import issues


def test_only_open_issues_with_one_of_the_labels_are_listed(site, hosted):
    repository = hosted(site)
    labels = ("docs", "bug", None, "documentation")
    numbers = [site.open_issue(repository.name, "A title", label=label) for label in labels]
    assert [each.number for each in issues.open_issues(repository)] == [numbers[3], numbers[0]]
    with pytest.raises(UserError, match="not an open issue with a documentation label"):
        issues.find(repository, numbers[1])
    later = site.open_issue(repository.name, "Opened since", label="docs")
    assert issues.find(repository, later).title == "Opened since"


def test_the_files_and_symbols_that_an_issue_mentions_are_found(scanned):
    repository = scanned(
        {
            "README.md": "# Widgets\n",
            "docs/README.md": "# Docs\n",
            "docs/install.rst": "Install\n=======\n",
            "src/store.py": "class Store:\n    async def load(self):\n        return open_box()\n",
            "src/cache.py": "def load():\n    pass\n",
            "src/box.go": "package box\n\nfunc (b *Box) OpenLid(now bool) {}\n",
            "src/Box.java": "class Box {\n  public static int countAll(int from) {\n  }\n}\n",
            "src/lib.rs": "pub(crate) fn shut_lid() {}\n",
        }
    )
    expected = {
        "See docs/README.md.": [("docs/README.md", None)],
        "https://example.com/o/r/blob/main/src/store.py#L2 is wrong": [("src/store.py", 2)],
        "On https://example.com/en/latest/install.html": [("docs/install.rst", None)],
        "`Store` and Store.load()": [("src/store.py", 1), ("src/store.py", 2)],
        "OpenLid, countAll and box::shut_lid": [("src/box.go", 3), ("src/Box.java", 2), ("src/lib.rs", 1)],
        "Please load the store, and `open_box` (e.g. --help)": [],
    }
    tasks = issues.with_mentions(repository, [RemoteIssue(1, "", body, "") for body in expected])
    assert {task.issue.body: [each[1:] for each in task.mentions] for task in tasks} == expected
