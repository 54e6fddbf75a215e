"""Parameters that a doc comment names outside any list: quoted in a sentence, or as keywords in its own example."""

from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.names.brackets import items_at
from docsreview.engine.names.declarations import Declaration
from docsreview.engine.names.doc_comments import DocComment, doc_comments_with
from docsreview.engine.names.languages import python
from docsreview.engine.names.siblings import are_siblings
from docsreview.engine.names.spelling import spans_of_word
from docsreview.engine.readers.passage import Passage
from docsreview.engine.regexes import regex

_QUOTED = regex(r"`([a-z][a-z0-9_]*+)`(?![\]_])")
_KEYWORD_BACKWARDS = regex(r"=(?<!==)(\w++) ?[(,]")
_KEYWORD = regex(r"(?:\.\.\.\s+)?(\w+)=(?!=)")
_NOT_PARAMETERS = frozenset({"self", "cls", "this", "true", "false", "null", "nil", "none", "undefined", "nullptr"})
_MOST_SUSPECTS = 300


class StrayMention(NamedTuple):
    passage: Passage
    declaration: Declaration
    span: tuple[int, int]
    fix: str | None


def _comments_with(document: Document, names: set[str], template: str) -> Iterator[DocComment]:
    """Only a name that the file's code lacks is suspect, which leaves few comments to look at."""
    if 0 < len(unknown := names - document.names - _NOT_PARAMETERS) <= _MOST_SUSPECTS:
        yield from doc_comments_with(document, [template.format(name) for name in unknown])


def quoted_strays(document: Document) -> Iterator[StrayMention]:
    """The text quotes every parameter but one, and in its place one name that the file does not have."""
    for passage, declaration in _comments_with(document, set(_QUOTED.findall(document.reading.prose)), "`{}`"):
        names = {each.name for each in declaration.parameters or ()} - _NOT_PARAMETERS
        if declaration.is_open or len(names) < 2:
            continue
        text = passage.outside_samples
        quoted = list(_QUOTED.finditer(text))
        strays = [each for each in quoted if each[1] not in document.names and each[1] not in _NOT_PARAMETERS]
        missing = names - {each[1] for each in quoted}
        if (
            len(missing) == len({each[1] for each in strays}) == 1
            and missing.isdisjoint(tokens_of(text))
            and strays[0][1].isalpha()
        ):
            yield from (StrayMention(passage, declaration, each.span(1), min(missing)) for each in strays)


def keyword_strays(document: Document) -> Iterator[StrayMention]:
    """A Python example calls its own subject with a keyword that it does not take."""
    if document.role == "test":
        return
    keywords = {name[::-1] for name in _KEYWORD_BACKWARDS.findall(document.reading.prose[::-1])}
    for passage, declaration in _comments_with(document, {each for each in keywords if len(each) > 2}, "{}="):
        text = passage.body
        calls = [
            end
            for start, end in spans_of_word(text, declaration.name)
            if text[end : end + 1] == "(" and text[start - 1] != "."
        ]
        if calls and declaration.kind == "type":
            declaration = python.with_constructor(declaration)
        if declaration.is_open or declaration.parameters is None:
            continue
        for bracket in filter(passage.is_in_sample, calls):
            items = items_at(text, bracket)
            position = bracket
            for item in items[0] if items else ():
                position = text.index(item, position)
                if (keyword := _KEYWORD.match(item)) and keyword[1] not in document.names:
                    near = [each.name for each in declaration.parameters if _is_near(keyword[1], each.name)]
                    span = position + keyword.start(1), position + keyword.end(1)
                    yield StrayMention(passage, declaration, span, near[0] if len(near) == 1 else None)


def _is_near(keyword: str, name: str) -> bool:
    return keyword[:4] == name[:4] and (are_siblings(keyword, name) or abs(len(keyword) - len(name)) <= 2)
