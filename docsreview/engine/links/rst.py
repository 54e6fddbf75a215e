"""Links and anchors in reStructuredText."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from docsreview.engine.documents import Document
from docsreview.engine.links.directives import directive_links, role_links
from docsreview.engine.links.page import Form, Heading, Link, Page, link_at, normal_name
from docsreview.engine.readers.passage import HIDDEN, Passage, Span, as_hidden, hide
from docsreview.engine.readers.samples import indented_block_end, line_start_near
from docsreview.engine.regexes import regex

ROLE = regex(r":(?<![\w:+]:)(?:std:)?(?P<role>ref|numref|doc|download):`(?P<content>[^`]{1,400}+)`")
LABEL = regex(r"\.\. ++_(`[^`\n]++`|(?:[^:\n\\]|\\.|:(?=\S)){1,200}+):")
_LITERAL = regex(r"``(?:[^`\n]|`(?!`)|\n(?!\n)){1,500}+``")
_COMMENT = regex(r"\.\.(?<!\S\.\.)(?:[ ]++(?![_\[|]|[\w:.+-]+?[ ]?::)|(?=\n[ ]++\S))")
_DIRECTIVE = regex(r"\.\. ++(?:\|[^|\n]++\| ++)?(?P<name>[\w:.+-]+?) ?::(?!\S)[ \t]*+(?P<argument>[^\n]*+)")
_DESTINATION = regex(r"[ \t]*+(?:\n[ \t]++)?(\S++)[ \t]*+(?=\n(?![ \t]++[^\s.])|\Z)")
_INTERPRETED = regex(r"`(?<![\w`]`)(?=\S)([^`]{1,1000}+)`(_{0,2})")
_WORD_REFERENCE_END = regex(r"_(?<=[A-Za-z0-9]_)(?=[\s.,;:)]|\Z)")
_WORD_AT_END = regex(r"(?<![^\s(])[A-Za-z0-9]++(?:[-_.][A-Za-z0-9]++)*+\Z")
_UNDERLINE = regex(r"""\n([=\-~^"'`#*+_.:<>!$%&,;?@/\\|])\1++[ \t]*+(?=\n|\Z)""")
_OTHER_NAMES = regex(r"\.\. \[#?([\w.-]++)\]|:name:[ \t]++([^\n]++)")
_HTML_ID = regex(r"""\b(?:id|name)=["']([^"'\n]++)""")
_TITLE_MARKUP = regex(r":[\w:]{1,40}:(?=`)|\s<[^<>]*+>(?=`)|`_*+|[*\\]")
# What these add to a page has no anchor of its own.
_PLAIN_DIRECTIVES = frozenset(
    """note warning tip hint important caution attention danger error admonition seealso image figure code code-block
    sourcecode highlight literalinclude contents toctree versionadded versionchanged deprecated table list-table
    csv-table math replace unicode topic sidebar rubric container only index doctest currentmodule""".split()  # noqa: SIM905
)


def visible_text(passage: Passage) -> str:
    """Without samples, literals and comments."""
    text = passage.outside_samples
    text = _LITERAL.sub(as_hidden, text) if "``" in text else text
    comments: list[Span] = []
    for comment in _COMMENT.finditer(text):
        line_start = line_start_near(text, comment.start())
        if not text[line_start : comment.start()].strip() and (not comments or comments[-1].end < comment.start()):
            comments.append(Span(comment.start(), max(comment.end(), indented_block_end(text, line_start))))
    return hide(text, comments)


class RstLinks:
    unused: frozenset[int] = frozenset()

    def __init__(self, document: Document, page: Passage) -> None:
        self._document, self._page = document, page
        self.visible = visible_text(page)

    @cached_property
    def _targets(self) -> list[re.Match[str]]:
        return list(LABEL.finditer(self.visible))

    @cached_property
    def _interpreted(self) -> list[re.Match[str]]:
        return list(_INTERPRETED.finditer(self.visible)) if "`_" in self.visible or "_`" in self.visible else []

    @cached_property
    def _directives(self) -> list[re.Match[str]]:
        """Some are samples themselves; those inside another sample or a comment are left out."""
        body, text = self._page.body, self.visible
        return [
            match
            for match in _DIRECTIVE.finditer(body)
            if match.start() == 0 or (text[match.start() - 1] != HIDDEN and body[match.start() - 1].isspace())
        ]

    @cached_property
    def _headings(self) -> list[Heading]:
        body, headings = self._page.body, []
        for underline in _UNDERLINE.finditer(body):
            start = body.rfind("\n", 0, underline.start()) + 1
            title = body[start : underline.start()].strip()
            if title.strip(underline[1]) and len(underline[0].strip()) >= min(len(title), 4):
                headings.append((_TITLE_MARKUP.sub("", title), self._document.position(start)[0], ""))
        return headings

    def destinations(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[Form, tuple[int, int], str]]:
        for target in self._targets:
            after = _DESTINATION.match(self.visible, target.end())
            if after and not after[1].endswith("_") and after[1] != ".." and is_wanted(after[1]):
                yield "link", after.span(1), target[1]
        for match in self._interpreted:
            title, bracket, destination = match[1].rpartition("<")
            if match[2] and bracket and re.fullmatch(r"\S*[^\s_]>", destination) and not title[-1:].strip():
                yield "link", (match.end(1) - len(destination), match.end(1) - 1), title.strip()

    @cached_property
    def _names(self) -> set[str]:
        names = [re.sub(r"[`\\]", "", target[1]) for target in LABEL.finditer(self._page.body)]
        names += (text for text, _, _ in self._headings)
        names += (a or b for a, b in _OTHER_NAMES.findall(self.visible))
        names += (match["argument"] or "contents" for match in self._directives if match["name"] == "contents")
        names += re.findall(r"_`(?<!\w_`)([^`]{1,300}+)`", self.visible)
        for match in self._interpreted:
            if match[2] == "_" and match[1].endswith(">"):
                title, _, destination = match[1][:-1].rpartition("<")
                names.append(title or destination)
        return set(map(normal_name, names))

    def _references(self) -> Iterator[tuple[int, int]]:
        for match in self._interpreted:
            if match[2] == "_" and not match[1].endswith(">"):
                yield match.span(1)
            elif match[2] and match[1].endswith("_>") and "/" not in match[1].rpartition("<")[2]:
                yield match.start(1) + match[1].rfind("<") + 1, match.end(1) - 2
        text = _INTERPRETED.sub(as_hidden, self.visible) if _WORD_REFERENCE_END.search(self.visible) else ""
        for end in _WORD_REFERENCE_END.finditer(text):
            if word := _WORD_AT_END.search(text, max(0, end.start() - 80), end.start()):
                yield word.span()

    def other_links(self) -> Iterator[Link]:
        document, page = self._document, self._page
        yield from role_links(document, page, ROLE.finditer(self.visible))
        end = 0
        for match in self._directives:
            if match.start() >= end:
                line_start = line_start_near(page.body, match.start())
                end = indented_block_end(page.body, line_start) if match["name"] == "toctree" else match.end()
                yield from directive_links(document, page, match, end)
        for span in self._references():
            name = self.visible[slice(*span)]
            if "\n" not in name and HIDDEN not in name and normal_name(name.replace("\\", "")) not in self._names:
                yield link_at(document, page, "name", span, name if self.visible[span[1]] != "_" else "")

    def page(self, links: list[Link]) -> Page:
        body = self._page.body
        labels = [re.sub(r"[`\\]", "", target[1]) for target in LABEL.finditer(body)]
        labels += (name for _, name in _OTHER_NAMES.findall(body) if name)
        return Page(
            links,
            self._headings,
            _HTML_ID.findall(body) if "raw::" in body else (),
            list(map(normal_name, labels)),
            sorted(self._names),
            any(match["name"] not in _PLAIN_DIRECTIVES for match in self._directives),
        )
