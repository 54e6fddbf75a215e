"""Markdown and MDX, parsed by pulldown-cmark."""

import re
from functools import cached_property

from docsreview.engine.readers.commonmark import Block, Structure, structure_of
from docsreview.engine.readers.passage import Passage, Sample, Span, hide
from docsreview.engine.readers.reading import PageReading
from docsreview.engine.readers.samples import find_samples
from docsreview.engine.regexes import regex
from docsreview.engine.text import printable

# What MkDocs and HTML containers indent is prose, though CommonMark reads it as code.
_CONTAINER = regex(r"""[ \t]*+(?:!!!|\?\?\?|===\+? ["']|:[ \t]|</?[A-Za-z])""")
_PROSE_DIRECTIVE = regex(
    r"\{(?:note|warning|tip|hint|important|caution|attention|danger|error|seealso|admonition|dropdown|topic|sidebar"
    r"|margin|card|grid|tab|figure|list-table|version|deprecated|eval-rst|glossary)"
)
# Each opens with a plain character, which is many times faster to search for than a choice.
_MACHINE_TEXT = (
    regex(r"<(?:(?<![^\n]<)|(?<=  <)|(?<=><))(script|style|pre)\b.*?(?:</\1>|\Z)", re.DOTALL),
    regex(r"\{%-? *(?:highlight|raw)\b.*?(?:\{%-? *end|\Z)", re.DOTALL),
    regex(r"""\n(?:import|export) [^\n]*+(?<=[;'"{])"""),
)
_FRONT_MATTER = regex(r"\A(---|\+\+\+)[ \t]*\n.*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
_FRONT_MATTER_PROSE = regex(r"^(?:title|description|summary) ?[:=]([^\n]*)", re.MULTILINE)


class MarkdownPage(Passage):
    indents_code = True

    @cached_property
    def front_matter_end(self) -> int:
        front_matter = _FRONT_MATTER.match(self.body)
        return front_matter.end() if front_matter else 0

    @cached_property
    def structure(self) -> Structure:
        """The parser is given empty lines in place of the front matter."""
        return structure_of("\n" * self.front_matter_end + printable(self.body[self.front_matter_end :]))

    @cached_property
    def samples(self) -> list[Sample]:
        samples = [Sample(*match.span()) for pattern in _MACHINE_TEXT for match in pattern.finditer(self.body)]
        for block in self.structure.blocks:
            span = block.span
            if self.is_code(block):
                samples.append(Sample(*span, block.info.strip("{}").partition(" ")[0]))
            elif block.kind == "fenced":
                start = max(span.start, self.body.find("{", *span))  # An entity may stand for it.
                end = start + len(self.body[start : span.end].rstrip("`~ \n"))
                samples += [Sample(span.start, start), *self._samples_inside(Span(start, end)), Sample(end, span.end)]
            else:
                samples += self._samples_inside(span)
        return sorted(samples)

    def is_code(self, block: Block) -> bool:
        """What is not may still hold samples."""
        if block.kind == "fenced":
            return not (block.info.startswith("{") and _PROSE_DIRECTIVE.match(block.info))
        return block.kind == "indented" and self.indents_code and not _CONTAINER.match(self.body, block.after)

    def _samples_inside(self, span: Span) -> list[Sample]:
        found = find_samples(self.body[span.start : span.end])
        return [Sample(span.start + start, span.start + end, language) for start, end, language in found]

    @cached_property
    def outside_samples(self) -> str:
        edges = [0]
        for value in _FRONT_MATTER_PROSE.finditer(self.body, 0, self.front_matter_end):
            edges += value.span(1)
        edges.append(self.front_matter_end)
        # The text of a link by label is the key to its definition, so a fix to it would break the link.
        spans: list[Span | Sample] = [
            *map(Span, edges[::2], edges[1::2]),
            *self.samples,
            *self.structure.links_by_label,
        ]
        return hide(self.body, sorted(spans))


class MdxPage(MarkdownPage):
    indents_code = False


class MarkdownReading(PageReading):
    passage_type = MarkdownPage


class MdxReading(PageReading):
    passage_type = MdxPage
