"""What one file links to, and what in it can be linked to."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.findings import Place
from docsreview.engine.readers.passage import Passage

Form = Literal["link", "image", "html", "doc", "toctree", "file", "include", "paste", "ref", "name", "label"]
"""How a link is written, which decides who resolves it.

link, image: in the page's own markup, so a site generator may rewrite it.
html: an attribute of a raw tag, which the browser resolves.
doc, toctree: a Sphinx document. Only a toctree may give its suffix.
file, include: the argument of a directive, read by the build. `include` pastes in text that may hold anchors.
paste: a page that a generator's own syntax includes. It is followed, but not judged.
ref: a Sphinx label.
name: a reStructuredText reference that its file does not define.
label: a Markdown reference that its file does not define.
"""

Heading = tuple[str, int, str]
"""Its text as rendered, its line, and the id that its author gave it or "". A plain tuple, as those pickle fastest."""

LONGEST_TITLE = 100
# `{#id}`, `{: #id .class}`, MDX's `{/* #id */}`, doc-builder's `[[id]]`, or attributes without an id.
_ATTRIBUTES = (
    r"(?:%?\{[^{}#]{0,80}+#([^\s{}]++)[^{}]{0,200}+\}%?|\[\[([^\[\]]++)\]\]|\{:?\s*+(?:\.|[\w-]++=)[^{}]*+\})\s*+$"
)


class Link(NamedTuple):
    form: Form
    text: str
    """The destination as it stands on the line."""
    line: int
    column: int
    place: Place
    title: str
    """The words that the reader clicks."""
    is_unused: bool = False
    """A definition that nothing refers to, so that no reader meets it."""


class Page(NamedTuple):
    links: Sequence[Link] = ()
    """Those that may lead into the repository."""
    headings: Sequence[Heading] = ()
    ids: Sequence[str] = ()
    """The anchors that are not made from a heading."""
    labels: Sequence[str] = ()
    """What `:ref:` can name."""
    names: Sequence[str] = ()
    """What the page's own references can name."""
    is_open: bool = False
    """A build adds content to it, so it may have anchors and names that its source does not show."""
    front_matter: Mapping[str, str] = {}
    lax_headings: Sequence[str] = ()
    """What other parsers than CommonMark's may give an anchor: `##Title`, the term of a definition, or a heading
    that seems to be code because a fence began inside a tag."""


def link_at(document: Document, passage: Passage, form: Form, span: tuple[int, int], title: str = "") -> Link:
    position = document.position(passage.start + span[0])
    return Link(form, passage.raw[span[0] : span[1]], *position, passage.place, title[:LONGEST_TITLE])


def normal_name(name: str) -> str:
    """Markdown and reStructuredText both ignore letter case and runs of white space in a reference."""
    return " ".join(name.lower().split())


def _attributes(heading_text: str) -> re.Match[str] | None:
    return re.search(_ATTRIBUTES, heading_text) if heading_text.rstrip().endswith(("}", "]", "%")) else None


def given_id(heading_text: str) -> str:
    attributes = _attributes(heading_text)
    return attributes[1] or attributes[2] or "" if attributes else ""


def without_id(heading_text: str) -> str:
    attributes = _attributes(heading_text)
    return heading_text[: attributes.start()].rstrip() if attributes else heading_text
