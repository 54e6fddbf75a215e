"""Qualified references in prose: `Owner.member`, `a::b`, `Owner#member`, and the imports of Python samples."""

from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.regexes import regex

Chain = tuple[str, ...]
OWN_TYPE = "#"
"""Opens the chain of a Javadoc link to a member of the file's own types."""

# Each opens with a plain character, so that the search skips from one to the next.
_TAILS = [regex(rf"{mark}(?<=\w{mark})[A-Za-z_]\w*+(?:(?:\.|::|#)[A-Za-z_]\w*+)*+") for mark in (r"\.", "::", "#")]
_HEAD_BACKWARDS = regex(r"\w{1,100}+(?![\w/\\@$%-]|\.[\w)\]]|:{2}|#\w|>-)")
_OWN_MEMBER = regex(r"#(?:(?<=link #)|(?<=linkplain #)|(?<=@see #))(\w+)")
_IMPORT = regex(r"from ([A-Za-z_]\w*+(?:\.\w++)*+) import (\([\w\s,.]{1,2000}+\)|[\w ,]++)")
_IMPORTED = regex(r"(?:\A\(?|,)[\s.]*+(\w+)(?=\s*+(?:[,)]|as |\Z))")
_DIRECTIVE = regex(r"\.\. (?:py:)?(?:class|function|method|attribute|data|exception|module):: *(?:\w+\.)*(\w+)")
_NAME = regex(r"\w+")


class Reference(NamedTuple):
    chain: Chain
    starts: tuple[int, ...]
    """The offset of each name in the chain."""
    is_import: bool = False


def _named(text: str, start: int, end: int) -> tuple[Chain, tuple[int, ...]]:
    names = list(_NAME.finditer(text, start, end))
    return tuple(name[0] for name in names), tuple(name.start() for name in names)


def _qualified_spans(text: str) -> Iterator[tuple[int, int]]:
    backwards = text[::-1]
    for pattern in _TAILS:
        for tail in pattern.finditer(text):
            if head := _HEAD_BACKWARDS.match(backwards, len(text) - tail.start()):
                yield len(text) - head.end(), tail.end()


def _special_references(text: str) -> Iterator[Reference]:
    for member in _OWN_MEMBER.finditer(text):
        yield Reference((OWN_TYPE, member[1]), (member.start(), member.start(1)))
    for statement in _IMPORT.finditer(text):
        module, starts = _named(text, *statement.span(1))
        for name in _IMPORTED.finditer(statement[2]):
            yield Reference((*module, name[1]), (*starts, statement.start(2) + name.start(1)), is_import=True)


def references_in(text: str) -> list[Reference]:
    qualified = [Reference(*_named(text, *span)) for span in _qualified_spans(text)]
    return [*_special_references(text), *qualified]


def documented_objects(document: Document) -> str:
    """Sphinx lets a page declare an interface that no code defines, and references to it resolve."""
    return " ".join(sorted(set(_DIRECTIVE.findall(document.reading.prose))))


def distinct_references(document: Document) -> str:
    """Each with dots between its names. A link to a member that the file's own code has is left out."""
    prose = document.reading.prose
    found = {prose[start:end].replace("::", ".").replace("#", ".") for start, end in _qualified_spans(prose)}
    found.update(f"{OWN_TYPE}.{name}" for name in _OWN_MEMBER.findall(prose) if name not in document.names)
    found.update(
        f"{module}.{name}" for module, listed in set(_IMPORT.findall(prose)) for name in _IMPORTED.findall(listed)
    )
    return " ".join(sorted(found))
