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

from docsreview.engine.documents import Document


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


def test_a_directive_far_into_a_long_line_hides_only_what_follows_it():
    text = f"One.\n\nTwo.\n{'word ' * 300}.. code:: a\n\n   b\n"
    assert Document("a.rst", text, "own").reading.page.outside_samples.rstrip("\x01\n") == text[: text.index("..")]


@pytest.mark.parametrize("source", [7, [7], {"a": 1}])
def test_a_notebook_whose_cell_is_no_text_is_skipped_with_its_cause(checkout, source):
    checkout.write({"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": source}]})})
    assert [notice.reason[:30] for notice in checkout.report().skipped] == ["It is JSON, but not a notebook"]
