import os

import pytest

from docsreview.engine import cache, limits, passes, workers
from docsreview.engine.checker import check_tree
from docsreview.git.trees import CommitTree, WorkingTree, web_url_of

TEXTS = [
    "# Kettle\n\nKeep them seperate, and see [the lid](b.md#lid).\n",
    "# Lid\n\nCall `boil_watter` with the the key.\n",
    "# Pot\n\nEach memtable has a empty memtbale.\n",
    "def boil_water():\n    '''Calls boil_watter once.'''\n",
    "def boil_watter(): pass\n",
]


def commit_tree(checkout):
    commit = checkout.git("rev-parse", "HEAD").strip()
    return CommitTree(checkout.folder / ".git", commit, web_url="https://github.com/example/project", branch="main")


def test_a_recheck_reads_only_what_changed(checkout, tmp_path):
    checkout.commit({"a.md": TEXTS[0], "b.md": TEXTS[1], "c.py": TEXTS[3]})
    check_tree(commit_tree(checkout), cache_folder=tmp_path)
    tree, read = commit_tree(checkout.commit({"e.md": "Nothing is wrong here.\n"})), []
    reading = tree.read
    tree.read = lambda paths: read.extend(paths) or reading(paths)
    assert check_tree(tree, cache_folder=tmp_path).findings
    assert set(read) == {"e.md"}


def test_a_change_of_the_same_size_just_after_a_check_is_seen(checkout, tmp_path):
    assert checkout.write({"a.md": "Keep them seperate."}).report(tmp_path).findings
    assert not checkout.write({"a.md": "Keep them separate."}).report(tmp_path).findings


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"ate", b"eta")]
)
def test_a_damaged_cache_is_rebuilt(checkout, tmp_path, damage):
    tree = commit_tree(checkout.commit({"a.md": TEXTS[0]}))
    first = check_tree(tree, cache_folder=tmp_path / "cache")
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert check_tree(tree, cache_folder=tmp_path / "cache") == first


def test_the_oldest_caches_make_room_for_the_newest(checkout, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SIZE_CAP", 2**21)
    folder = tmp_path / "cache"
    folder.mkdir()
    for age, name in enumerate(["recent.facts", "old.facts", "killed.facts.123"], 1):
        (folder / name).write_bytes(bytes(2**20))
        os.utime(folder / name, (10**9 - age, 10**9 - age))
    check_tree(commit_tree(checkout.commit({"a.md": TEXTS[0]})), cache_folder=folder)
    names = {path.name for path in folder.iterdir()}
    assert len(names) == 2
    assert "recent.facts" in names


def test_a_file_that_could_not_be_read_is_tried_again(checkout, tmp_path):
    tree = commit_tree(checkout.commit({"a.md": TEXTS[0]}))
    tree.read = lambda paths: (OSError(5, "Input/output error") for _ in paths)
    assert check_tree(tree, cache_folder=tmp_path).skipped
    assert check_tree(commit_tree(checkout), cache_folder=tmp_path) == checkout.report()


def test_workers_give_the_findings_that_one_process_does(checkout, monkeypatch):
    checkout.commit({f"{number}.{'md' if number < 3 else 'py'}": text for number, text in enumerate(TEXTS)})
    alone = checkout.report()
    monkeypatch.setattr(passes, "BATCH_BYTES", 1)
    monkeypatch.setattr(workers, "_WORTH_FORKING_SECONDS", 0)
    assert checkout.report() == alone == check_tree(commit_tree(checkout), cache_folder=None)


def test_a_bad_file_is_listed_with_its_cause_and_the_rest_is_checked(checkout, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", 2**20)
    files = {
        "binary.md": b"\0\1\2",
        "broken.ipynb": '{"cells": [\n',
        "good.md": "Keep them seperate.",
        "huge.md": "word " * 2**18,
        "image.dat": b"\0\1\2",
        "latin.md": b"The caf\xe9 is kept seperate.",
        "syntax.py": "def (:\n# Keep them seperate.",
    }
    report = checkout.write(files).report()
    assert [finding.path for finding in report.findings] == ["good.md", "latin.md", "syntax.py"]
    assert {notice.path: notice.reason.partition(".")[0] for notice in report.skipped} == {
        "binary.md": "It holds binary data, or UTF-16 that is damaged or has no byte order mark",
        "broken.ipynb": "It is not valid JSON (line 2)",
        "huge.md": "It is larger than 20 MB",
        "latin.md": "It is not UTF-8, so its words with accents were left out",
    }


def test_a_symbolic_link_is_never_followed(checkout, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.md").write_text("Keep them seperate.")
    checkout.commit({"docs/a.md": "Fine."})
    checkout.write({"docs/a.md": None}).folder.joinpath("docs").rmdir()
    os.symlink(tmp_path / "outside", checkout.folder / "docs")
    os.symlink(tmp_path / "outside/a.md", checkout.folder / "b.md")
    assert checkout.findings() == []
    assert check_tree(commit_tree(checkout.commit({})), cache_folder=None).findings == []


def test_a_working_tree_has_untracked_files_but_not_ignored_ones(checkout):
    checkout.commit({".gitignore": "out/\n", "old.md": ""}).write({"new.md": "", "out/a.md": "", "old.md": None})
    assert sorted(WorkingTree(checkout.folder).entries) == [".gitignore", "new.md"]


@pytest.mark.parametrize(
    ("remote", "web_url"),
    [
        ("https://github.com/example/project.git", "https://github.com/example/project"),
        ("https://user:secret@git.example.com:3000/a/b/", "https://git.example.com:3000/a/b"),
        ("git@github.com:example/project.git", "https://github.com/example/project"),
        ("ssh://git@git.example.com:2222/a/b.git", "https://git.example.com/a/b"),
        ("/srv/git/project.git", None),
        ("../project", None),
        ("file:///srv/git/project", None),
        ("", None),
    ],
)
def test_the_web_address_comes_from_the_remote(remote, web_url):
    assert web_url_of(remote) == web_url
