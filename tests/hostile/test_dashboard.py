import csv
import io
import re
from html.parser import HTMLParser

import pytest
from django.urls import reverse

from docsreview.engine import limits
from docsreview.models.stored_edit import quote_path, unquote_path
from docsreview.services import repositories
from tests.hostile.repositories import (
    BLOW_UPS,
    NESTED,
    ODD_BRANCHES,
    ODD_NAMES,
    SECRET,
    TYPO,
    git,
    with_a_tree_bomb,
    with_attributes_that_stall_git,
    with_deep_folders,
    with_odd_files,
    with_paths_that_climb,
)
from tests.support.app import click, decide, rescan

MENDED = TYPO.replace("seperate", "separate")
PAGES = ["triage", "rows", "overview", "files", "links", "changes", "repository-settings", "export-csv", "export-sarif"]


class _Markup(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert not any(name.startswith("on") or (value or "").startswith("javascript:") for name, value in attributes)
        assert tag != "script" or dict(attributes).get("src", "").startswith("/static/")


@pytest.fixture
def get(client, admin):
    """A page in which nothing from the repository is markup, and nothing from outside it stands."""
    client.force_login(admin)

    def get(name, *arguments, status=200, **query):
        reply = client.get(reverse(name, args=arguments), query, follow=True)
        text = reply.getvalue().decode(errors="surrogateescape")
        assert reply.status_code == status, f"{name} {query} " + " ".join(text.partition("<main")[2].split())[:400]
        assert SECRET.strip() not in text
        if reply["Content-Type"].startswith("text/html"):
            _Markup().feed(text)
        return text

    return get


@pytest.fixture
def add(app, checkout):
    def add():
        (repository,) = repositories.add_from_command_line([str(checkout.folder)])
        return repository, rescan(repository)

    return add


def with_the_typo(repository):
    return {unquote_path(each.quoted_path) for each in repository.findings.filter(text="seperate", presence="present")}


def visit_every_page(get, repository):
    for name in PAGES:
        get(name, repository.pk)
    get("skipped", repository.pk, repository.last_scan_id)
    for finding in repository.findings.all():
        get("finding", repository.pk, finding.pk)
        get("file", repository.pk, path=finding.quoted_path)
    get("places", repository.pk, finding.pk)


def test_odd_names_go_through_a_scan_its_pages_and_a_patch(checkout, add, get, admin):
    with_odd_files(checkout)
    repository, scan = add()
    assert (scan.error, with_the_typo(repository)) == ("", {*ODD_NAMES, "script.md"})
    for path in ("absolute.md", "folder/secret.md", "../outside/secret.md", "module"):
        get("file", repository.pk, path=quote_path(path), status=422)
    cells = (cell for row in csv.reader(io.StringIO(get("export-csv", repository.pk), newline="")) for cell in row)
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)

    decide(repository, admin, text="seperate")
    visit_every_page(get, repository)
    git(checkout, "apply", stdin=get("patch", repository.pk))
    assert {(checkout.folder / name).read_text() for name in ODD_NAMES} == {MENDED}
    checkout.commit({})
    assert (rescan(repository).fixed, with_the_typo(repository)) == (len(ODD_NAMES) + 1, set())


@pytest.mark.parametrize("branch", ODD_BRANCHES, ids=["dashes", "markup", "latin-1"])
def test_an_odd_branch_is_scanned_and_patched(checkout, add, get, admin, branch):
    git(checkout, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
    checkout.commit({"a.md": TYPO})
    repository, scan = add()
    assert (scan.error, with_the_typo(repository)) == ("", {"a.md"})
    decide(repository, admin)
    visit_every_page(get, repository)
    assert f"+{MENDED}" in get("patch", repository.pk)


def test_a_pull_request_mends_odd_names_on_an_odd_branch(site, hosted, checkout, get, admin):
    with_odd_files(checkout)
    repository = hosted(
        site, {".github/PULL_REQUEST_TEMPLATE.md": ">" * 10_000, ".github/dco.yml": BLOW_UPS[".cspell.yaml"]}
    )
    repository.branch = ODD_BRANCHES[1]
    repository.save()
    checkout.git("push", "-q", "origin", f"main:refs/heads/{repository.branch}")
    assert rescan(repository).error == ""
    decide(repository, admin, text="seperate")

    pull_request = click(repository, admin)
    assert pull_request.error == ""
    get("pull-request", repository.pk, pull_request.pk)
    checkout.git("fetch", "-q", "origin", pull_request.branch)
    changed = git(checkout, "diff", "-z", "--name-only", "main", "FETCH_HEAD").split("\0")[:-1]
    assert set(changed) == {*ODD_NAMES, "script.md"}
    (opened,) = site.pull_requests(repository.name)
    assert not re.search("@guest|#1|<img", re.sub(r"(`+).+?\1", "", opened["body"]))


def test_blow_ups_go_through_a_scan_its_pages_and_a_patch(checkout, add, get, admin):
    checkout.commit({**BLOW_UPS, "line.md": "x " * 25_000_000})
    with_attributes_that_stall_git(checkout)
    repository, scan = add()
    assert (scan.error, with_the_typo(repository)) == ("", set(NESTED))
    assert {each["path"] for each in scan.skipped} == {"line.md", "nested.ipynb"}
    decide(repository, admin, text="seperate")
    visit_every_page(get, repository)
    assert "over 2 MB" in get("file", repository.pk, path="line.md", status=422)
    git(checkout, "apply", stdin=get("patch", repository.pk))
    assert not any("seperate" in (checkout.folder / name).read_text() for name in NESTED)


@pytest.mark.parametrize(("build", "reasons"), [(with_deep_folders, [limits.TOO_DEEP]), (with_paths_that_climb, [])])
def test_paths_that_no_checkout_can_hold_are_not_checked_and_never_patched(checkout, add, get, admin, build, reasons):
    build(checkout)
    repository, scan = add()
    assert (scan.error, with_the_typo(repository)) == ("", {"a.md"})
    assert [each["reason"] for each in scan.skipped] == reasons
    get("skipped", repository.pk, scan.pk)
    get("files", repository.pk)
    decide(repository, admin)
    assert "cannot check out" in get("changes", repository.pk, status=422)


def test_a_tree_bomb_is_refused(checkout, add, get):
    with_a_tree_bomb(checkout)
    repository, scan = add()
    assert scan.error.startswith(f"This repository has more than {limits.MOST_FILES:,} files.")
    assert "more than" in get("triage", repository.pk)
