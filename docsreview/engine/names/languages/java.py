"""Java's methods and types."""

import re
from collections.abc import Iterator
from functools import partial

from docsreview.engine.names.brackets import body_after, braced_block, head_after, items_at, without_brackets
from docsreview.engine.names.declarations import Declaration, Parameter, Syntax, TypeDeclaration
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_DECORATION = regex(r"@[\w.]+\s*\(|<")
_TYPE = regex(r"[^=(]*?\b(class|interface|enum|record)\s+(\w+)\s*")
_METHOD = regex(r"[^=(]*?\b(\w+)\s*\(")
_NAME = regex(r"(.*?)\s*\b(\w+)[\s\[\]]*", re.DOTALL)
_TYPE_OPENINGS = [
    regex(rf"{keyword} +([A-Z]\w*)([^;{{}}=]{{0,600}})\{{") for keyword in ("class", "interface", "enum", "record")
]
_BASE = regex(r"\b[A-Z]\w*\b(?!\.)")
_IMPLICIT = "class this super new equals hashCode toString clone finalize getClass wait notify notifyAll"
_OF_ENUMS = "values valueOf name ordinal compareTo"


def declaration_beside(reading: SourceReading, index: int) -> Declaration | None:
    if not (found := head_after(reading, index)):
        return None
    offset, head = found
    plain = without_brackets(head, _DECORATION) if "<" in head or "@" in head else head
    body = partial(body_after, reading, offset, head)
    named = _TYPE.match(plain)
    if named and not plain.startswith("(", named.end()):
        return Declaration(named[2], "type", offset, head, body=body)
    method = _METHOD.match(plain)
    if not method or not (items := items_at(plain, method.end() - 1)):
        return None
    matches = [_NAME.fullmatch(item) for item in items[0]]
    parameters = tuple(Parameter(each[2], each[1]) for each in matches if each and each[1])
    if len(parameters) < len(matches):  # A call, or an enum's constant.
        return None
    return Declaration(method[1], "type" if named else "function", offset, head, parameters, body=body)


def types_in(code: str) -> Iterator[TypeDeclaration]:
    for opening in _TYPE_OPENINGS:
        for found in opening.finditer(code):
            bases = _BASE.findall(without_brackets(found[2], _DECORATION).partition("permits")[0])
            yield TypeDeclaration(found[1], tuple(bases), found.start())


def members_text(code: str, start: int) -> str:
    """With the header, where a record lists its components."""
    opening = code.find("{", start) + 1
    return code[start:opening] + braced_block(code, opening)


SYNTAX = Syntax(declaration_beside, types_in, members_text, frozenset(f"{_IMPLICIT} {_OF_ENUMS}".split()))
