import argparse
import asyncio.base_events
import dataclasses
import inspect
import io
import json
import tokenize
import typing

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st

from docsreview.engine.documents import Document
from docsreview.engine.readers import PAGES
from docsreview.engine.readers.languages import BY_SUFFIX
from docsreview.engine.readers.passage import without_inline_code
from docsreview.engine.rules.doubled_word import doubled_words
from docsreview.engine.rules.wrong_word import wrong_words

FRAGMENTS = [
    *("the the door is open", "a empty box of tea", "can be use to", " ", "\n", "\n\n", "    ", "\t", "é", "😀", "İ"),
    *('"', "'", "`", "```", '"""', "\\", "\\n", "//", "/*", "*/", "#", "* ", "::", ".. code::", ">>> ", "---"),
    *("<pre>", "<a", ">", "{@link ", "}", "[", "](", ")", "${", "_", "<<EOF", "```{note}", "!!! note", "\udce9"),
]
SUFFIXES = sorted({*PAGES, *{language: suffix for suffix, language in BY_SUFFIX.items()}.values()})


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_every_view_and_finding_stands_where_it_says(suffix, text):
    if suffix == "ipynb":
        text = json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]}, indent=1)
    document = Document(f"a.{suffix}", text, "own")
    for passage in document.reading.passages:
        assert text.startswith(passage.raw, passage.start)
        views = passage.body, passage.outside_samples, without_inline_code(passage.with_sample_comments)
        assert {len(view) for view in views} == {len(passage.raw)}
    for finding in doubled_words(document) + wrong_words(document):
        assert text.split("\n")[finding.line - 1].startswith(finding.text, finding.column - 1)


@pytest.mark.parametrize("module", [argparse, asyncio.base_events, dataclasses, tokenize, typing])
def test_the_python_lexer_finds_the_comments_that_python_does(module):
    text = inspect.getsource(module)
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    expected = [token.string.strip() for token in tokens if token.type == tokenize.COMMENT]
    comments = [each.raw for each in Document("a.py", text, "own").reading.passages if each.place == "comment"]
    assert [line.strip() for comment in comments for line in comment.split("\n")] == expected


@pytest.mark.parametrize("fragment", ["f(a=b;c", "=(", "[", ":a", "'", "recieved it "])
def test_a_very_long_line_does_not_stall_the_check(checkout, fragment):
    """Each would take minutes if a pattern were tried again from every character."""
    text = "We seperate the the mail " + fragment * (100_000 // len(fragment))
    assert checkout.write({"a.md": text}).fixes("typo")[:2] == [("seperate", "separate"), ("the the", "the")]


RST = """\
Heading
~~~~~~~

prose1::

    code1

      code2

prose2

* prose3::

    code3

  prose4

.. note::

   prose5

   .. code:: python

      code4

   prose6

>>> code5
code6

.. math:: code7

prose7
"""


def test_the_rst_reader_sets_apart_the_blocks_that_docutils_does():
    tree = publish_doctree(RST, settings_overrides={"syntax_highlight": "none"})
    expected = " ".join(node.astext() for node in tree.findall(nodes.paragraph)).replace(":", "").split()
    shown = Document("a.rst", RST, "own").reading.page.outside_samples
    assert [
        word for word in (f"{kind}{n}" for n in range(9) for kind in ("prose", "code")) if word in shown
    ] == expected
