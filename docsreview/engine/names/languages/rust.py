"""Rust's functions and types."""

import re
from collections.abc import Iterator
from functools import partial

from docsreview.engine.names.brackets import body_after, braced_block, head_after, items_at, without_brackets
from docsreview.engine.names.declarations import UNKNOWN_BASE, Declaration, Parameter, Syntax, TypeDeclaration
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_ATTRIBUTE = regex(r"#\[")
_ANGLE = regex("<")
_ITEM = regex(
    r"""\s*+(?:pub(?:\([^()]*+\))?\s+)?(?:(?:const|async|unsafe|default|extern(?: "\w+")?)\s+)*"""
    r"(fn|struct|enum|trait|type|union)\s+(\w+)"
)
_PARAMETER = regex(r"(?:mut\s+)?(\w+)\s*:(.*)", re.DOTALL)
_SELF = regex(r"[^:]*\bself\b")
_TYPE_OPENINGS = [regex(rf"{keyword} ([A-Z]\w*)([^;{{}}]{{0,600}})[;{{]") for keyword in ("struct", "enum", "trait")]
_IMPLEMENTATION = regex(r"impl(?<![>:(&] impl)(?<![(<&]impl)([ <][^;{}]{0,800})\{")
_IMPLEMENTED = regex(r"\s*(?:(?:\w+::)*(\w+)\s+for\s+)?(?:dyn |&|mut )*(?:\w+::)*([A-Z]\w*)")
_SUPERTRAIT = regex(r"\b[A-Z]\w*")
# What derives and the standard library's blanket implementations give.
_IMPLICIT = "clone default fmt eq ne cmp partial_cmp hash from into try_from try_into to_string to_owned borrow drop"


def _parameter(item: str) -> Parameter:
    named = _PARAMETER.fullmatch(item)
    return Parameter(named[1], named[2].strip()) if named else Parameter("")


def declaration_beside(reading: SourceReading, index: int) -> Declaration | None:
    if reading.parts[index].startswith(("//!", "/*!")) or not (found := head_after(reading, index)):
        return None
    offset, head = found
    plain = without_brackets(head, _ATTRIBUTE)
    if not (item := _ITEM.match(plain)):
        return None
    body = partial(body_after, reading, offset, head)
    if item[1] != "fn":
        return Declaration(item[2], "type", offset, head, body=body)
    rest = without_brackets(plain[item.end() :], _ANGLE).lstrip()
    if not rest.startswith("(") or not (items := items_at(rest, 0, with_angles=True)):
        return None
    parameters = tuple(_parameter(each) for each in items[0] if not _SELF.match(each))
    return Declaration(item[2], "function", offset, head, parameters, not all(each.name for each in parameters), body)


def types_in(code: str) -> Iterator[TypeDeclaration]:
    declared = set()
    for opening in _TYPE_OPENINGS:
        for found in opening.finditer(code):
            header = without_brackets(found[2], _ANGLE).partition("where")[0].partition("(")[0]
            declared.add(found[1])
            yield TypeDeclaration(found[1], tuple(_SUPERTRAIT.findall(header)), found.end())
    for found in _IMPLEMENTATION.finditer(code):
        if implemented := _IMPLEMENTED.match(without_brackets(found[1], _ANGLE)):
            trait, name = implemented.groups()
            # The type may be another crate's, which has members of its own.
            is_open = trait == "Deref" or name not in declared
            yield TypeDeclaration(name, (*[trait] * bool(trait), *[UNKNOWN_BASE] * is_open), found.end())


def members_text(code: str, start: int) -> str:
    return braced_block(code, start) if code[start - 1] == "{" else ""


SYNTAX = Syntax(declaration_beside, types_in, members_text, frozenset(_IMPLICIT.split()))
