"""Links and anchors in Markdown, MDX and notebooks.

The parser says what is code and what is a heading. Links are then found by pattern, because they also stand where
CommonMark sees none: in MkDocs' indented blocks, in MyST's fences, and between the tags of MDX.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from docsreview.engine.documents import Document
from docsreview.engine.links.addresses import unescaped
from docsreview.engine.links.directives import directive_links, role_links
from docsreview.engine.links.page import Form, Heading, Link, Page, given_id, link_at, normal_name
from docsreview.engine.readers.markdown import MarkdownPage
from docsreview.engine.readers.passage import HIDDEN, Span, as_hidden, hide
from docsreview.engine.readers.samples import find_samples
from docsreview.engine.regexes import regex

DESTINATION = regex(
    r"""\]\([ \t]*+\n?[ \t]*+
    (?: <([^<>\n]{1,2000}+)> | ((?:[^\s()\\]++|\\.|\([^\s()]{0,200}+\)){1,200}+) )
    (?: \s++(?:"[^"]{0,500}+"|'[^']{0,500}+'|\([^()]{0,500}+\)|=\d*x\d*) )? \s*+\)""",
    re.VERBOSE,
)
_DEFINITION = regex(
    r"""\n[ \t>]*+\[(?!\^)([^\[\]\n]{1,300}+)\]:[ \t]*+\n?[ \t]*+(?:<([^<>\n]++)>|(\S++))
    (?=[ \t]*+(?:["'(][^\n]*+)?(?:\n|\Z))""",
    re.VERBOSE,
)
_DEFINED_LABEL = regex(r"\[([^\[\]\n]{1,300}+)\]:")
_BRACKETED = regex(r"\[([^\[\]]{1,300}+)\]")
_REFERENCE = regex(r"\[(?<![\w\])\\\x01]\[)([^\[\]]{1,300}+)\]\[([^\[\]\n]{0,300}+)\](?![\[(\w])")
_TAG = regex(r"<([A-Za-z][\w.-]*+)\s[^<>]{1,4000}+>")
_ATTRIBUTE = regex(r"""\s(href|src|id|name)\s*+=\s*+(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s"'{>]++))""", re.IGNORECASE)
_LINKING_TAGS = frozenset({"a", "img", "source", "video", "audio"})
_HTML_HEADING = regex(r"<[hH][1-6]\b[^<>]{0,500}+>(.{1,1000}?)</[hH][1-6]>", re.DOTALL)
_HEADING_END = regex("</[hH]")
_INNER_HEADING = regex(r"^[ \t]*+#{1,6}[ \t]++([^\n]++)", re.MULTILINE)
_LAX_HEADING = regex(r"\n(?:#{1,6}+|(?=[^\n]{1,100}+\n[ ]{0,3}:[ ]))([^\n]++)")
_PLAIN_HEADING = regex(r"[A-Za-z][A-Za-z0-9]*+(?:[ -][A-Za-z0-9]++)*+")
_INNER_CODE = regex(r"``[^\n]{1,300}?``|`[^`\n]{1,300}+`")
_INNER_MARKUP = regex(r"<[^<>]*+>|\]\([^()]*+\)|[`*\[\]]")
_UNSHOWN = regex(
    r"<!--.*?(?:-->|\Z)|\{/\*(?!\s*#).*?(?:\*/\}|\Z)|\$\$[^$]{1,2000}+\$\$"
    r"|<(script|style|code)\b[^<>]{0,200}+>(?:[^<]++|<(?!/?\1\b))*+</\1>"
    r"|\{%-? *(?:highlight|comment)\b.*?(?:\{%-? *end|\Z)",
    re.DOTALL,
)
_ATTRIBUTE_ID = regex(r"""\{:?[^{}#\n]{0,80}?(?:#|\bid=["']?)([\w.:-]++)[^{}\n]{0,200}+\}""")
_MYST_LABEL = regex(r"\n[ \t]*+(?:\(([^()\n]{1,200}+)\)=|:?(?:name|label):[ \t]++([^\n]++))")
_MYST_ROLE = regex(r"\{(?:std:)?(?P<role>ref|numref|doc|download)\}`(?P<content>[^`]{1,400}+)`")
_MYST_DIRECTIVE = regex(r"(?:```|:::)\{(?P<name>[\w-]++)\}[ \t]*+(?P<argument>[^\n]*+)")
_FENCE_END = regex(r"\n[ \t]*+(?:```|:::)|\Z")
_FOOTNOTE = regex(r"\[\^([^\]\s]{1,80}+)\]:")
_PASTED_PAGE = regex(
    r"""(?: --8<--[ ]++["'] | \{\{\#include[ ]++ | <!--[ ]?@include:[ ]*+ | \{%-?[ ]*+include[\w-]*+\s++["']?
          | \{!\s*+ | \bfrom[ ]["'] )
    ([^\s"'{}:#]+?\.mdx?)\b""",
    re.VERBOSE,
)
# Components and template tags that only frame their content.
_FRAMES = (
    r"(?i:/|end|tab|badge|tip|image|img|figure|alert|note|hint|warning|caution|callout|details|raw|highlight|if|else"
    r"|info|danger)"
)
_BUILT_CONTENT = regex(
    rf"""\n(?:
        [ \t]*+(?: -+8<-+ | :::[ ]+(?!{_FRAMES})[A-Za-z_][\w.]*+(?![^\n]) | \[\[autodoc | <!--[ ]?@include | @\[?include
                 | (?:\{{\{{[%<]?+|\{{[%!]-?+)[ ]*+(?!{_FRAMES}) | <(?!{_FRAMES})[A-Z][a-z]\w*+[\s/>] )
      | [A-Z]++(?:_[A-Z]++){{2,}}+[ ]*+(?:\n|\Z) )""",
    re.VERBOSE,
)
_BUILT_BY_MYST = regex(r"\{(?:eval-rst|include|auto\w+|py:\w+|doxygen\w+|glossary)\}")
_FRONT_MATTER_KEY = regex(r"^([\w-]++)[ \t]*+[:=]([^\n]*+)", re.MULTILINE)


def opening_bracket(text: str, closing: int) -> int | None:
    """Where the bracket stands that the one at `closing` closes, within the paragraph."""
    depth, floor = 0, max(0, closing - 1000)
    position = closing
    while (opening := text.rfind("[", floor, position)) >= 0:
        depth += text.count("]", opening, position)
        if depth == 0:
            return None if text[opening - 1 : opening] == "\\" or "\n\n" in text[opening:closing] else opening
        depth, position = depth - 1, opening
    return None


class MarkdownLinks:
    def __init__(self, document: Document, page: MarkdownPage) -> None:
        self._document, self._page = document, page
        self._headings = list(page.structure.headings)
        self._outside_blocks, self.visible = self._read_structure()
        """The page with its comments hidden, and whatever code could be taken for a link."""

    def _read_structure(self) -> tuple[str, str]:
        page = self._page
        blocks, inline = [Span(0, page.front_matter_end)], list(page.structure.code_like_markup)
        for block in page.structure.blocks:
            blocks += [block.span] if page.is_code(block) else self._read_inside(block.span, inline)
        # A block leaves its last character, which may be the line feed that the next line's pattern starts with.
        text = hide(page.body, [Span(start, end - 1) for start, end in blocks])
        return text, _UNSHOWN.sub(as_hidden, hide(text, sorted(inline)))

    def _read_inside(self, span: Span, inline: list[Span]) -> list[Span]:
        """Reads a block that the parser did not enter, and gives the blocks of code in it."""
        text = self._page.body[span.start : span.end]
        if text.lstrip().startswith("<!--") and text.rstrip().endswith("-->"):
            return []
        opening = len(text.partition("\n")[0]) if text.startswith(("```", "~~~")) else 0
        start, text = span.start + opening, text[opening:].rstrip("`~\n") if opening else text
        samples = [each for each in find_samples(text) if not text.startswith("<pre", each.start)]
        text = hide(text, samples)
        inline += (Span(start + code.start(), start + code.end()) for code in _INNER_CODE.finditer(text))
        self._headings += ((start + h.start(1), _INNER_MARKUP.sub("", h[1])) for h in _INNER_HEADING.finditer(text))
        return [Span(start + each.start, start + each.end) for each in samples]

    def _link(self, form: Form, span: tuple[int, int], title: str = "") -> Link:
        return link_at(self._document, self._page, form, span, title)

    @cached_property
    def _definitions(self) -> list[tuple[str, tuple[int, int]]]:
        """Each label, with the span of its destination."""
        if "]:" not in self.visible:
            return []
        body = "\n" + self._page.body
        return [
            (normal_name(body[slice(*match.span(1))]), (match.start(last) - 1, match.end(last) - 1))
            for match in _DEFINITION.finditer("\n" + self.visible)
            for last in [2 if match[2] else 3]
        ]

    @cached_property
    def unused(self) -> set[int]:
        """Where the destinations of the definitions start that nothing refers to."""
        brackets = _BRACKETED.finditer(self.visible) if self._definitions else ()
        mentions = Counter(normal_name(self._page.body[slice(*match.span(1))]) for match in brackets)
        return {start for label, (start, _) in self._definitions if mentions[label] < 2}

    @cached_property
    def _attributes(self) -> list[tuple[str, str, tuple[int, int]]]:
        """Tag, attribute, and the span of its value."""
        return [
            (tag[1], attribute[1].lower(), attribute.span(attribute.lastindex or 0))
            for tag in _TAG.finditer(self.visible)
            for attribute in _ATTRIBUTE.finditer(self.visible, *tag.span())
        ]

    def destinations(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[Form, tuple[int, int], str]]:
        """The form, span and title of each link that has a destination. Some that are not wanted are left out."""
        text, body = self.visible, self._page.body
        # Most links are a table of contents, and every renderer gives a heading of plain words the same anchor.
        plain = (heading for _, heading in self._headings if _PLAIN_HEADING.fullmatch(heading))
        surely_fine = {f"#{heading.lower().replace(' ', '-')}" for heading in plain}
        for match in DESTINATION.finditer(text):
            if match[2] in surely_fine or not is_wanted(match[1] or match[2]):
                continue
            opening = opening_bracket(text, match.start())
            if opening is None or text[match.start() - 1] == "\\":
                continue
            before, span = text[opening - 1 : opening], match.span(1 if match[1] else 2)
            # `table[row](column)` is a formula, or code that nobody marked.
            if not (before.isalnum() or before in ("]", "_")) or re.search("[/#]|\\.[a-z]", text[slice(*span)]):
                yield "image" if before == "!" else "link", span, body[opening + 1 : match.start()]
        if self._definitions:
            for label, span in self._definitions:
                # `[note]: word` that nothing uses is a way to write a comment.
                if span[0] not in self.unused or re.search(r"\w[/.#]\w", text[slice(*span)]):
                    yield "link", span, label
        for tag, attribute, span in self._attributes:
            if attribute in ("href", "src") and tag.lower() in _LINKING_TAGS:
                yield "html", span, ""

    def _undefined_references(self) -> Iterator[Link]:
        if "][" not in self.visible:
            return
        body = self._page.body
        # What a macro completes, as in `[label]: {{ base }}/page`, is no definition until the page is built.
        defined = {normal_name(label) for label in _DEFINED_LABEL.findall(body)}
        for match in _REFERENCE.finditer(self.visible):
            title, span = body[slice(*match.span(1))], match.span(2 if match[2] else 1)
            label = body[slice(*span)]
            is_whole = "\n" not in label and self._page.raw.startswith(label, span[0])
            if is_whole and normal_name(label) not in defined and normal_name(title) not in defined:
                yield self._link("label", span, title)

    def _myst_links(self) -> Iterator[Link]:
        body = self._page.body
        if "{" not in body:  # One character is far quicker to search for than two.
            return
        if "}`" in body:
            yield from role_links(self._document, self._page, _MYST_ROLE.finditer(self._outside_blocks))
        if "`{" in body or ":{" in body:
            end = 0
            for match in _MYST_DIRECTIVE.finditer(body):
                # One that is shown as a sample has hidden text before it.
                line_start = body.rfind("\n", max(0, match.start() - 200), match.start())
                if match.start() >= end and (self._outside_blocks[max(0, line_start)] != HIDDEN or line_start < 0):
                    closing = _FENCE_END.search(body, match.end()) if match["name"] == "toctree" else None
                    end = closing.start() if closing else match.end()
                    yield from directive_links(self._document, self._page, match, end)

    def other_links(self) -> Iterator[Link]:
        yield from self._undefined_references()
        yield from self._myst_links()

    def _all_headings(self) -> Iterator[Heading]:
        found = self._headings
        if _HEADING_END.search(self.visible):
            found = found + [
                (match.start(), unescaped(re.sub("<[^<>]*+>", "", self._page.body[slice(*match.span(1))])))
                for match in _HTML_HEADING.finditer(self.visible)
            ]
        line, counted = 1, 0
        for offset, text in sorted(found):
            line, counted = line + self._document.text.count("\n", counted, offset), offset
            yield text, line, given_id(text)

    def _lax_headings(self) -> list[str]:
        parsed = {offset for offset, _ in self._headings}
        lines = (line[1] for line in _LAX_HEADING.finditer("\n" + self._page.body) if line.start() not in parsed)
        return [_INNER_MARKUP.sub("", line).strip() for line in lines]

    def page(self, links: list[Link]) -> Page:
        body, text = self._page.body, self.visible
        ids = [body[slice(*span)] for _, attribute, span in self._attributes if attribute in ("id", "name")]
        ids += _ATTRIBUTE_ID.findall(text) if "{" in text else ()
        ids += (
            f"{kind}{note}"
            for note in (_FOOTNOTE.findall(text) if "^" in text else ())
            for kind in ("fn:", "fn-", "fnref:", "fnref-")
        )
        has_labels = ")=" in body or ("{" in body and ("`{" in body or ":{" in body))
        labels = [normal_name(a or b) for a, b in _MYST_LABEL.findall("\n" + body)] if has_labels else []
        if "{eval-rst}" in body:
            labels += map(normal_name, re.findall(r"\.\. _([^:\n]{1,200}+):", body))
        keys = _FRONT_MATTER_KEY.findall(body, 0, self._page.front_matter_end)
        is_open = bool(
            _BUILT_CONTENT.search("\n" + self._outside_blocks) or (has_labels and _BUILT_BY_MYST.search(body))
        )
        if is_open:
            links += (self._link("paste", match.span(1)) for match in _PASTED_PAGE.finditer(body))
        return Page(
            links,
            list(self._all_headings()),
            ids,
            labels,
            [label for label, _ in self._definitions],
            is_open,
            {key: value.strip().strip("\"'") for key, value in keys},
            self._lax_headings(),
        )
