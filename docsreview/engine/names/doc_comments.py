"""Finding the few comments that a rule cares for, and the declarations beside them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.names.declarations import Declaration
from docsreview.engine.names.languages import source_of
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.reading import PASSAGE_BREAK
from docsreview.engine.readers.source import SourceReading


class DocComment(NamedTuple):
    passage: Passage
    declaration: Declaration


def parts_matching(reading: SourceReading, pattern: re.Pattern[str]) -> Iterator[int]:
    """The index of each passage in which a match ends. One search of all prose is far cheaper than one of each."""
    prose, position, number = reading.prose, 0, 0
    indexes: list[int] = []
    while found := pattern.search(prose, position):
        indexes = indexes or list(reading.places)
        number += prose.count(PASSAGE_BREAK, position, found.end())
        yield indexes[number]
        if (position := prose.find(PASSAGE_BREAK, found.end())) < 0:
            return


def doc_comments_matching(document: Document, pattern: re.Pattern[str]) -> Iterator[DocComment]:
    if source := source_of(document):
        reading, syntax = source
        for index in parts_matching(reading, pattern):
            if reading.places[index] != "message" and (declaration := syntax.declaration_beside(reading, index)):
                yield DocComment(reading.passage_of_part(index), declaration)
