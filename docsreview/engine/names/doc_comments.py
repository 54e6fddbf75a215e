"""Finding the few comments that a rule cares for, and the declarations beside them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.names.declarations import Declaration, Syntax
from docsreview.engine.names.languages import source_of
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.reading import PASSAGE_BREAK
from docsreview.engine.readers.source import SourceReading


class DocComment(NamedTuple):
    passage: Passage
    declaration: Declaration


def _parts_matching(reading: SourceReading, pattern: re.Pattern[str]) -> Iterator[int]:
    """The index of each passage in which a match ends. One search of all prose is far cheaper than one of each."""
    prose, position, number = reading.prose, 0, 0
    indexes: list[int] = []
    while found := pattern.search(prose, position):
        indexes = indexes or list(reading.places)
        number += prose.count(PASSAGE_BREAK, position, found.end())
        yield indexes[number]
        if (position := prose.find(PASSAGE_BREAK, found.end())) < 0:
            return


def _doc_comments_at(reading: SourceReading, syntax: Syntax, indexes: Iterable[int]) -> Iterator[DocComment]:
    for index in indexes:
        if reading.places[index] != "message" and (declaration := syntax.declaration_beside(reading, index)):
            yield DocComment(reading.passage_of_part(index), declaration)


def doc_comments_matching(
    document: Document, pattern: re.Pattern[str], unless: Callable[[SourceReading, int], bool] | None = None
) -> Iterator[DocComment]:
    if source := source_of(document):
        reading = source[0]
        indexes = (index for index in _parts_matching(reading, pattern) if not (unless and unless(reading, index)))
        yield from _doc_comments_at(*source, indexes)


def doc_comments_with(document: Document, texts: list[str]) -> Iterator[DocComment]:
    if source := source_of(document):
        reading = source[0]
        indexes = [index for index, place in reading.places.items() if place != "message"]
        indexes = [index for index in indexes if any(map(reading.parts[index].__contains__, texts))]
        yield from _doc_comments_at(*source, indexes)
