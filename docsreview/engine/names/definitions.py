"""Finding where a real name is defined, to show it as evidence."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.names.languages import SYNTAXES
from docsreview.engine.names.spelling import key_of, spans_of_word
from docsreview.engine.readers import language_of, suffix_of
from docsreview.engine.readers.languages import PYTHON
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.text import printable
from docsreview.engine.vocabulary import code_census

Search = tuple[tuple[str, ...], str]
"""The files to look in, and the name to look for."""

_MOST_FILES = 8
_MOST_PLACES = 100
_LONGEST_LINE = 200
_KEYWORD = regex(
    r"\b(?:def|class|struct|enum|union|interface|trait|type|fn|func(?: \([^()]*\))?|function\*?|define|using|namespace"
    r"|mod|message|rpc|record|const|let|var|static)\s+\Z"
)
_TYPE_BEFORE = regex(
    r"\s*+(?!case\b|delete\b|yield\b|return\b|new\b|throw\b|else\b|import\b|from\b|await\b|raise\b)"
    r"[\w:<>,\[\] *&]*[\w>\]*&] [*&]*\Z"
)
_METHOD_AFTER = regex(r"\??(?:<[^()]*>)?\([^()]*\)(?:: \w| \{)")
_PARAMETER_LIST = regex(r"\s*(?:async |pub |export )?(?:def|fn|func|function) ")
_COMMENT = regex(r"\s*(?://|/?\*|#(?!\s*define)|>>>)")
USED, ASSIGNED, TYPED, DECLARED = range(4)


class Definition(NamedTuple):
    certainty: int
    path: str
    line: int
    text: str

    @property
    def verb(self) -> str:
        return "used" if self.certainty == USED else "defined"

    def place_seen_from(self, path: str) -> str:
        return f"on line {self.line}" if path == self.path else f"in {self.path}:{self.line}"

    def as_evidence(self, name: str) -> Evidence:
        return Evidence(f"{name} is {self.verb} here", self.text, self.path, self.line)


def _certainty(before: str, after: str) -> int:
    if _COMMENT.match(before):
        return USED - 1
    if _KEYWORD.search(before):
        return TYPED if after.startswith(";") else DECLARED
    if _TYPE_BEFORE.match(re.split("[(,{;]", before)[-1]) and after.lstrip().startswith(("(", "=", ";", ",", ")", "{")):
        return TYPED
    if not before.strip() and _METHOD_AFTER.match(after):
        return TYPED
    if before.endswith(("(", ", ")) and _PARAMETER_LIST.match(before):
        return ASSIGNED
    return ASSIGNED if before.strip() in ("", "self.", "this.") and re.match(r"\??\s*[:=,]|\s+[\w*\[]", after) else USED


def _places(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for start, end in islice(spans, _MOST_PLACES):
        before = text[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
        yield _certainty(before, text[end : end + _LONGEST_LINE].partition("\n")[0]), -start


def certainty_in_line(line: str, name: str) -> int:
    """Less than USED when the line is a comment, or lacks the name."""
    return max(_places(line, spans_of_word(line, name)), default=(USED - 1,))[0]


def _definition_at(document: Document, offset: int, certainty: int) -> Definition:
    line, column = document.position(offset)
    start = offset - min(column - 1, _LONGEST_LINE // 2)
    text = document.text[start : start + _LONGEST_LINE].partition("\n")[0]
    return Definition(certainty, document.path, line, printable(text.strip()))


def declaration_evidence(document: Document, name: str, offset: int) -> Evidence:
    """Shows the line with the name, which attributes and template parameters may stand above."""
    named = document.text.find(name, offset, offset + 5 * _LONGEST_LINE)
    return _definition_at(document, max(offset, named), DECLARED).as_evidence(name)


def _triple_quotes(document: Document) -> list[int]:
    return [quotes.start() for quotes in re.finditer('"""', document.text)]


def _is_in_docstring(document: Document, offset: int) -> bool:
    return bisect_left(document.fact(_triple_quotes), offset) % 2 == 1


def definition_in(document: Document, name: str) -> Definition | None:
    """The first of the places that look most like a definition."""
    spans = ((start, start + len(name)) for start in document.occurrences.of(name))
    places = list(_places(document.text, spans))
    language = language_of(document.path)
    if language not in SYNTAXES or language is PYTHON:
        # No type stands before a name there, so that is a sentence.
        places = [(USED if certainty == TYPED else certainty, at) for certainty, at in places]
    in_code = (
        place
        for place in sorted(places, reverse=True)
        if not (language is PYTHON and _is_in_docstring(document, -place[1]))
    )
    best = next(in_code, None)
    return _definition_at(document, -best[1], best[0]) if best else None


def _definitions_in(document: Document, names: list[str]) -> dict[str, Definition]:
    return {name: found for name in names if (found := definition_in(document, name))}


def _likely_homes(repository: Repository, name: str, holders: tuple[str, ...]) -> list[str]:
    """The few files that are worth opening to find the definition."""
    key = key_of(name)

    def unlikeliness(path: str) -> tuple[bool, ...]:
        stem = key_of(path.rpartition("/")[2].partition(".")[0])
        is_header = suffix_of(path) in ("h", "hpp", "cuh")
        return repository.roles[path] != "own", language_of(path) is None, stem != key, stem not in key, not is_header

    return sorted(filter(repository.roles.__contains__, holders), key=unlikeliness)[:_MOST_FILES]


def definitions_among(repository: Repository, searches: Iterable[Search], use: str) -> dict[Search, Definition]:
    """The best definition of each name among the files that are given with it."""
    homes = {(paths, name): _likely_homes(repository, name, paths) for paths, name in searches}
    wanted = defaultdict(set)
    for (_, name), paths in homes.items():
        for path in paths:
            wanted[path].add(name)
    found = repository.each(_definitions_in, {path: sorted(names) for path, names in wanted.items()}, use)
    best = {}
    for search, paths in homes.items():
        if places := [found[path][search[1]] for path in paths if search[1] in found.get(path, ())]:
            best[search] = max(places, key=lambda place: place.certainty)
    return best


def find_definitions(repository: Repository, names: set[str], use: str) -> dict[str, Definition]:
    """The best definition of each name in the whole repository."""
    holders = defaultdict(list)
    for path, held in repository.shared(code_census).files_with(names, use).items():
        for name in held:
            holders[name].append(path)
    found = definitions_among(repository, [(tuple(paths), name) for name, paths in holders.items()], use)
    return {name: definition for (_, name), definition in found.items()}


def with_definition(finding: Finding, name: str, definition: Definition | None) -> Finding:
    if definition is None:
        return finding
    message = f"{finding.message}; {name} is {definition.verb} {definition.place_seen_from(finding.path)}"
    return finding._replace(message=message, evidence=(*finding.evidence, definition.as_evidence(name)))
