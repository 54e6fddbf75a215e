import subprocess

import pytest

from tests.checkouts import Checkout

OLD = "def load_settings(path):\n    return path\n"
NEW = "def read_settings(path):\n    return path\n"
PAGE = "Call `load_settings()` first.\n"


def test_a_rename_gives_the_commit_and_the_new_name(checkout, found):
    checkout.commit({"README.md": PAGE}).commit({"app.py": OLD}).commit({"app.py": NEW}, "Rename the loader")
    commit = checkout.git("rev-parse", "HEAD")[:10]
    (finding,) = found({"other.py": "print(1)\n"})
    assert (finding.rule, finding.fix, finding.confidence) == ("removed-name", "read_settings", "sure")
    assert commit in finding.message
    assert [each.text for each in finding.evidence] == ["Rename the loader", OLD.split("\n")[0], NEW.split("\n")[0]]


def test_the_commit_is_found_in_a_long_history_past_a_moved_file(checkout, found):
    checkout.commit({"README.md": PAGE, "app.py": OLD})
    for number in range(14):
        changes = {5: {"app.py": None, "core.py": OLD}, 9: {"core.py": NEW}}
        checkout.commit(changes.get(number, {"count.py": f"count = {number}\n"}), f"Step {number}")
    (finding,) = found({})
    assert (finding.fix, finding.evidence[0].text) == ("read_settings", "Step 9")


def test_a_deleted_function_has_no_fix(checkout, fixes):
    checkout.commit({"README.md": PAGE, "app.py": OLD})
    assert fixes({"app.py": None}) == [("load_settings", None)]


@pytest.mark.parametrize(
    "files",
    [
        {"CHANGELOG.md": PAGE},
        {"docs/migrating.md": PAGE},
        {"README.md": "`load_settings()` is deprecated.\n"},
        {"README.md": "Write `read_settings()` for `load_settings()`.\n"},
    ],
)
def test_an_old_name_that_is_mentioned_on_purpose_is_left_alone(checkout, fixes, files):
    checkout.commit({"app.py": OLD, **files})
    assert fixes({"app.py": NEW}) == []


@pytest.mark.parametrize(
    ("path", "code"),
    [("app.py", "print(other.load_settings(1))\n"), ("app.c", "int f() {\n  return load_settings();\n}\n")],
)
def test_a_name_that_was_only_used_belongs_to_another_library(checkout, fixes, path, code):
    checkout.commit({"README.md": PAGE, path: code})
    assert fixes({path: "\n"}) == []


def test_a_shallow_clone_just_gives_less(checkout, tmp_path):
    checkout.commit({"README.md": PAGE, "app.py": OLD}).commit({"app.py": NEW})
    shallow = tmp_path / "shallow"
    subprocess.run(
        ["git", "clone", "-q", "--depth=1", "--origin=source", checkout.folder.as_uri(), shallow], check=True
    )
    assert checkout.fixes("identifier") == [("load_settings", "read_settings")]
    assert Checkout(shallow).fixes("identifier") == []
