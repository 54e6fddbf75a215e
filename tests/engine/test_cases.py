"""Each file in tests/cases is a tiny repository with every finding that is right for it: no more, no fewer."""

import json
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.json"))


def mended(line, start, text, fix):
    return line[:start] + fix + line[start + len(text) :]


def agrees(found, wanted, files):
    if (found.path, found.line) != (wanted["path"], wanted["line"]):
        return False
    line = files[found.path].removeprefix("\ufeff").split("\n")[found.line - 1]
    start, wanted_start = found.column - 1, line.index(wanted["text"])
    assert line.startswith(found.text, start)
    if max(start, wanted_start) >= min(start + len(found.text), wanted_start + len(wanted["text"])):
        return False
    if found.confidence == "sure" and (wanted["fix"] is None or wanted.get("never_sure")):
        return False
    if wanted["fix"] is None:
        return True
    right = mended(line, wanted_start, wanted["text"], wanted["fix"])
    return found.fix is not None and mended(line, start, found.text, found.fix) == right


def assert_case(checkout, path, kind):
    case = json.loads(path.read_text(encoding="utf-8"))
    unexpected, missing = checkout.commit(case["files"]).findings(kind), []
    for wanted in (row for row in case["expect"] if row["kind"] == kind):
        if match := next((found for found in unexpected if agrees(found, wanted, case["files"])), None):
            unexpected.remove(match)
        else:
            missing.append(wanted)
    assert (missing, unexpected) == ([], []), case["about"]


each_case = pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)


@each_case
def test_links_are_judged_as_each_case_expects(checkout, path):
    assert_case(checkout, path, "link")


@each_case
def test_typos_are_all_found_and_no_others(checkout, path):
    assert_case(checkout, path, "typo")


@each_case
def test_names_agree_with_the_case(checkout, path):
    assert_case(checkout, path, "identifier")
