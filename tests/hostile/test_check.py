import os
import shutil

import pytest

from docsreview.engine import limits
from tests.hostile.repositories import (
    BLOW_UPS,
    DEEP,
    NESTED,
    ODD_BRANCHES,
    ODD_NAMES,
    SECRET,
    STALLS_GIT,
    TYPO,
    git,
    with_odd_files,
)

MENDED = TYPO.replace("seperate", "separate")


def with_the_typo(outcome):
    return {path for path, _, text in outcome.places if text == "seperate"}


@pytest.mark.parametrize("is_checkout", [True, False], ids=["checkout", "plain folder"])
def test_odd_names_are_checked_and_fixed_and_no_link_is_followed(checkout, check, is_checkout):
    outside = with_odd_files(checkout)
    if not is_checkout:
        shutil.rmtree(checkout.folder / ".git")
        checkout.write({"module/c.md": ""})
    outcome = check(checkout.folder)
    assert (with_the_typo(outcome), outcome.skipped) == ({*ODD_NAMES, "script.md"}, {})
    assert "README.md" not in [path for path, _, _ in outcome.places]

    assert with_the_typo(check(checkout.folder, "--fix")) == set()
    assert {(checkout.folder / name).read_text() for name in ODD_NAMES} == {MENDED}
    assert ((outside / "secret.md").read_text(), (checkout.folder / "relative.md").is_symlink()) == (SECRET, True)


def test_git_takes_the_patch_for_odd_names(checkout, check):
    with_odd_files(checkout)
    git(checkout, "apply", stdin=check(checkout.folder, "--diff").output)
    assert {(checkout.folder / name).read_text() for name in ODD_NAMES} == {MENDED}


def test_since_follows_odd_names_from_odd_branches(checkout, check):
    with_odd_files(checkout)
    for branch in ODD_BRANCHES:
        git(checkout, "update-ref", f"refs/heads/{branch}", "HEAD")
    git(checkout, "symbolic-ref", "HEAD", f"refs/heads/{ODD_BRANCHES[-1]}")
    checkout.write(dict.fromkeys(ODD_NAMES, f"New.\n{TYPO}") | {"loop.md": None}).write({"loop.md": "Unkown."})
    git(checkout, "add", "--all")
    for branch in ODD_BRANCHES:
        assert check(checkout.folder, "--staged", f"--since={branch}").places == [("loop.md", 1, "Unkown")]


def test_a_repair_reaches_a_file_with_an_odd_name(checkout):
    name = os.fsdecode(b"caf\xe9\n (1).md")
    checkout.write({f"docs/{name}": "", "docs/a.md": "[a](../caf%E9%0A%20%281%29.md)"})
    assert checkout.fixes() == [("../caf%E9%0A%20%281%29.md", "caf%E9%0A%20%281%29.md")]


def test_a_checked_out_submodule_and_a_device_are_not_read(checkout, check):
    checkout.commit({"a.md": "[b](module/b.md#b)"}).git("clone", "-q", ".", "module")
    checkout.commit({"module/b.md": TYPO})
    os.mkfifo(checkout.folder / "pipe.md")
    assert check(checkout.folder).places == []


def test_what_a_sparse_checkout_leaves_out_still_exists(checkout, check):
    checkout.commit({"docs/a.md": "[b](../src/b.md#b)\n", "src/b.md": TYPO}).git("sparse-checkout", "set", "docs")
    checkout.write({"docs/a.md": f"[b](../src/b.md#b)\n{TYPO}"}).git("add", "docs")
    for options in ((), ("--staged", "--since=HEAD")):
        assert check(checkout.folder, *options).places == [("docs/a.md", 2, "seperate")]


def test_deep_nesting_aliases_and_patterns_cost_no_finding(checkout, check):
    outcome = check(checkout.write({**BLOW_UPS, ".gitattributes": STALLS_GIT}).folder)
    assert (with_the_typo(outcome), list(outcome.skipped)) == (set(NESTED), ["nested.ipynb"])
    assert with_the_typo(check(checkout.folder, "--fix")) == set()


@pytest.mark.parametrize(
    "settings", [f"words = {'[' * DEEP}{']' * DEEP}", "a." * 200_000 + "a = 1", "a = " + "1" * DEEP], ids=len
)
def test_settings_that_blow_up_are_refused(checkout, check, settings):
    outcome = check(checkout.write({".docsreview.toml": settings}).folder)
    assert (outcome.status, outcome.errors[:44]) == (2, "docsreview: .docsreview.toml cannot be read:")


def test_a_file_past_a_limit_is_skipped_and_the_others_are_checked(checkout, check):
    many = limits.MOST_FINDINGS_IN_A_FILE + 1
    files = {
        "line.py": ("# " + "x " * 25_000_000, limits.TOO_LARGE),
        "marks.md": (">" * (limits.MOST_MARKS + 1), limits.TOO_MANY_MARKS),
        "typos.md": (TYPO * many, limits.TOO_MANY_FINDINGS),
        "links.md": ("".join(f"[a]({n}.md)\n" for n in range(many)), limits.TOO_MANY_FINDINGS),
    }
    outcome = check(checkout.write({"a.md": TYPO} | {path: text for path, (text, _) in files.items()}).folder)
    assert outcome.places == [("a.md", 1, "seperate")]
    assert outcome.skipped == {path: reason for path, (_, reason) in files.items()}


def test_a_file_that_takes_too_long_is_skipped(checkout, check):
    checkout.write({"a.md": TYPO, "slow.md": "# A\n" * 900_000})
    outcome = check(checkout.folder, MOST_SECONDS_FOR_A_FILE=0.5)
    assert (with_the_typo(outcome), outcome.skipped) == ({"a.md"}, {"slow.md": limits.TOO_SLOW})


@pytest.mark.parametrize(
    ("lowered", "cause"),
    [
        ({"MOST_FILES": 2}, "This repository has more than 2 files."),
        ({"MOST_FINDINGS": 2}, "This repository has more than 2 findings."),
        ({"MOST_SECONDS": 0.001}, "The check took more than"),
    ],
)
def test_a_repository_past_a_limit_is_refused(checkout, check, lowered, cause):
    outcome = check(checkout.write(dict.fromkeys(["a.md", "b.md", "c.md"], TYPO)).folder, **lowered)
    assert (outcome.status, outcome.output, outcome.errors.startswith(f"docsreview: {cause}")) == (2, "", True)


def test_too_much_text_is_refused_before_any_is_read(checkout, check):
    for number in range(limits.MOST_TEXT // limits.LARGEST_FILE + 1):
        with (checkout.folder / f"{number}.md").open("w") as file:
            file.truncate(limits.LARGEST_FILE)  # A hole takes no room on the disk.
    assert "more than 4 GB of text" in check(checkout.folder).errors
