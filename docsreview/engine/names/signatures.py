"""Each documented list of parameters in a file, beside the signature that it describes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.names import styles
from docsreview.engine.names.declarations import Declaration
from docsreview.engine.names.doc_comments import doc_comments_matching
from docsreview.engine.names.languages import python, source_of
from docsreview.engine.readers.languages import CPP, JAVA, PYTHON, RUST
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.rst import RstReading
from docsreview.engine.readers.samples import indented_block_end
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_REACH = 600
_IN_DOCSTRINGS = regex(r"Arg(?:ument)?s[:\n]|Param(?:eter)?s[:\n]|Inputs:|Kwargs:|:param |:arg ")
_IN_COMMENTS = regex(r"param(?<=[@\\]param)")
_PLAIN_ENTRY = regex(r"@param +<?(\w++)(?!,)")
_PLAIN_HEAD = regex(r"[^{};=]{0,2000}+(?!=)")
_IN_RUSTDOC = regex(r"# (?:Arguments|Parameters)")
# Such a comment says for itself what it documents, or covers several declarations.
_STANDS_APART = regex(r"[@\\](?:callback|typedef|name|fn|def|function|method|event|overload|type|memberof|\{)(?!\w)")
_DIRECTIVE = regex(r"\.\. (?:py:)?(?:function|method|class|classmethod|staticmethod):: *(?:\w+\.)*(\w+)\(")
_NESTED_DIRECTIVE = regex(r"\.\. (?:py:)?(?:auto)?(?:function|method|class|classmethod|staticmethod|attribute)::")


class Documented(NamedTuple):
    passage: Passage
    declaration: Declaration
    entries: list[styles.Entry]


def _is_overloaded(text: str, declaration: Declaration) -> bool:
    """An overload follows without a comment of its own, so the one comment may speak for both."""
    start = declaration.offset + len(declaration.head)
    uncommented = text[start : start + _REACH].partition("/*")[0].partition("///")[0]
    return declaration.parameters == () and f" {declaration.name}(" in uncommented


def _plainly_agrees(reading: SourceReading, index: int) -> bool:
    """Most comments name each parameter once, of a signature without defaults. That takes no parse to see."""
    comment = reading.parts[index]
    names, head = _PLAIN_ENTRY.findall(comment), _PLAIN_HEAD.match(reading.parts[index + 1])
    if not head or (not head[0].rstrip().endswith(")") and "throws " not in head[0]):
        return False
    return len(set(names)) == comment.count("@param") + comment.count("\\param") and set(tokens_of(head[0])) >= {*names}


def _in_source(document: Document) -> Iterator[Documented]:
    if not (source := source_of(document)):
        return
    language = source[0].language
    hint = _IN_DOCSTRINGS if language is PYTHON else _IN_RUSTDOC if language is RUST else _IN_COMMENTS
    for passage, declaration in doc_comments_matching(
        document, hint, _plainly_agrees if language in (JAVA, CPP) else None
    ):
        if language is PYTHON:
            entries = styles.docstring_entries(passage.body)
            if entries and declaration.kind == "type":
                declaration = python.with_constructor(declaration)
        else:
            entries = [] if _STANDS_APART.search(passage.raw) else styles.comment_entries(passage.body)
            if entries and _is_overloaded(document.text, declaration):
                declaration = declaration._replace(is_open=True)
        if entries and declaration.parameters is not None:
            yield Documented(passage, declaration, entries)


def _in_sphinx_page(page: Passage) -> Iterator[Documented]:
    text = page.body
    for directive in _DIRECTIVE.finditer(text):
        line_start = text.rfind("\n", 0, directive.start()) + 1
        nested = _NESTED_DIRECTIVE.search(text, directive.end())
        end = line_start + indented_block_end(text[line_start : nested.start() if nested else None], 0)
        head = text[directive.start() : end].partition("\n\n")[0]
        # Square brackets mark the optional ones.
        listed = re.sub(r"[\[\]\\]", "", head)
        parameters = python.parameters_at(listed, listed.index("("))
        entries = list(styles.field_entries(text, directive.end(), end))
        if parameters and entries:
            is_open = any(each.stars or not each.name.isidentifier() for each in parameters)
            yield Documented(
                page, Declaration(directive[1], "function", directive.start(), head, parameters, is_open), entries
            )


def documented_signatures(document: Document) -> list[Documented]:
    reading = document.reading
    if isinstance(reading, RstReading):
        return list(_in_sphinx_page(reading.page)) if ":param " in document.text else []
    return list(_in_source(document))
