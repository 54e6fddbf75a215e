import os
import time

import pytest

from docsreview.cli import main
from tests.checkouts import Checkout

GUIDE = """# Guide

## Cleaning

Rinse the kettle after use, and
keep the two trays seperate while they dry in the open air.

Descale it every month.
Store it with the lid off.
"""
OLD = {"README.md": "See [cleaning](docs/guide.md#cleaning) and [parts](parts.md).\n", "docs/guide.md": GUIDE}
NEW_TYPO = "You will recieve a tray.\n"


@pytest.fixture
def work(checkout):
    """A branch off `main`, which has a typo and a broken link."""
    checkout.commit(OLD).git("switch", "-qc", "work")
    return checkout


@pytest.fixture
def new(run):
    return lambda checkout, ref="main", *options: (
        run(checkout.folder, "--format=json", f"--since={ref}", *options).places
    )


def clone(checkout, folder, *options):
    checkout.git("config", "uploadpack.allowFilter", "true")
    checkout.git("clone", "-q", *options, checkout.folder.as_uri(), folder)
    return Checkout.at(folder)


def test_old_faults_pass_and_new_ones_fail(work, run):
    assert run(work.folder, "--since", "main")[:2] == (0, "0 new findings since main, in 2 files read.\n")
    status, output, _ = run(work.commit({"a.md": NEW_TYPO}).folder, "--since", "main")
    assert (status, [line.split(":")[0] for line in output.splitlines()[:-1]]) == (1, ["a.md"])


def test_committed_staged_unstaged_and_untracked_changes_all_count(work, new):
    work.commit({"a.md": NEW_TYPO}).write({"b.md": NEW_TYPO}).git("add", "b.md")
    work.write({"c.md": NEW_TYPO, "docs/guide.md": GUIDE + NEW_TYPO})
    assert [path for path, _, _ in new(work)] == ["a.md", "b.md", "c.md", "docs/guide.md"]


@pytest.mark.parametrize(
    "guide",
    [
        "Some\nnew\nlines.\n\n" + GUIDE,
        GUIDE.replace("two trays", "three small trays"),
        GUIDE.replace("and\nkeep the two trays seperate while", "and keep the two trays seperate\nwhile"),
        GUIDE.replace("\n", "\r\n"),
        "\ufeff" + GUIDE,
    ],
    ids=["moved", "edited", "rewrapped", "crlf", "bom"],
)
def test_a_fault_stays_old_when_its_line_changes(work, new, guide):
    assert new(work.commit({"docs/guide.md": guide})) == []


def test_a_fault_stays_old_in_a_renamed_file_though_its_line_is_edited(work, new):
    readme = OLD["README.md"].replace("docs/guide", "-care")
    work.commit({"README.md": readme, "docs/guide.md": None, "-care.md": GUIDE.replace("open air", "sun")})
    assert new(work) == []


def test_a_fault_stays_old_when_its_file_is_split_behind_gits_back(work, new):
    assert new(work.write({"docs/guide.md": "## Cleaning\n", "docs/drying.md": GUIDE.splitlines()[5]})) == []


def test_a_copy_of_an_old_fault_is_new_and_the_original_is_not(work, new):
    line = GUIDE.splitlines()[5]
    assert new(work.commit({"docs/guide.md": f"{line}\n\n{GUIDE}"})) == [("docs/guide.md", 1, "seperate")]


def test_mending_one_fault_does_not_excuse_the_same_word_elsewhere(work, new):
    work.commit({"docs/guide.md": GUIDE.replace("seperate", "separate") + "Use a seperate cloth.\n"})
    assert new(work) == [("docs/guide.md", 10, "seperate")]


@pytest.mark.parametrize("guide", [GUIDE.replace("## Cleaning", "## Care"), None], ids=["heading", "deletion"])
def test_a_fault_that_the_change_causes_in_an_untouched_file_is_new(work, new, guide):
    assert new(work.write({"docs/guide.md": guide})) == [("README.md", 1, "docs/guide.md#cleaning")]


def test_a_link_that_breaks_because_its_page_moved_is_new(work, new):
    work.commit({"README.md": None, "old/README.md": OLD["README.md"]})
    assert new(work) == [("old/README.md", 1, "docs/guide.md#cleaning")]


def test_what_the_base_branch_did_later_does_not_count(work, new):
    work.commit({"a.md": NEW_TYPO}).git("switch", "-q", "main")
    work.commit({"docs/guide.md": GUIDE.replace("seperate", "separate"), "a.md": NEW_TYPO}).git("switch", "-q", "work")
    assert new(work) == [("a.md", 1, "recieve")]


@pytest.mark.parametrize(("ref", "paths"), [("main", ["a.md", "c.md"]), ("HEAD", ["c.md"])])
def test_a_merge_under_way_is_not_blamed_for_the_other_sides_faults(work, new, ref, paths):
    work.commit({"a.md": NEW_TYPO}).git("switch", "-q", "main")
    work.commit({"b.md": NEW_TYPO.upper()}).git("switch", "-q", "work")
    work.git("merge", "--no-commit", "main")
    assert [path for path, _, _ in new(work.write({"c.md": "An unkown tray."}), ref)] == paths


