import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.checkouts import Checkout
from tests.support.tools import ROOT

TYPO, CLEAN = "Keep them seperate.\n", "Keep them separate.\n"


@pytest.fixture(autouse=True)
def _commands_on_the_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def refusal(checkout, *arguments):
    """What the hooks said against the commit; empty when it was made."""
    try:
        checkout.git("commit", "-qm", "Change", *arguments)
    except subprocess.CalledProcessError as error:
        return error.stdout + error.stderr
    return ""


def test_staged_sees_neither_unstaged_changes_nor_untracked_files(checkout, run):
    checkout.write({"a.md": TYPO, "b.md": "[c](c.md)", "gone.md": TYPO}).git("add", ".")
    checkout.write({"a.md": CLEAN, "b.md": TYPO, "c.md": TYPO, "d.md": TYPO, "gone.md": None}).git("add", "-N", "d.md")
    expected = [("a.md", 1, "seperate"), ("b.md", 1, "c.md"), ("gone.md", 1, "seperate")]
    assert run(checkout.folder, "--staged", "--format=json").places == expected


def test_fixing_what_is_staged_never_overwrites_what_is_not(checkout, run):
    checkout.write({"a.md": TYPO, "b.md": TYPO}).git("add", ".")
    outcome = run(checkout.write({"b.md": TYPO + "More.\n"}).folder, "--staged", "--fix")
    assert (outcome.status, "b.md has changes that were not checked" in outcome.errors) == (2, True)
    assert [(checkout.folder / name).read_text() for name in ("a.md", "b.md")] == [TYPO, TYPO + "More.\n"]


def test_another_repositorys_index_is_not_taken_for_this_ones(checkout, run, tmp_path, monkeypatch):
    checkout.commit({"a.md": TYPO})
    other = Checkout(tmp_path / "other").commit({"b.md": CLEAN})
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.folder / ".git/index"))
    monkeypatch.setenv("GIT_DIR", str(other.folder / ".git"))
    assert run(checkout.folder, "--staged", "--format=json").places == [("a.md", 1, "seperate")]


@pytest.mark.parametrize("is_linked", [False, True], ids=["checkout", "linked worktree"])
def test_a_plain_git_hook_judges_exactly_what_each_form_of_commit_records(checkout, tmp_path, is_linked):
    checkout.commit({"old.md": TYPO, "a.md": CLEAN, "b.md": CLEAN})
    checkout.write(
        {".git/hooks/pre-commit": "#!/bin/sh\nexec docsreview check --offline --no-cache --staged --since HEAD"}
    )
    (checkout.folder / ".git/hooks/pre-commit").chmod(0o755)
    if is_linked:
        checkout.git("worktree", "add", "-q", tmp_path / "linked")
        checkout.folder = tmp_path / "linked"
    checkout.write({"a.md": "An unkown tray.\n", "b.md": CLEAN * 2})
    assert "a.md:1:4: unkown" in refusal(checkout, "-a")
    checkout.git("add", "a.md")
    assert refusal(checkout, "b.md") == ""


@pytest.fixture
def use_hook(checkout):
    """The published hook under the real pre-commit, with the command that is installed here."""

    def use(name):
        manifest = ROOT / ".pre-commit-hooks.yaml"
        subprocess.run(["pre-commit", "validate-manifest", manifest], check=True)
        (hook,) = (each for each in yaml.safe_load(manifest.read_text()) if each["id"] == name)
        configuration = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
        checkout.commit({".pre-commit-config.yaml": yaml.dump(configuration), "old.md": TYPO + "[a](a.md)", "a.md": ""})
        subprocess.run(["pre-commit", "install"], cwd=checkout.folder, check=True, capture_output=True)

    return use


def test_the_hook_checks_the_files_of_the_commit(checkout, use_hook):
    use_hook("docsreview")
    checkout.write({"-b.md": TYPO, "c d.md": TYPO}).git("add", ".")
    said = refusal(checkout)
    assert ("-b.md:1:11" in said, "c d.md:1:11" in said, "old.md" in said) == (True, True, False)


def test_the_hook_for_new_faults_sees_what_a_deletion_breaks(checkout, use_hook):
    use_hook("docsreview-new")
    checkout.write({"untracked.md": "An unkown tray."}).git("rm", "-q", "a.md")
    said = refusal(checkout)
    assert ("old.md:2:5: a.md" in said, "1 new finding" in said) == (True, True)
