"""AsciiDoc."""

import re
from functools import cached_property

from docsreview.engine.readers.passage import Passage, Sample, as_hidden, hide
from docsreview.engine.readers.reading import PageReading
from docsreview.engine.regexes import regex

_BLOCK = regex(
    r"""
      ^(-{4,}|\.{4,}|\+{4,}|```)[\w ]*+\n.*?(?:^\1[ \t]*$|\Z)   # listings, literals and passthroughs
    | ^\[(?:source|listing|literal)[^\n]*+(?:\n(?![-.]{4})[^\n]++)*+
    | (?<=\n\n)[ \t]++[^\s*.-][^\n]*+(?:\n[^\n]++)*+            # an indented paragraph is literal
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_MARKUP = regex(
    r"^:[\w!-]++:[^\n]*|^\[[^\n]*\]$|\[\[[^\[\]\n]{1,200}+\]\]|<<[^,>\n]{1,200}+|(?<!\w)[a-z]++::?[^\s\[]{0,500}+(?=\[)"
    r"|(?<!\w)\+[^\s+][^+\n]{0,200}+\+",
    re.MULTILINE,
)


class AsciiDocPage(Passage):
    @cached_property
    def samples(self) -> list[Sample]:
        return [Sample(*block.span()) for block in _BLOCK.finditer(self.body)]

    @cached_property
    def outside_samples(self) -> str:
        return _MARKUP.sub(as_hidden, hide(self.body, self.samples))


class AsciiDocReading(PageReading):
    passage_type = AsciiDocPage
