"""The links that must follow a heading whose text has changed."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from docsreview.engine.documents import Document
from docsreview.engine.edits import Edit
from docsreview.engine.fixing.layout import is_markdown
from docsreview.engine.links.addresses import split_address
from docsreview.engine.links.extraction import target_page_of
from docsreview.engine.links.page import Heading, Link, Page, link_at, normal_name
from docsreview.engine.links.resolver import Resolver
from docsreview.engine.readers import PAGES, suffix_of
from docsreview.engine.readers.reading import ReadError
from docsreview.engine.repository import Repository
from docsreview.engine.settings import Settings
from docsreview.engine.sites.site import Site
from docsreview.engine.tree import Tree, read_text

_LINK_WITHIN = re.compile(r"(?<!`)\[([^\[\]\n]{0,300}+)\]\((#[a-z0-9-]++)\)")
_PREFIXED_REFERENCE = re.compile(r":ref:`(?:[^`<]{0,300}+<)?([\w/.-]++:[^`<>\n]{1,300}+)>?`")


class Retitled(NamedTuple):
    """A page of which some headings read differently."""

    before: Page
    after: Page
    pairs: list[tuple[Heading, Heading]]
    """Every heading that is still there, as it was and as it is."""


class Relink(NamedTuple):
    path: str
    edit: Edit
    page: str
    heading_line: int
    """Where the heading that it follows stood before the edits."""


def retitled(path: str, before: str, after: str) -> Retitled | None:
    if suffix_of(path) not in (*PAGES, "txt"):
        return None
    try:
        old, new = (target_page_of(Document(path, text, "own"), None) for text in (before, after))
    except ReadError:
        return None
    if not old or not new:
        return None
    if [text for text, _, _ in old.headings] == [text for text, _, _ in new.headings]:
        return None
    return Retitled(old, new, list(_pairs(old.headings, new.headings)))


def _pairs(old: Sequence[Heading], new: Sequence[Heading]) -> Iterator[tuple[Heading, Heading]]:
    (old_titles, old_lines), (new_titles, new_lines) = (
        ([text for text, _, _ in each], [line for _, line, _ in each]) for each in (old, new)
    )
    gone = Counter(old_titles) - Counter(new_titles)
    # Titles that repeat would mislead a comparison of texts, which is needed only where lines have moved.
    matcher = difflib.SequenceMatcher(None, old_titles, new_titles, autojunk=False)
    blocks = [("", 0, len(old), 0, len(new))] if old_lines == new_lines else matcher.get_opcodes()
    for _, start, end, new_start, new_end in blocks:
        if end - start == new_end - new_start:
            pairs = zip(old[start:end], new[new_start:new_end], strict=True)
            # A section that has only changed places keeps its anchor.
            yield from ((was, now) for was, now in pairs if was[0] == now[0] or was[0] in gone)


def relinks(edited: Tree, settings: Settings, pages: Mapping[str, Retitled]) -> Iterator[Relink]:
    """Edits to the tree in which the headings have changed already."""
    resolver = Resolver(Repository(edited, settings, None, None))
    moves: dict[tuple[Site, str], dict[str, tuple[str, Heading, Heading]]] = {}
    own = resolver.files.repository.each(_links_within, dict.fromkeys(filter(is_markdown, pages)))
    links = [*((source, link) for source, found in own.items() for link in found), *resolver.links("link", "html")]
    for source, link in links:
        fragment = split_address(link.text).fragment
        for _, target, site in resolver.verdicts(source, link, link.text) if fragment else ():
            page = next((each for each in (target, *resolver.included.get(target, ())) if each in pages), None)
            if page is None:
                continue
            if (site, page) not in moves:
                moves[site, page] = _moved_anchors(site, page, pages[page])
            if move := moves[site, page].get(fragment) or moves[site, page].get(fragment.lower()):
                anchor, old, new = move
                for edit in _follow(edited, source, link, anchor, old[0], new[0]):
                    yield Relink(source, edit, page, old[1])
                break
    yield from _references(resolver, pages)


def _links_within(document: Document, _: None) -> list[Link]:
    """The link rules drop those that plainly reach a heading, but it may now be another of the same title."""
    return [
        link_at(document, page, "link", found.span(2), found[1])
        for page in document.reading.passages
        for found in _LINK_WITHIN.finditer(page.outside_samples)
    ]


def _moved_anchors(site: Site, path: str, page: Retitled) -> dict[str, tuple[str, Heading, Heading]]:
    # A site remembers anchors by path, and the page as it was must not be taken for the page as it is.
    old = {heading: anchor for anchor, heading in site.anchors(f"before/../{path}", page.before).items()}
    new = {heading: anchor for anchor, heading in site.anchors(path, page.after).items()}
    moved: dict[str, tuple[str, Heading, Heading]] = {}
    for was, now in page.pairs:
        others = zip(site.other_slugs(path, was[0]), site.other_slugs(path, now[0]), strict=False)
        for before, after in ((old.get(was), new.get(now)), *(() if was[2] else others)):
            if before and after and before != after and before not in page.after.ids:
                moved.setdefault(before, (after, was, now))
    return moved


def _follow(tree: Tree, source: str, link: Link, anchor: str, old_title: str, new_title: str) -> Iterator[Edit]:
    address, _, written = link.text.partition("#")
    yield Edit(link.line, link.column, link.text, f"{address}#{quote(anchor) if '%' in written else anchor}")
    # A table of contents repeats the heading.
    if link.title == old_title != new_title and not re.search(r"[][\\\"<*_`]", new_title):
        line = "".join((read_text(tree, source) or "").split("\n")[link.line - 1 : link.line])
        if line[: link.column - 1].endswith(f"[{old_title}]("):
            yield Edit(link.line, link.column - len(old_title) - 2, old_title, new_title)


def _prefixed_references(document: Document) -> list[Link]:
    """Such as :ref:`page:Title`. The link rules pass them over, since another project's labels look the same."""
    found = _PREFIXED_REFERENCE.finditer(document.text)
    return [Link("ref", each[1], *document.position(each.start(1)), "page", "") for each in found]


def _references(resolver: Resolver, pages: Mapping[str, Retitled]) -> Iterator[Relink]:
    """reStructuredText names a section by its title: in its own file, and with autosectionlabel in any."""
    titles = {
        (path, normal_name(old[0])): (new[0], old[1])
        for path, page in pages.items()
        for old, new in page.pairs
        if normal_name(old[0]) != normal_name(new[0])
    }
    labels = {label for page in resolver.files.pages.values() for label in page.labels}
    is_prefixed = any("autosectionlabel" in resolver.files.text(path) for path in resolver.files.named("conf.py"))
    prefixed = resolver.files.repository.facts(_prefixed_references) if is_prefixed else {}
    others = ((source, link) for source, links in prefixed.items() for link in links)
    for source, link in (*resolver.links("name", "ref"), *others):
        for (path, old), (new, line) in titles.items():
            document, colon, name = link.text.partition(":") if link.form == "ref" else ("", "", "")
            if link.form == "name":
                is_meant = path == source and normal_name(link.text) == old
            elif colon and f"/{path.rpartition('.')[0]}".endswith(f"/{document.lstrip('/')}"):
                is_meant, new = normal_name(name) == old, f"{document}:{new}"
            else:
                is_meant = normal_name(link.text) == old and old not in labels
            if is_meant:
                # Without backquotes, a reference is one word.
                is_bare = link.form == "name" and not link.title and " " in new
                yield Relink(
                    source, Edit(link.line, link.column, link.text, f"`{new}`" if is_bare else new), path, line
                )
                break
