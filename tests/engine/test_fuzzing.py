"""Random files through every reader and rule. FUZZ_ROUNDS asks for a longer run, whose first rounds are these."""

import json
import os
import random
import re

import pytest

from docsreview.engine.checker import check_tree
from docsreview.engine.documents import Document
from docsreview.engine.readers import PAGES
from docsreview.engine.readers.languages import BY_SUFFIX
from docsreview.engine.readers.passage import without_inline_code
from docsreview.engine.readers.reading import ReadError
from docsreview.engine.text import decode, encode, with_plain_line_ends
from tests.trees_in_memory import TreeInMemory

# The last few once found a fault that the first few do not.
SEEDS = sorted({*range(int(os.environ.get("FUZZ_ROUNDS", "10"))), 101, 632, 884, 891})
HOME = "https://github.com/example/project"
FAULTS = [
    *(" Keep them seperate. ", " the the door is open ", " a empty box of tea ", " can be use to ", "`boil_watter`"),
    *(
        "[a](gone.md)",
        "[a](#boil-watter)",
        "[a](0.md#lid)",
        "![a](<a b.png>)",
        '<a href="../Guide.md#x">',
        "[two words][lid]",
    ),
    *("\n[lids]: gone.md\n", ":ref:`lid`", ":doc:`a <gone>`", "`two words`_", "`a <gone.rst>`_", "{ref}`lid`"),
    *(
        f"{HOME}/blob/main/gone.md",
        f"{HOME}#gone",
        "https://example.org/a_(b)",
        "[a](kettle.py#L9)",
        "`docs/kettle.py`",
    ),
    *("\n# Boil water\n", "\nLid\n===\n", "\n.. _lids:\n", "\n.. include:: 0.rst\n", "\n.. toctree::\n\n   gone\n"),
    *("{@link Kettle#boil_watter}", "@param sise a", ":param sise: a", "\n    Args:\n        sise: a\n"),
    *(
        "\ndef f(size):\n    ",
        "\nvoid f(int size) {}\n",
        "\nfunc F(size int) {}\n",
        "\nfn f(size: u8) {}\n",
        "\nclass A ",
    ),
]
SYNTAX = [
    *(
        " ",
        "\n",
        "\n\n",
        "    ",
        "\t",
        "\r\n",
        "\r",
        "\x0c",
        "\x01",
        "\x85",
        "\u2028",
        "é",
        "😀",
        "İ",
        "ß",
        "\u0301",
        "\udce9",
    ),
    *"\"'`\\/*#>_|[](){}<$%:=-+.@&!?;,^~",
    *(
        "```",
        "~~~",
        '"""',
        "\\n",
        "//",
        "/*",
        "/**",
        "*/",
        "///",
        "* ",
        "- ",
        "1. ",
        "::",
        ".. ",
        ".. code::",
        ">>> ",
        "---",
    ),
    *(
        "<pre>",
        "</pre>",
        "<a ",
        "<div>",
        "<h1>",
        "</h1>",
        "<code>",
        "<!--",
        "-->",
        "{@link ",
        "](",
        "]:",
        "${",
        "<<EOF",
    ),
    *(
        "```{note}",
        "```{toctree}\n",
        "```&#123;note}",
        ":::{include} ",
        "!!! note",
        "{#id}",
        "{% raw %}",
        "&amp;",
        "&#0;",
    ),
    *("%FF", "%00", "../", "\n|a|b|\n|-|-|\n", "\n----\n", "[^a]", "docsreview: ignore", "\ufeff", 'r#"', "=begin"),
]
SITES = [
    {},
    {"mkdocs.yml": "nav:\n  - 0.md\n"},
    {"docs/conf.py": 'project = "a"\nextensions = ["myst_parser"]\n', "docs/index.rst": ""},
    {"docusaurus.config.js": 'onBrokenLinks: "warn"'},
    {"docs/.vitepress/config.ts": ""},
    {"book.toml": 'src = "docs"'},
    {"_config.yml": ""},
]
SUFFIXES = sorted({*PAGES, "txt", *{language: suffix for suffix, language in BY_SUFFIX.items()}.values()})
OPENERS = ["", "", "# ", "// ", "/** ", '"""', '"']
KETTLE = 'class Kettle:\n    def boil_water(self, size):\n        """Boils."""\n'


def random_text(chance):
    pieces = [chance.choice(chance.choice([FAULTS, SYNTAX, SYNTAX])) for _ in range(chance.randrange(40))]
    # A long run is where a pattern that backtracks would stall, and a piece cut short is where an index would slip.
    pieces = [each * 300 if chance.random() < 0.003 else each for each in pieces]
    pieces = [each[: chance.randrange(len(each))] if chance.random() < 0.1 else each for each in pieces]
    return chance.choice(OPENERS) + "".join(pieces)


def random_file(chance, suffix):
    text = random_text(chance)
    if suffix == "ipynb":
        sources = [text, random_text(chance).splitlines(keepends=True), random_text(chance).splitlines(keepends=True)]
        cells = [{"cell_type": chance.choice(["markdown", "markdown", "code"]), "source": each} for each in sources]
        if chance.random() < 0.1:
            chance.choice(cells)[chance.choice(["source", "cell_type"])] = chance.choice([7, [7], {"a": 1}, None])
        text = json.dumps({"cells": cells}, indent=chance.choice([None, 1]), ensure_ascii=chance.random() < 0.5)
    if chance.random() < 0.05:
        return text.encode("utf-16", "replace")
    return chance.choice([b"", b"", b"\xef\xbb\xbf"]) + encode(text)


def random_tree(seed):
    chance = random.Random(seed)
    files = {f"docs/{n}.{suffix}": random_file(chance, suffix) for suffix in SUFFIXES for n in range(6)}
    for path, text in {**SITES[seed % len(SITES)], "src/kettle.py": KETTLE}.items():
        files[path] = encode(text + random_text(chance) * (chance.random() < 0.3))
    for path in (".gitignore", "docs/.gitattributes", ".codespellrc", "typos.toml", "cspell.json", "cspell.yaml"):
        files[path] = encode(random_text(chance))
    return TreeInMemory(files, HOME)


def text_of(tree, path):
    return with_plain_line_ends(decode(tree.files[path]).text)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_file_fails_and_each_finding_stands_where_it_says(seed):
    tree = random_tree(seed)
    report = check_tree(tree, cache_folder=None, with_web_links=True)
    assert [each for each in report.skipped if re.search("docsreview failed|took more than", each.reason)] == []
    assert {each.kind for each in report.findings} >= {"link", "typo"}
    for each in (*report.findings, *report.web_links):
        line = text_of(tree, each.path).split("\n")[each.line - 1]
        assert min(each.line, each.column, len(each.text)) > 0, each
        assert line.startswith(each.text, each.column - 1), (each, line)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_view_of_a_passage_keeps_its_place_and_length(seed):
    tree = random_tree(seed)
    for path in tree.files:
        text = text_of(tree, path)
        try:
            passages = Document(path, text, "own").reading.passages
        except ReadError:
            continue
        for passage in passages:
            assert text.startswith(passage.raw, passage.start)
            views = passage.body, passage.outside_samples, without_inline_code(passage.with_sample_comments)
            assert {len(view) for view in views} == {len(passage.raw)}, (path, passage.raw)
