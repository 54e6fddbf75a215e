"""Links in comments, docstrings and messages, which mix every markup."""

import re
from collections.abc import Iterator

from docsreview.engine.documents import Document
from docsreview.engine.links.addresses import has_scheme, may_be_own, url_spans
from docsreview.engine.links.directives import role_links
from docsreview.engine.links.markdown import DESTINATION
from docsreview.engine.links.page import Link, Page, link_at, normal_name
from docsreview.engine.links.rst import LABEL, ROLE, visible_text
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.reading import PASSAGE_BREAK
from docsreview.engine.regexes import regex

_URL = regex(r"://\S*+")
_PAGE_LINK = regex(r"\.md[)#]")
_SPHINX_MARKUP = (re.compile(":(?:ref|doc):`"), re.compile(r"\.\. _"))  # One search for both is slower.


def passages_at(document: Document, offsets: list[int]) -> list[Passage]:
    """`offsets` are in the reading's prose."""
    reading = document.reading
    numbers: dict[int, None] = {}
    number = done = 0
    for offset in sorted(offsets):
        number += reading.prose.count(PASSAGE_BREAK, done, offset)
        numbers[number], done = None, offset
    return [reading.passage(number) for number in numbers]


def whole_urls(passage: Passage) -> Iterator[tuple[int, int]]:
    """Those that the next line or the next string does not go on with."""
    text = passage.outside_samples
    for start, end in url_spans(text):
        if passage.place != "message" or end < len(text.rstrip()) or text[end - 1] not in "/=#-_?":
            yield start, end


def _links_in(document: Document, passage: Passage) -> Iterator[Link]:
    for start, end in whole_urls(passage):
        if may_be_own(passage.raw[start:end]):
            yield link_at(document, passage, "link", (start, end))
    if passage.place == "message":
        return
    text = visible_text(passage)
    yield from (link for link in role_links(document, passage, ROLE.finditer(text)) if link.form != "file")
    for match in DESTINATION.finditer(re.sub("`[^`\n]*+`", lambda code: " " * len(code[0]), text)):
        # Other destinations are pages or names of the language's own documentation tool.
        if match[2] and match[2].partition("#")[0].endswith(".md") and not has_scheme(match[2]):
            yield link_at(document, passage, "link", match.span(2))


def comment_links(document: Document) -> Page | None:
    prose = document.reading.prose
    offsets = [url.start() for url in _URL.finditer(prose) if may_be_own(url[0])]
    offsets += (match.start() for match in _PAGE_LINK.finditer(prose)) if "](" in prose else ()
    if document.path.endswith((".py", ".pyx", ".pyi")) and (":`" in prose or ".. _" in prose):
        offsets += (match.start() for pattern in _SPHINX_MARKUP for match in pattern.finditer(prose))
    passages = passages_at(document, offsets)
    links = [link for passage in passages for link in _links_in(document, passage)]
    labels = [normal_name(label.strip("`")) for passage in passages for label in LABEL.findall(passage.body)]
    return Page(links, labels=labels) if links or labels else None


def web_links_in_comments(document: Document) -> list[Link]:
    """An address in a message is often one that the program calls, so those are left out."""
    passages = passages_at(document, [url.start() for url in _URL.finditer(document.reading.prose)])
    return [
        link_at(document, passage, "link", span)
        for passage in passages
        if passage.place != "message"
        for span in whole_urls(passage)
    ]
