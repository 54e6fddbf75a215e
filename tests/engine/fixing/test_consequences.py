"""What a fix takes with it, and when it is left out."""

import io

import docutils.core
import pytest

from docsreview.engine.edits import Edit, apply_edits
from docsreview.engine.fixing.ci_files import is_ci_configuration
from docsreview.engine.fixing.drafting import Fix
from docsreview.engine.fixing.mending import mend
from docsreview.git.trees import WorkingTree


@pytest.fixture
def fix(checkout):
    """Makes each (path, old, new) at its first place. Gives the changed files, and the reasons for what is left out."""

    def make(files, *changes, rule="", by_hand=True):
        fixes = []
        for number, (path, old, new) in enumerate(changes):
            before = files[path][: files[path].index(old)].split("\n")
            fixes.append(Fix(number, [(path, Edit(len(before), len(before[-1]) + 1, old, new))], rule, by_hand))
        mended = mend(WorkingTree(checkout.commit(files).folder), fixes, cache_folder=None)
        return {path: data.decode() for path, data in mended.files.items()}, mended.left_out

    return make


def complaints_of_docutils(text):
    said = io.StringIO()
    docutils.core.publish_doctree(text, settings_overrides={"warning_stream": said, "halt_level": 5})
    return said.getvalue()


def test_links_follow_a_changed_heading(fix):
    files = {
        "docs/guide.md": "- [Instalation](#instalation)\n\n## Instalation\n## Instalation\n[2](#instalation-1)\n",
        "README.md": '[a](docs/guide.md#instalation) <a href="docs/guide.md#instalation">b</a>\n'
        "[c](other.md#instalation)\n",
        "other.md": "# Instalation\n",
        "tool.py": "# See https://github.com/example/project/blob/main/docs/guide.md#instalation\n",
    }
    changed, left_out = fix(files, ("docs/guide.md", "## Instalation", "## Installation"))
    assert left_out == {}
    assert changed == {
        "docs/guide.md": "- [Installation](#installation)\n\n## Installation\n## Instalation\n[2](#instalation)\n",
        "README.md": files["README.md"].replace("guide.md#instalation", "guide.md#installation"),
        "tool.py": files["tool.py"].replace("instalation", "installation"),
    }


def test_sections_that_change_places_keep_their_links(fix):
    files = {"a.md": "## One\n\n## Two\n", "b.md": "[a](a.md#one)\n"}
    assert fix(files, ("a.md", "## One\n\n## Two", "## Two\n\n## One")) == ({"a.md": "## Two\n\n## One\n"}, {})


def test_a_link_follows_by_the_rules_of_its_site_and_a_given_id_stays(fix):
    files = {
        "mkdocs.yml": "site_name: Widgets\n",
        "docs/index.md": "[a](care.md#backup-restor) [b](care.md#kept)\n",
        "docs/care.md": "# Backup & restor\n\n# Clening {#kept}\n",
    }
    changed, _ = fix(files, ("docs/care.md", "restor", "restore"), ("docs/care.md", "Clening", "Cleaning"))
    assert changed["docs/index.md"] == "[a](care.md#backup-restore) [b](care.md#kept)\n"


def test_a_restructuredtext_title_takes_its_rules_and_references_along(fix):
    page = (
        "===========\nInstalation\n===========\n\nSee Instalation_ and `usefull tips`_.\n\nUsefull tips\n------------\n"
    )
    files = {
        "docs/conf.py": "extensions = ['sphinx.ext.autosectionlabel']\n",
        "docs/index.rst": "See :ref:`Instalation` and :ref:`guide:Usefull tips`.\n",
        "docs/guide.rst": page,
    }
    changed, left_out = fix(
        files, ("docs/guide.rst", "Instalation", "Setting it up"), ("docs/guide.rst", "Usefull", "Useful")
    )
    assert left_out == {}
    assert changed["docs/guide.rst"] == (
        "=============\nSetting it up\n=============\n\nSee `Setting it up`_ and `Useful tips`_.\n\n"
        "Useful tips\n-----------\n"
    )
    assert changed["docs/index.rst"] == "See :ref:`Setting it up` and :ref:`guide:Useful tips`.\n"
    assert complaints_of_docutils(changed["docs/guide.rst"]) == ""


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.rst", "Titl\r\n~~~~\r\n", "Title\r\n~~~~~\r\n"),
        ("a.rst", "Titl\n~~~~~~~~~~\n", "Title\n~~~~~~~~~~\n"),
        ("a.rst", "======\n Titl\n======\n", "=======\n Title\n=======\n"),
        ("a.rst", "日本 Titl\n=========\n", "日本 Title\n==========\n"),
        ("a.md", "Titl\n====\n", "Title\n=====\n"),
        ("a.md", "A Titl\n---\n", "A Title\n---\n"),
        ("a.md", "Titl\n````\ncode\n````\n", "Title\n````\ncode\n````\n"),
        ("a.py", '"""\n    Titl\n    ----\n"""\n', '"""\n    Title\n    -----\n"""\n'),
        ("a.py", "# Titl\n# ----\n", "# Title\n# -----\n"),
    ],
)
def test_an_underline_keeps_to_its_title(fix, path, before, after):
    assert fix({path: before}, (path, "Titl", "Title")) == ({path: after}, {})


