import json
import os
import subprocess
import sys

import pytest

from tests.checkouts import Checkout

FILES = {
    "README.md": "# Kettle\r\n\r\nKeep the two trays seperate.",
    "src/a b.py": 'print("An unkown kind of tray.")\n',
}


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "project").commit(FILES)


def check(path, *options, python=()):
    command = [sys.executable, *python, "-m", "docsreview.cli", "check", path, "--offline", "--no-cache", *options]
    return subprocess.run(command, capture_output=True, check=False)


def test_json_has_the_documented_fields(checkout):
    done = check(checkout.folder, "--format", "json")
    first = json.loads(done.stdout)["findings"][0]
    expected = {"kind": "typo", "rule": "misspelling", "path": "README.md", "line": 3, "column": 20}
    expected |= {"text": "seperate", "fix": "separate", "confidence": "sure"}
    assert (done.returncode, {key: first[key] for key in expected}) == (1, expected)


def test_text_names_the_place_and_the_fix(checkout):
    lines = check(checkout.folder).stdout.decode().splitlines()
    assert lines[0].startswith("README.md:3:20: seperate → separate")
    assert lines[-1].startswith("2 findings in 2 files")


def test_a_clean_plain_folder_exits_with_zero(tmp_path):
    (tmp_path / "a.md").write_text("Nothing is wrong here.")
    assert check(tmp_path).returncode == 0


def test_a_part_of_a_checkout_is_reported_alone(checkout):
    findings = json.loads(check(checkout.folder / "src", "--format", "json").stdout)["findings"]
    assert [finding["path"] for finding in findings] == ["src/a b.py"]


def test_an_error_exits_with_two_and_names_its_cause(checkout):
    missing = check(checkout.folder / "nowhere")
    assert (missing.returncode, missing.stdout) == (2, b"")
    assert b"nowhere does not exist" in missing.stderr
    mistaken = check(checkout.write({".docsreview.toml": "word = []"}).folder)
    assert (mistaken.returncode, mistaken.stdout) == (2, b"")
    assert mistaken.stderr.startswith(b"docsreview: .docsreview.toml, line 1: there is no setting 'word'")


def test_diff_prints_a_patch_of_the_sure_fixes_that_git_takes(checkout):
    checkout.commit({"a b\t.md": "Keep them seperate.\n"})
    patch = check(checkout.folder, "--diff").stdout
    assert checkout.git("status", "--short") == ""
    subprocess.run(["git", "-C", checkout.folder, "apply"], input=patch, check=True, capture_output=True)
    assert (checkout.folder / "README.md").read_bytes() == b"# Kettle\r\n\r\nKeep the two trays separate."
    assert checkout.fixes() == [("unkown", "unknown")]


def test_fix_makes_the_sure_fixes_and_reports_the_rest(checkout):
    os.chmod(checkout.folder / "README.md", 0o755)
    done = check(checkout.folder, "--fix", "--format", "json")
    assert [finding["text"] for finding in json.loads(done.stdout)["findings"]] == ["unkown"]
    assert (checkout.folder / "README.md").read_bytes() == b"# Kettle\r\n\r\nKeep the two trays separate."
    assert (checkout.folder / "README.md").stat().st_mode & 0o777 == 0o755


def test_check_never_imports_django(checkout):
    imports = check(checkout.folder, python=("-X", "importtime")).stderr
    assert b"docsreview.engine.checker" in imports
    assert b"django" not in imports
