"""Whether an edited file still parses, and whether the edit reached beyond its prose.

A file that was at fault before is held only to being no worse.
"""

import ast
import json
import re
import tomllib
import warnings
from collections.abc import Callable
from functools import lru_cache
from itertools import compress, count
from operator import ne

import yaml

from docsreview.engine import readers
from docsreview.engine.fixing.layout import is_markdown, may_have_tables
from docsreview.engine.fixing.tables import is_well_formed, tables_in
from docsreview.engine.readers.reading import PageReading, ReadError, Reading
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.text import decode, printable, with_plain_line_ends

_FRONT_MATTER = re.compile(r"---[ \t]*+\n(.*?\n)---[ \t]*+(?:\n|\Z)", re.DOTALL)
# Comments that a program obeys.
_DIRECTIVE = re.compile(r"^[ \t]*+(?:#!/|//go:|// \+build )[^\n]*+", re.MULTILINE)
_CLOSERS = {'"': '"', "'": "'", "`": "`", "/": "*/"}
_FENCE = re.compile(r"^[ \t>]*+(`{3,}+(?![^\n]*`)|~{3,}+)([^\n]*+)", re.MULTILINE)


def plain_text(data: bytes) -> str:
    return with_plain_line_ends(decode(data).text)


@lru_cache(maxsize=2)
def _reading(path: str, text: str) -> Reading:
    """Every question is asked of one file before and after, and then of the next."""
    return readers.read(path, text, is_test=False)


def _python(text: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        ast.parse(text)


def _yaml(text: str) -> None:
    # Events only: nothing is constructed, and no alias is expanded.
    for _ in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        pass


def _front_matter(text: str) -> None:
    if found := _FRONT_MATTER.match(text):
        _yaml(found[1])


def _fences(text: str) -> None:
    opened = ""
    for fence, rest in _FENCE.findall(text):
        if not opened:
            opened = fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    if opened:
        raise ValueError("a block of code is never closed")


_PARSERS: dict[str, tuple[Callable[[str], object], ...]] = {
    **dict.fromkeys(("py", "pyi"), (_python,)),
    **dict.fromkeys(("json", "ipynb"), (json.loads,)),
    **dict.fromkeys(("yaml", "yml"), (_yaml,)),
    **dict.fromkeys(("md", "markdown", "mdx"), (_front_matter, _fences)),
    "toml": (tomllib.loads,),
}


def _complaint(parse: Callable[[str], object], text: str) -> str:
    try:
        parse(printable(text))
    except SyntaxError as error:
        return f"{error.msg} on line {error.lineno}"
    except (ValueError, yaml.YAMLError, RecursionError, MemoryError) as error:
        return " ".join(str(error).split())[:200] or "it nests too deeply"
    return ""


def _malformed_tables(path: str, text: str) -> int:
    lines = text.split("\n") if may_have_tables(path, text) else []
    return sum(not is_well_formed(table, lines) for table in tables_in(lines, is_markdown=is_markdown(path)))


def _loose_ends(reading: SourceReading) -> tuple[int, ...]:
    """How many of each bracket, and how many strings and comments, stay open."""
    code = "".join(reading.parts[::2])
    # Only at the end of its line, or of the file, does a string or a comment stop without being closed.
    last = (part for part, after in zip(reading.parts[1::2], reading.parts[2::2], strict=True) if after[:1] in "\n")
    unclosed = sum(not part[1:].endswith(_CLOSERS[part[0]]) for part in last if part.startswith(('"', "'", "`", "/*")))
    brackets = (code.count(opening) - code.count(closing) for opening, closing in ("()", "[]", "{}"))
    return unclosed, code.count("*/"), *brackets


def syntax_fault(path: str, before: str, after: str) -> str:
    """What the edit broke, or nothing."""
    parsers = _PARSERS.get(readers.suffix_of(path), ())
    is_parsed = bool(parsers)
    for parse in parsers:
        if complaint := _complaint(parse, after):
            if not _complaint(parse, before):
                return complaint
            is_parsed = False
    old, new = (_reading(path, text) for text in (before, after))
    if not is_parsed and isinstance(old, SourceReading) and isinstance(new, SourceReading):
        pairs = zip(_loose_ends(old), _loose_ends(new), strict=True)
        if any(now not in (was, 0) for was, now in pairs):
            return "a bracket, a string or a comment is left open"
    has_tables = isinstance(new, PageReading) or readers.suffix_of(path) == "py"
    if has_tables and (malformed := _malformed_tables(path, after)) and malformed > _malformed_tables(path, before):
        return "the cells of a table no longer fit its columns"
    return ""


def _program(path: str, text: str) -> object:
    """All of a file that is not prose."""
    reading = _reading(path, text)
    if not isinstance(reading, SourceReading):
        try:
            return reading.code
        except ReadError:
            return text
    kept = (
        "".join(_DIRECTIVE.findall(part)) if reading.places.get(index) in ("comment", "docstring") else part
        for index, part in enumerate(reading.parts)
    )
    return [line.rstrip() for line in "".join(kept).split("\n") if line.strip()]


def _is_plain_comment(reading: SourceReading, index: int) -> bool:
    part = reading.parts[index]
    return part.startswith(reading.language.comment_openers) and not _DIRECTIVE.search(part)


def changes_program(path: str, before: str, after: str) -> bool:
    """Whether more differs than pages, comments and docstrings."""
    old, new = (_reading(path, text) for text in (before, after))
    if isinstance(old, SourceReading) and isinstance(new, SourceReading) and len(old.parts) == len(new.parts):
        # As a rule a few comments differ, and nothing else needs a look.
        differing = compress(count(), map(ne, old.parts, new.parts))
        if all(at % 2 and _is_plain_comment(old, at) and _is_plain_comment(new, at) for at in differing):
            return False
    return _program(path, before) != _program(path, after)