GRID = """\
+------+--------+
| Name | Use    |
+======+========+
| adrs | a size |
+------+--------+
| 日本 and both |
+---------------+
"""
SIMPLE = """\
====  ======  ===
Name  Use     Too
====  ======  ===
adrs  a size  yes
b
====  ======  ===
"""


@pytest.mark.parametrize("table", [GRID, SIMPLE], ids=["grid", "simple"])
@pytest.mark.parametrize(
    ("old", "new"), [("adrs", "address"), ("a size", "size"), ("Use", "Usage"), ("Name", "A name")]
)
def test_a_restructuredtext_table_stays_valid(fix, table, old, new):
    changed, left_out = fix({"a.rst": table}, ("a.rst", old, new))
    assert (left_out, complaints_of_docutils(changed["a.rst"])) == ({}, "")
    cells = docutils.core.publish_doctree(changed["a.rst"]).astext()
    assert cells == docutils.core.publish_doctree(table).astext().replace(old, new)
    if old in ("a size", "Use"):
        assert len(set(changed["a.rst"].split("\n")) - set(table.split("\n"))) == 1, "Padding was enough"


def test_a_markdown_table_keeps_its_cells_and_its_alignment(fix):
    table = "| Name   | Use |\n| ------ | --- |\n| adrs   | one |\n| either | two |\n"
    changed, _ = fix({"a.md": table}, ("a.md", "adrs", "addrs"), ("a.md", "either", "this|that"))
    assert changed["a.md"] == "| Name   | Use |\n| ------ | --- |\n| addrs  | one |\n| this\\|that | two |\n"


@pytest.mark.parametrize(
    ("path", "text", "new"),
    [
        ("a.py", '"""A word."""\n', '"""'),
        ("a.go", "package a\n\n/* A word. */\n", "*/ end"),
        ("a.java", 'class A { String a = "A word here"; }\n', 'quo"te'),
        ("a.yml", "key: value # word\n", "\n  - ]: ["),
        ("a.toml", "# word\n", "\nkey"),
        ("a.ipynb", '{"cells": [{"cell_type": "markdown", "source": ["A word"]}]}', '"'),
        ("a.md", "---\ntitle: A word\n---\n", "word: more"),
        ("a.md", "A word\n", "word\n```"),
        ("a.rst", "+------+\n| word |\n+------+\n", "word |\n| a longer row"),
    ],
)
def test_a_fix_that_breaks_its_file_is_left_out(fix, path, text, new):
    changed, left_out = fix({path: text, "b.md": "Some text.\n"}, (path, "word", new), ("b.md", "Some", "More"))
    assert (changed, list(left_out)) == ({"b.md": "More text.\n"}, [0])
    assert left_out[0].startswith("Its file would no longer parse: ")


def test_a_rules_fix_never_changes_code(fix):
    changed, left_out = fix({"a.py": "size = 1  # The size\n"}, ("a.py", "size", "length"), by_hand=False)
    assert (changed, left_out) == ({}, {0: "It would change code, not only prose. Make this change by hand"})


def test_a_fix_must_mend_its_fault_and_bring_no_other(fix):
    files = {"a.md": "We recieve it.\n\nA seperate box.\n\nIt is definately so.\n\nAll is well.\n"}
    changes = [("recieve", "recieve"), ("seperate", "seperated"), ("definately", "definitely"), ("well", "good")]
    changed, left_out = fix(files, *(("a.md", *each) for each in changes), rule="misspelling")
    assert changed == {"a.md": files["a.md"].replace("definately", "definitely")}
    assert left_out[0] == "The fault would still be there after this fix"
    assert left_out[1].startswith("It would bring a new finding at a.md:3: seperated")
    assert left_out[3].startswith("The check no longer finds this fault")


def test_the_one_fix_that_breaks_a_link_elsewhere_is_found(fix):
    files = {"a.md": "One.\n\nTwo.\n\n## Care\n\nThree.\n", "b.md": "[Care](a.md#care)\n"}
    changes = [("One", "1"), ("Two", "2"), ("## Care\n\n", ""), ("Three", "3")]
    changed, left_out = fix(files, *(("a.md", *each) for each in changes))
    assert (changed, list(left_out)) == ({"a.md": "1.\n\n2.\n\n## Care\n\n3.\n"}, [2])
    assert "new finding at b.md:1" in left_out[2]


def test_of_lines_that_read_the_same_the_neighbours_choose():
    edit = Edit(2, 1, "teh", "the", "teh", ("b",), ("c",))
    assert apply_edits(b"a\nteh\nb\nteh\nc\n", [edit]).data == b"a\nteh\nb\nthe\nc\n"
    twin_only = b"b\nthe\nc\n" + b"other\n" * 20 + b"teh\n"
    assert apply_edits(twin_only, [edit]).data == twin_only


@pytest.mark.parametrize(
    "path",
    [".github/workflows/a.yml", ".gitea/workflows/a.yaml", ".circleci/config.yml", ".gitlab-ci.yml", "ci/Jenkinsfile"],
)
def test_ci_configuration_is_known(path):
    assert is_ci_configuration(path)
    assert not any(map(is_ci_configuration, (".github/CONTRIBUTING.md", "docs/workflows/a.md", "mkdocs.yml")))
