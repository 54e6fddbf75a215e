"""Each renderer's anchors against its own library: run here when it is Python, and else as recorded from it."""

import json
import re
from pathlib import Path

import docutils.nodes
import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown.extensions.toc import slugify
from myst_parser.mdit_to_docutils.base import default_slugify

from docsreview.engine.documents import Document
from docsreview.engine.links.extraction import page_of
from docsreview.engine.links.resolver import Resolver
from docsreview.engine.repository import Repository
from docsreview.engine.settings import Settings
from docsreview.engine.sites.mkdocs import mkdocs_slug
from docsreview.engine.sites.sphinx import docutils_slug
from docsreview.git.trees import WorkingTree

RECORDED = json.loads((Path(__file__).parent / "recorded_anchors.json").read_text(encoding="utf-8"))
TEXT = "\n\n".join(f"## {heading}" for heading in RECORDED["headings"])
PAGE = page_of(Document("page.md", TEXT, "own"))
SET_UPS = {
    "GitHub": {},
    "Gitea": {".gitea/notes": ""},
    "VitePress": {".vitepress/config.js": ""},
    "mdBook": {"book.toml": ""},
    "MkDocs": {"mkdocs.yml": ""},
    "Sphinx": {"conf.py": "extensions = ['myst_parser']"},
}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
headings = st.text("abcXYZ019 -_.&/()'éÜßøЖ安", max_size=20)


def site_named(name, checkout):
    checkout.git("remote", "remove", "origin")
    resolver = Resolver(Repository(WorkingTree(checkout.write(SET_UPS[name]).folder), Settings([]), None, None))
    return next(site for site in (resolver.forge, *resolver.sites) if site.name == name)


@pytest.mark.parametrize("name", ["GitHub", "Gitea", "VitePress", "mdBook"])
def test_anchors_equal_those_recorded_from_the_renderer(name, checkout):
    recorded = RECORDED[name]["anchors"]
    assert len(recorded) > 20
    assert list(site_named(name, checkout).anchors("page.md", PAGE))[: len(recorded)] == recorded


def test_mkdocs_anchors_equal_python_markdowns(checkout):
    built = re.findall(r'<h2 id="([^"]*)"', markdown.markdown(TEXT, extensions=["toc"]))
    assert list(site_named("MkDocs", checkout).anchors("page.md", PAGE)) == built


def test_every_anchor_of_myst_is_accepted(checkout):
    sphinx = site_named("Sphinx", checkout)
    assert all(sphinx.has_anchor("page.md", PAGE, default_slugify(text)) for text in RECORDED["headings"])


@seeded
@given(headings)
def test_the_mkdocs_slug_equals_python_markdowns(text):
    assert mkdocs_slug(text) == slugify(text, "-")


@seeded
@given(headings)
def test_the_sphinx_slug_equals_that_of_docutils(text):
    assert docutils_slug(text) == docutils.nodes.make_id(text)
