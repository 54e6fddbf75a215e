"""A document's links and anchors, whatever its format."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from docsreview.engine import readers
from docsreview.engine.documents import Document
from docsreview.engine.limits import LONGEST_PATH
from docsreview.engine.links.addresses import has_scheme, may_be_own, own_url_spans, url_spans
from docsreview.engine.links.page import Link, Page, link_at
from docsreview.engine.readers.markdown import MarkdownPage
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.reading import PageReading
from docsreview.engine.readers.rst import RstPage

if TYPE_CHECKING:
    from docsreview.engine.links.markdown import MarkdownLinks
    from docsreview.engine.links.rst import RstLinks

_HINTS = ("://", "](", ":`", ".. _")


def _markup_of(document: Document, page: Passage) -> "MarkdownLinks | RstLinks | None":
    # Imported here, as compiling their patterns would be most of a small check's time.
    if isinstance(page, MarkdownPage):
        from docsreview.engine.links.markdown import MarkdownLinks

        return MarkdownLinks(document, page)
    if isinstance(page, RstPage):
        from docsreview.engine.links.rst import RstLinks

        return RstLinks(document, page)
    return None


def _links(document: Document, page: Passage, markup: "MarkdownLinks | RstLinks", *, external: bool) -> Iterator[Link]:
    """With `external`, every web address. Without, whatever may lead into the repository."""
    text, starts = markup.visible, set()

    def is_wanted(written: str) -> bool:
        if written.startswith(("http://", "https://")):
            return external or may_be_own(written)
        return not external and 0 < len(written) <= LONGEST_PATH and not has_scheme(written)

    for form, (start, end), title in markup.destinations(is_wanted):
        starts.add(start)
        written = text[start:end]
        # They differ where a notebook's JSON has an escape.
        if is_wanted(written) and written == page.raw[start:end]:
            link = link_at(document, page, form, (start, end), title)
            yield link._replace(is_unused=True) if start in markup.unused else link
    for start, end in url_spans(text) if external else own_url_spans(text):
        # The address that a link shows as its text is not where it leads.
        if start not in starts and not text.startswith(("](", " <", "</a>"), end):
            yield link_at(document, page, "link", (start, end))


def page_of(document: Document) -> Page | None:
    reading = document.reading
    if isinstance(reading, PageReading) and (markup := _markup_of(document, reading.page)):
        return markup.page([*_links(document, reading.page, markup, external=False), *markup.other_links()])
    if any(hint in reading.prose for hint in _HINTS):
        from docsreview.engine.links.comments import comment_links

        return comment_links(document)
    return None


def target_page_of(document: Document, _: None) -> Page | None:
    """The anchors of a file whose own links are not judged: a vendored page, or a fragment that others include."""
    reading = readers.read(document.path, document.text, is_test=True)
    page = reading.page if isinstance(reading, PageReading) else RstPage(0, document.text, "page")
    markup = _markup_of(document, page)
    return markup.page([link for link in markup.other_links() if link.form == "include"]) if markup else None


def line_count_of(document: Document, _: None) -> int:
    return document.text.count("\n") + (not document.text.endswith("\n"))


def web_links_of(document: Document) -> list[Link]:
    reading = document.reading
    if "://" not in reading.prose:
        return []
    if isinstance(reading, PageReading) and (markup := _markup_of(document, reading.page)):
        return list(_links(document, reading.page, markup, external=True))

    from docsreview.engine.links.comments import web_links_in_comments

    return web_links_in_comments(document)
