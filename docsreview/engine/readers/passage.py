"""A stretch of a file that is written for people: a page, a comment, a docstring or a message."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from docsreview.engine.findings import Place
from docsreview.engine.regexes import regex

HIDDEN = "\x01"
"""Stands for each character that is not prose. Unlike a space, it keeps the words on its two sides apart."""


class Span(NamedTuple):
    start: int
    end: int


class Sample(NamedTuple):
    """A block of code or output inside a passage."""

    start: int
    end: int
    language: str = ""


def hide(text: str, spans: Iterable[Span | Sample]) -> str:
    """`spans` are in order; what overlaps an earlier one is hidden once."""
    pieces: list[str] = []
    done = 0
    for span in spans:
        if span.end > done:
            start = max(span.start, done)
            pieces += text[done:start], HIDDEN * (span.end - start)
            done = span.end
    return "".join(pieces) + text[done:]


def as_hidden(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


_INLINE_CODE = regex(
    r"""
      `(?:``[^`]{1,300}+```|`.{1,300}?``|(?:[^`\n]|\n(?![ \t]*\n)){1,300}+`(?P<link>(?<=>`)_)?)
    | :(?:[\w.+-]{1,30}+:){1,3}+(?=`)
    | \{@(?:[^{}]|\{[^{}]{0,200}+\}){1,400}+\}
    | <(?P<tag>code|tt|kbd|samp|var|c|math)\b[^<>]{0,200}+>.{0,400}?</(?P=tag)>
    | \$(?:\$[^$]{1,1000}+\$\$|[^\s$][^$\n]{0,200}+(?<!\s)\$(?!\w))
    """,
    re.VERBOSE | re.DOTALL,
)
_NOT_WORDS = regex(
    r"""
      \](?:\((?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}+\)?|\[[^\[\]\n]{0,200}+\])  # a link's destination or label
    | \[\^[^\]\n]{1,80}+\] | \[[^\]\n]{1,200}+\](?:_|:[ \t]+\S+[/.\#]\S*)       # footnotes and definitions
    | \.\.[ ]+(?:_[^\n]*|(?:\|[^|\n]++\|[ ]+)?(?:[\w-]++:)++:(?:[ ]+\S++(?![^\n]))?)  # targets and directives
    | <(?:[/A-Za-z][^<>\n]{0,500}+(?:\n[^<>\n]{0,500}=[^<>\n]{0,500}+){0,20}+\s*>) # tags
    | &\#?\w{1,10};
    | \{[{%][^{}\n]{0,300}+\} | \{[^\s{}]{0,80}+\} | \$\{[^}\n]{0,200}+\}         # templates and placeholders
    | %(?:\(\w+\))?[-+\#0-9.*]*+[A-Za-z]\w*
    | [@\\](?:t?param(?:\[[\w, ]+\])?|throws|exception|see|ref|p|a|c|property|template)
        [ \t]++(?:\{[^\n]{0,200}?\}[ \t]++)?\S+
    | [@\\$]\w+
    | :(?:param|type|arg|keyword|raises?|[ic]?var)[ ][^:\n]{1,200}+:
    """,
    re.VERBOSE,
)
# Paths, addresses, qualified names, calls, flags and assignments, whole.
_CODE_TOKEN = regex(
    r"""(?<![^\s\x01(\["'*])(?:
          --?[A-Za-z][\w-]*+
        | [./~]++\w[^\s\x01]*+
        | [\w-]++(?:://|\.(?=\w)|::(?=\w)|=(?!\s)|@|\\|\#(?=\w)|\((?!s\))|\[|/[\w-]*+[/.](?=\w)|:(?=\w))[^\s\x01]*+
    )""",
    re.VERBOSE,
)
_COMMENT_IN_SAMPLE = regex(r"(?:#(?<!\S#)|//(?<!\S//)/*+)[ ]++([A-Za-z][^\n]*+)")
_LINE_OF_CODE = regex(
    r"""^[ \t]*+(?:
          (?=[^=(\n]*+[=(])(?:[^/\n]++|/(?!/))++(?:(?<=[;{])|(?<=[;{][ ])|(?<==[ ][\[(]))(?://[^\n]*+)?$
        | [\w.\[\]]++[ ]?(?:[-+*|:]?=|<<)[ ]?[\w.]*+[("'\[][^\n]*
        | (?:from[ ][\w.]+[ ]import|import[ ][\w.]+$|\#?include[ ]*[<"]|def[ ]\w+\(|\$[ ]\w)[^\n]*
    )""",
    re.VERBOSE | re.MULTILINE,
)


def _hidden_but_for_link_text(code: re.Match[str]) -> str:
    """The text of `this <address>`_ is prose. That of `this`_ is a key, which a fix would break."""
    shown = code[0][1 : code[0].rfind("<")] if code["link"] and "<" in code[0] else ""
    return f" {shown}".ljust(len(code[0]), HIDDEN) if shown else as_hidden(code)


def without_inline_code(text: str) -> str:
    """Hides what stands in a sentence but is not a word."""
    text = _LINE_OF_CODE.sub(as_hidden, _INLINE_CODE.sub(_hidden_but_for_link_text, text))
    return _CODE_TOKEN.sub(as_hidden, _NOT_WORDS.sub(as_hidden, text))


class Passage:
    """Its views all have the length of `raw`. Add `start` to an offset in any of them to get the file's."""

    def __init__(self, start: int, raw: str, place: Place) -> None:
        self.start, self.raw, self.place = start, raw, place

    @cached_property
    def body(self) -> str:
        """With comment markers and quotes as spaces."""
        return self.raw

    @cached_property
    def samples(self) -> list[Sample]:
        return []

    def is_in_sample(self, offset: int) -> bool:
        return self.outside_samples.startswith(HIDDEN, offset) and not self.body.startswith(HIDDEN, offset)

    @cached_property
    def outside_samples(self) -> str:
        return hide(self.body, self.samples)

    @cached_property
    def with_sample_comments(self) -> str:
        """Like `outside_samples`, but the samples' comments show."""
        pieces: list[str] = []
        done = 0
        text = self.outside_samples
        for sample in self.samples:
            for comment in _COMMENT_IN_SAMPLE.finditer(self.body, max(sample.start, done), sample.end):
                # The marker becomes a line start, so that commented-out code is known as such.
                pieces += text[done : comment.start(1) - 1], "\n", comment[1], "\n"
                done = comment.end() + 1
        return ("".join(pieces) + text[done:])[: len(text)]

    def escaped(self, text: str) -> str | None:
        """How `text` must be written here, or None where it cannot be."""
        return text
