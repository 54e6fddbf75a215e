import pytest

from tests.checkouts import Checkout

TYPO = "Keep them seperate.\n"


def files_of(outcome):
    return [path for path, _, _ in outcome.places]


def test_several_paths_are_judged_against_their_whole_checkout(checkout, run, monkeypatch):
    checkout.commit({"a.md": TYPO, "docs/b.md": TYPO + "[a](../a.md)", "docs2/c.md": TYPO, "-d.md": TYPO})
    monkeypatch.chdir(checkout.folder / "docs")
    assert files_of(run("--format=json", "b.md", "../-d.md", ".", "b.md")) == ["-d.md", "docs/b.md"]
    monkeypatch.chdir(checkout.folder)
    assert files_of(run("--format=json", "--", "-d.md", "docs2")) == ["-d.md", "docs2/c.md"]


def test_several_files_of_a_plain_folder(tmp_path, run):
    for name in "abc":
        (tmp_path / f"{name}.md").write_text(TYPO)
    assert files_of(run("--format=json", tmp_path / "a.md", tmp_path / "c.md")) == ["a.md", "c.md"]


def test_fix_changes_only_the_paths_that_were_given(checkout, run):
    checkout.commit({"a.md": TYPO, "b.md": TYPO, "c.md": TYPO})
    assert run("--fix", checkout.folder / "a.md", checkout.folder / "c.md").status == 0
    assert checkout.git("diff", "--name-only").split() == ["a.md", "c.md"]


def test_paths_in_two_checkouts_are_refused(checkout, tmp_path, run):
    outcome = run(checkout.folder, Checkout(tmp_path / "other").folder)
    assert (outcome.status, "not in one checkout" in outcome.errors) == (2, True)


def test_a_file_that_git_ignores_is_not_passed_off_as_clean(checkout, run):
    checkout.commit({".gitignore": "b.md", "a.md": "", "b.md": TYPO})
    assert run("--format=json", checkout.folder / "a.md", checkout.folder / "b.md").skipped == {
        "b.md": "git ignores it."
    }


@pytest.mark.parametrize("others", [(), ("a.md",)])
def test_a_link_that_leads_out_of_the_checkout_is_not_followed_though_it_is_named(checkout, tmp_path, run, others):
    (tmp_path / "outside.md").write_text(TYPO)
    (checkout.folder / "link.md").symlink_to("../outside.md")
    checkout.commit({"a.md": ""})
    outcome = run("--fix", "--format=json", *(checkout.folder / name for name in ("link.md", *others)))
    assert (list(outcome.skipped), (tmp_path / "outside.md").read_text()) == (["link.md"], TYPO)


def test_a_link_within_the_checkout_or_to_it_is_followed(checkout, tmp_path, run):
    (checkout.folder / "README.md").symlink_to("docs/index.md")
    checkout.commit({"docs/index.md": TYPO})
    (tmp_path / "shortcut").symlink_to(checkout.folder)
    for path in (checkout.folder / "README.md", tmp_path / "shortcut"):
        assert files_of(run("--format=json", path)) == ["docs/index.md"]
