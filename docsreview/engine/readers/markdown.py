"""Markdown and MDX, parsed by pulldown-cmark."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

from docsreview.engine.readers.passage import Passage, Sample, Span, hide
from docsreview.engine.readers.reading import PageReading
from docsreview.engine.readers.samples import find_samples
from docsreview.engine.regexes import regex
from docsreview.engine.text import printable

Event = tuple[Any, dict[str, int]]

_NON_ASCII = regex(r"[^\x00-\x7f]+")
# What MkDocs and HTML containers indent is prose, though CommonMark reads it as code.
_CONTAINER = regex(r"""[ \t]*+(?:!!!|\?\?\?|===\+? ["']|:[ \t]|</?[A-Za-z])""")
_PROSE_DIRECTIVE = regex(
    r"\{(?:note|warning|tip|hint|important|caution|attention|danger|error|seealso|admonition|dropdown|topic|sidebar"
    r"|margin|card|grid|tab|figure|list-table|version|deprecated|eval-rst|glossary)"
)
# Each opens with a plain character, which is many times faster to search for than a choice.
_MACHINE_TEXT = (
    re.compile(r"<(?:(?<![^\n]<)|(?<=  <)|(?<=><))(script|style|pre)\b.*?(?:</\1>|\Z)", re.DOTALL),
    re.compile(r"\{%-? *(?:highlight|raw)\b.*?(?:\{%-? *end|\Z)", re.DOTALL),
    re.compile(r"""\n(?:import|export) [^\n]*+(?<=[;'"{])"""),
)
_FRONT_MATTER = regex(r"\A(---|\+\+\+)[ \t]*\n.*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
_FRONT_MATTER_PROSE = regex(r"^(?:title|description|summary) ?[:=]([^\n]*)", re.MULTILINE)


def _character_offsets(text: str) -> Callable[[int], int]:
    """Turns an offset in the UTF-8 bytes of `text`, on a boundary between characters, into one in `text`."""
    if text.isascii():
        return int
    wide = [(run.start() + n, len(c.encode()) - 1) for run in _NON_ASCII.finditer(text) for n, c in enumerate(run[0])]
    surplus = list(accumulate((extra for _, extra in wide), initial=0))
    byte_ends = [offset + 1 + total for (offset, _), total in zip(wide, surplus[1:], strict=True)]
    return lambda offset: offset - surplus[bisect_right(byte_ends, offset)]


class MarkdownPage(Passage):
    indents_code = True

    @cached_property
    def front_matter_end(self) -> int:
        front_matter = _FRONT_MATTER.match(self.body)
        return front_matter.end() if front_matter else 0

    @cached_property
    def markdown(self) -> str:
        """What the parser is given: `body`, with empty lines in place of the front matter."""
        return "\n" * self.front_matter_end + printable(self.body[self.front_matter_end :])

    @cached_property
    def events(self) -> list[Event]:
        """The parser's events. `span` turns their byte ranges into offsets."""
        import pyromark

        options = pyromark.Options
        extensions = options.ENABLE_TABLES | options.ENABLE_FOOTNOTES | options.ENABLE_TASKLISTS
        events: Any = pyromark.events_with_range(self.markdown, options=extensions)
        return list(events)

    @cached_property
    def _offset(self) -> Callable[[int], int]:
        return _character_offsets(self.markdown)

    def span(self, byte_range: dict[str, int]) -> Span:
        return Span(self._offset(byte_range["start"]), self._offset(byte_range["end"]))

    @cached_property
    def samples(self) -> list[Sample]:
        samples = [Sample(*match.span()) for pattern in _MACHINE_TEXT for match in pattern.finditer(self.body)]
        block_start = 0
        for event, byte_range in self.events:
            opened = event.get("Start") if type(event) is dict else None
            if opened in ("Paragraph", "HtmlBlock"):
                block_start = byte_range["start"]
                if opened == "HtmlBlock":
                    samples += self._samples_inside(self.span(byte_range))
            elif type(opened) is dict and (block := opened.get("CodeBlock")):
                span = self.span(byte_range)
                if block == "Indented":
                    is_code = self.indents_code and not _CONTAINER.match(self.body, self._offset(block_start))
                    samples += [Sample(*span)] if is_code else self._samples_inside(span)
                elif _PROSE_DIRECTIVE.match(block["Fenced"]):
                    start = self.body.index("{", span.start)
                    end = start + len(self.body[start : span.end].rstrip("`~ \n"))
                    samples += [
                        Sample(span.start, start),
                        *self._samples_inside(Span(start, end)),
                        Sample(end, span.end),
                    ]
                else:
                    samples.append(Sample(*span, block["Fenced"].strip("{}").partition(" ")[0]))
        return sorted(samples)

    def _samples_inside(self, span: Span) -> list[Sample]:
        found = find_samples(self.body[span.start : span.end])
        return [Sample(span.start + start, span.start + end, language) for start, end, language in found]

    @cached_property
    def outside_samples(self) -> str:
        edges = [0]
        for value in _FRONT_MATTER_PROSE.finditer(self.body, 0, self.front_matter_end):
            edges += value.span(1)
        edges.append(self.front_matter_end)
        spans: list[Span | Sample] = [*map(Span, edges[::2], edges[1::2]), *self.samples, *self._links_by_label()]
        return hide(self.body, sorted(spans))

    def _links_by_label(self) -> Iterator[Span]:
        """Their text is the key to their definition, so a fix to it would break them."""
        for event, byte_range in self.events if "]:" in self.body else ():
            opened = event.get("Start") if type(event) is dict else None
            if type(opened) is dict and opened.get("Link", {}).get("link_type") in ("Shortcut", "Collapsed"):
                yield self.span(byte_range)


class MdxPage(MarkdownPage):
    indents_code = False


class MarkdownReading(PageReading):
    passage_type = MarkdownPage


class MdxReading(PageReading):
    passage_type = MdxPage
