import json

import docutils.core
import docutils.nodes
import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsreview.engine.documents import Document
from docsreview.engine.links.extraction import page_of, web_links_of

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
OWN = "https://github.com/example/project/blob/main/a.md"


def read(path, text):
    return page_of(Document(path, text, "own"))


def links(path, text):
    page = read(path, text)
    return sorted((link.form, link.text) for link in page.links) if page else []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[a](b.md "Title") ![c](<d e.png>)', [("image", "d e.png"), ("link", "b.md")]),
        ("[![badge](b.svg)](c_(d).md)", [("image", "b.svg"), ("link", "c_(d).md")]),
        ("[`a[0]`\nand more](\n  b.md)", [("link", "b.md")]),
        ("[a]\n\n[A]:\n  b.md 'Title'\n[note]: unused\n[^1]: c.md", [("link", "b.md")]),
        ("<a href=b.md><img\n alt='x' src='c.png'></a> <Card href=\"d\"/>", [("html", "b.md"), ("html", "c.png")]),
        ("!!! note\n\n    [a](b.md) `[c](d.md)`\n", [("link", "b.md")]),
        ("Text\n\n    [a](b.md)\n\n<!-- [c](d.md) -->\n\n\\[e](f.md) table[row](column) $$[g](h)$$", []),
        ("A `<script>` tag, then [a](b.md)", [("link", "b.md")]),
        ("[two words][nowhere] grid[i][j] [a b][c]\n\n[c]: {{ base }}/d", [("label", "nowhere")]),
        ("{ref}`A <b>` {doc}`c`\n\n```{toctree}\n:hidden:\nd\n```", [("doc", "c"), ("ref", "b"), ("toctree", "d")]),
        ("````\n```{include} a.md\n```\n````", []),
        (f"See {OWN}. Not `{OWN}`, nor [{OWN}](https://example.org)", [("link", OWN)]),
    ],
)
def test_markdown_links_are_found_where_readers_see_them(text, expected):
    assert links("a.md", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`A <b.rst>`_\n\n.. _c: d.html\n.. _e: c_\n.. _f:\n\nG", [("link", "b.rst"), ("link", "d.html")]),
        (":ref:`A\nb <c>` :doc:`/d` :doc:`other_one:e` ``:ref:`f```", [("doc", "/d"), ("ref", "c")]),
        (".. toctree::\n   :glob:\n\n   a\n   B <c>\n\nd", [("toctree", "a"), ("toctree", "c")]),
        (".. |a| image:: b.png\n.. include:: c.txt", [("file", "b.png"), ("include", "c.txt")]),
        ("Like so::\n\n   .. image:: a.png\n   `b`_\n\n.. A comment\n   :ref:`c`", []),
        ("Title\n=====\n\n`title`_ `no such`_ word_ _`here` here_", [("name", "no such"), ("name", "word")]),
    ],
)
def test_rst_links_are_found_where_readers_see_them(text, expected):
    assert links("a.rst", text) == expected


def test_comments_and_docstrings_have_links_but_code_has_none():
    text = f'URL = "{OWN}"\n# See ({OWN}#b) and [c](c.md), [d](struct.D.html)\ndef f():\n    """:ref:`e`"""\n'
    assert links("a.py", text) == [("link", "c.md"), ("link", f"{OWN}#b"), ("ref", "e")]


def test_a_notebooks_markdown_cells_have_links_and_its_code_cells_none():
    cells = [{"cell_type": kind, "source": ["é\n", f"[a]({kind}.md)"]} for kind in ("markdown", "code")]
    assert links("a.ipynb", json.dumps({"cells": cells}, indent=1)) == [("link", "markdown.md")]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("(see https://a.test/b_(c)).", "https://a.test/b_(c)"),
        ("**https://a.test/b**, too", "https://a.test/b"),
        ("<https://a.test/b?c=d>", "https://a.test/b?c=d"),
        ("见https://a.test/b。", "https://a.test/b"),
        ("<b>https://a.test/b/</b>", "https://a.test/b/"),
        ("https://a.test/<name>/b", None),
    ],
)
def test_a_bare_address_ends_before_its_punctuation(text, url):
    assert [link.text for link in web_links_of(Document("a.md", text, "own"))] == ([url] if url else [])


MARKDOWN_BLOCKS = [
    *("Café [a](one.md) and ![b](two.png)", "- [c](three.md 'T')\n  - [d](<four five.md>)", "> [e](six.md#x)"),
    *("```\n[f](code.md)\n# Not\n```", "~~~~ md\n```\n[g](code.md)\n~~~~", "`[h](code.md)` ``a`[i](code.md)``"),
    *("# One", "Two\n---", "| a |\n|---|\n| [j](seven.md) |", "<!--\n[k](hidden.md)\n-->", "[![l](m.png)](n.md)"),
]


@seeded
@given(st.lists(st.sampled_from(MARKDOWN_BLOCKS), max_size=8))
def test_markdown_destinations_equal_the_parsers(blocks):
    text = "\n\n".join(blocks)
    starts = [event["Start"] for event in pyromark.events(text) if isinstance(event, dict) and "Start" in event]
    parsed = [tag[kind]["dest_url"] for tag in starts if isinstance(tag, dict) for kind in {"Link", "Image"} & set(tag)]
    assert sorted(link.text for link in read("a.md", text).links) == sorted(parsed)


RST_BLOCKS = [
    *("Use `one`_ and two_.", "`Three <https://example.org>`_ three_", ".. _one: https://example.org", "Two\n==="),
    *("Code::\n\n   `four`_", "``five_``", ".. six_ in a comment", "_`Six` and `six`_", "`seven <one_>`_"),
]


@settings(seeded, max_examples=60)
@given(st.lists(st.sampled_from(RST_BLOCKS), max_size=6, unique=True))
def test_undefined_rst_names_equal_those_of_docutils(blocks):
    text = "\n\n".join(blocks)
    tree = docutils.core.publish_doctree(text, settings_overrides={"report_level": 5})
    undefined = {name for name in tree.refnames if name not in tree.nameids}
    assert {link.text.lower() for link in read("a.rst", text).links if link.form == "name"} == undefined


PIECES = [*'[]()<>`_#!:\n \\é{}"', "](", "a.md", "```", ".. ", "::", ":ref:", "<a href=", OWN, "\n\n", "    ", "---"]


@settings(seeded, max_examples=300)
@given(st.sampled_from(["a.md", "a.mdx", "a.rst", "a.py"]), st.lists(st.sampled_from(PIECES), max_size=30))
def test_every_link_stands_at_its_position_in_any_text(path, pieces):
    document = Document(path, '"""' * path.endswith(".py") + "".join(pieces), "own")
    page = page_of(document)
    for link in (*(page.links if page else ()), *web_links_of(document)):
        assert link.text
        assert document.line(link.line).startswith(link.text, link.column - 1)