@pytest.mark.parametrize("settings", ['disable = ["typo"]', "not TOML"])
def test_the_earlier_state_is_judged_by_todays_settings(checkout, new, settings):
    assert new(checkout.commit({**OLD, ".docsreview.toml": settings}).write({".docsreview.toml": None}), "HEAD") == []


def test_a_sub_folder_is_reported_alone(work, run):
    work.commit({"a.md": NEW_TYPO, "docs/b.md": NEW_TYPO})
    assert run(work.folder / "docs", "--format=json", "--since=main").places == [("docs/b.md", 1, "recieve")]


def test_only_a_file_that_is_newly_skipped_is_mentioned(checkout, run):
    checkout.commit({"old.ipynb": "{"}).write({"new.ipynb": "{"})
    assert list(run(checkout.folder, "--format=json", "--since=HEAD").skipped) == ["new.ipynb"]


def test_fix_leaves_old_faults_alone(work, new):
    assert new(work.write({"docs/guide.md": NEW_TYPO + GUIDE}), "main", "--fix") == []
    assert (work.folder / "docs/guide.md").read_text() == NEW_TYPO.replace("recieve", "receive") + GUIDE


def test_before_the_first_commit_everything_is_new(checkout, new):
    assert len(new(checkout.write(OLD), "HEAD")) == 2


def test_tags_ids_and_branches_that_only_the_remote_has(work, new, tmp_path):
    work.git("tag", "-am", "One", "v1")
    copy = clone(work.commit({"a.md": NEW_TYPO}), tmp_path / "copy")
    for ref in ("v1", " main\n", "origin/main", "refs/heads/main", "HEAD~1", work.git("rev-parse", "--short", "main")):
        assert new(copy, ref) == [("a.md", 1, "recieve")]


@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        ("mian", "There is no branch, tag or commit mian here"),
        ("--output=written", "There is no branch, tag or commit --output=written here"),
        ("HEAD:README.md", "There is no branch, tag or commit"),
        ("", "was given nothing"),
        ("0" * 40, "names no commit"),
        ("main...work", "is a range"),
        ("^main", "is a range"),
        ("lone", "lone shares no history"),
    ],
)
def test_a_ref_that_gives_no_base_is_an_error(work, run, ref, cause):
    work.git("branch", "lone", work.git("commit-tree", "-m", "Alone", "HEAD^{tree}").strip())
    outcome = run(work.folder, f"--since={ref}")
    assert (outcome.status, outcome.output, work.git("status", "--short")) == (2, "", "")
    assert cause in outcome.errors


def test_a_plain_folder_has_no_past(tmp_path, run):
    assert "--since needs git" in run(tmp_path, "--since=HEAD").errors


def test_a_shallow_clone_says_how_to_deepen_it(work, run, new, tmp_path):
    copy = clone(work.commit({"a.md": NEW_TYPO}).commit({}), tmp_path / "copy", "--depth=1")
    assert "fetch-depth: 0" in run(copy.folder, "--since=main").errors
    copy.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main")
    assert "too shallow" in run(copy.folder, "--since=main").errors
    copy.git("fetch", "-q", "--unshallow")
    assert new(copy) == [("a.md", 1, "recieve")]


def test_a_pull_requests_merge_commit_and_its_parent_are_history_enough(work, new, tmp_path):
    work.commit({"a.md": NEW_TYPO}).git("switch", "-qc", "merged", "main")
    work.git("merge", "--no-ff", "-m", "Merge", "work")
    copy = clone(work, tmp_path / "copy", "--depth=1", "--no-single-branch")
    assert new(copy) == [("a.md", 1, "recieve")]


def test_a_partial_clone_names_the_command_that_fetches_what_it_lacks(work, run, new, tmp_path):
    copy = clone(work.commit({"docs/guide.md": GUIDE + NEW_TYPO}), tmp_path / "copy", "--filter=blob:none")
    copy.git(*run(copy.folder, "--since=main").errors.split("`")[1].split()[1:])
    assert new(copy) == [("docs/guide.md", 10, "recieve")]


def test_the_repositorys_filters_are_not_run(work, new, tmp_path):
    work.commit({".gitattributes": "*.md filter=mark"}).git("config", "filter.mark.clean", f"touch {tmp_path}/ran; cat")
    work.git("config", "filter.mark.required", "true")
    os.utime(work.folder / ".git/index", (1, 1))  # git now doubts every file's time, and compares its content.
    assert (new(work, "main", "--staged"), new(work), (tmp_path / "ran").exists()) == ([], [], False)


def test_the_checkout_and_its_cache_are_left_as_they_were(work, tmp_path, monkeypatch, capfd):
    def state():
        files = [*(tmp_path / "cache").rglob("*"), *work.folder.rglob("*")]
        return {path: path.read_bytes() for path in files if path.is_file()}

    work.commit({"docs/guide.md": GUIDE + NEW_TYPO})
    monkeypatch.setattr("docsreview.check.command.user_cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr("time.time_ns", lambda now=time.time_ns: now() + 10**10)  # Fresh files are not cached.
    main(["check", "--offline", str(work.folder)])
    before = state()
    assert main(["check", "--offline", "--since=main", str(work.folder)]) == 1
    assert state() == before
    assert any(path.is_relative_to(tmp_path / "cache") for path in before)
