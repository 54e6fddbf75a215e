"""The identifier rules give the same findings however a file is saved or cached, and no text makes them fail."""

import json
import random
from pathlib import Path

from docsreview.engine.documents import Document
from docsreview.engine.findings import Finding
from docsreview.engine.names.near_index import NearNames
from docsreview.engine.rules import RULES

CASES = [json.loads(path.read_text("utf-8")) for path in sorted((Path(__file__).parents[2] / "cases").glob("*.json"))]
FILES = {
    path: text
    for case in CASES
    if any(row["kind"] == "identifier" for row in case["expect"])
    for path, text in case["files"].items()
}
ONLY_NAMES = 'disable = ["typo", "link"]'
PIECES = [
    *(
        "/** ",
        "*/\n",
        "// ",
        "/// ",
        '"""',
        "\n",
        "\n    ",
        "\n\t",
        "# type: ",
        ">>> ",
        "Args:\n",
        "@param ",
        ":param ",
    ),
    *("def ", "class ", "func ", "fn ", "impl ", "struct ", "function ", "template", "from a import ", "{@link #"),
    *("readAll", "read2d", "Oven", "a", " is ", "Defaults to 1", "é", "::", "->", *"()[]{}<>,.:;=*`'\" "),
]


def jumbles():
    """Random code, and the cases' own files with random damage."""
    for chance in map(random.Random, range(800)):
        suffix = chance.choice(["py", "h", "go", "rs", "java", "ts", "proto", "rst"])
        yield f"a.{suffix}", "".join(chance.choices(PIECES, k=60))
        path, text = chance.choice(sorted(FILES.items()))
        for _ in range(4):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(PIECES) + text[at + chance.randrange(4) :]
        yield path, text


def test_line_ends_and_a_byte_order_mark_change_nothing(checkout):
    plain = checkout.commit(FILES).report(extra_settings=ONLY_NAMES).findings
    checkout.write({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in FILES.items()})
    assert len(plain) >= 10
    assert checkout.report(extra_settings=ONLY_NAMES).findings == plain


def test_the_cache_changes_nothing_while_names_come_and_go(checkout, tmp_path):
    chance = random.Random(1)
    names = ["load_table", "load_tables", "read_table", "table_load", "other_thing"]
    checkout.commit({"README.md": "Call `load_talbe()`.\n\nCall `load_table()`.\n\nCall `read_tables()`.\n"})
    seen = set()
    for _ in range(16):
        checkout.commit({f"{chance.choice('ab')}.py": f"def {chance.choice(names)}(a, b):\n    pass\n"})
        fresh = checkout.report(extra_settings=ONLY_NAMES).findings
        assert checkout.report(tmp_path / "cache", extra_settings=ONLY_NAMES).findings == fresh
        seen.add(tuple(fresh))
    assert len(seen) > 3


def test_damaged_code_makes_no_collector_fail_or_misplace_a_finding():
    collectors = {each for rule in RULES.values() if rule.kind == "identifier" for each in rule.collectors}
    placed = []
    for path, text in jumbles():
        document = Document(path, text, "own")
        results = [collector(document) for collector in collectors]
        findings = [each for result in results if isinstance(result, list) for each in result if type(each) is Finding]
        placed += [document.line(each.line).startswith(each.text, each.column - 1) for each in findings]
    assert placed
    assert all(placed)


def test_any_one_edit_of_a_name_leads_back_to_it():
    names = ["max_frame_size", "FrameListShape", "readHeaders", "JOB_FOLDER"]
    index = NearNames.among(names)
    for name in names:
        for at in range(len(name)):
            start, end = name[:at], name[at + 1 :]
            for wrong in (start + end, f"{start}q{end}", f"{start}q{name[at:]}", start + end[:1] + name[at] + end[1:]):
                assert name in index.of(wrong), wrong
