"""The functions and types of JavaScript and TypeScript."""

import re
from collections.abc import Iterator
from functools import partial

from docsreview.engine.names.brackets import body_after, braced_block, head_after, items_at, without_brackets
from docsreview.engine.names.declarations import UNKNOWN_BASE, Declaration, Parameter, Syntax, TypeDeclaration
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_MODIFIERS = r"(?:(?:export|default|declare|public|private|protected|static|abstract|override|readonly|async)\s+)*+"
_TYPE = regex(rf"{_MODIFIERS}(?:class|interface|enum|type) +([\w$]+)")
_FUNCTION = regex(
    rf"""{_MODIFIERS}(?:
          function\b[ *]*+(?P<declared>[\w$]*+)
        | (?:(?:const|let|var)[ ]+)?(?:[\w$]++\.)*+(?P<assigned>[\w$]++)\??\s*+[=:]\s*+(?:async\s*+)?
          (?P<keyword>function\b[ *]*+[\w$]*+)?
        | (?:set[ ]+)?[*\#]?(?P<method>[\w$]++)\??
    )\s*+(?=[(<])""",
    re.VERBOSE,
)
_STATEMENTS = frozenset({"if", "for", "while", "switch", "return", "catch", "super"})
_ARROW = regex(r"\s*+(?::[^=;]*+)?=>")
_BODY = regex(r"[^\n]*\{\Z")
_AFTER_A_METHOD = regex(r"\s*+[{:]")
_PARAMETER = regex(
    rf"(?:@\w+(?:\([^()]*+\))?\s+)*+{_MODIFIERS}(\.\.\.)?([\w$]+)\??\s*+(?::((?:[^=]|=>)*+))?(?:=(.*))?", re.DOTALL
)
_TYPE_OPENINGS = [
    regex(rf"{keyword} +([A-Z][\w$]*)([^;{{}}]{{0,600}})\{{") for keyword in ("class", "interface", "enum")
]
_EXTENDED = regex(r"\b([A-Z]\w*+)\.prototype")
_ANGLE = regex("<")
_BASE = regex(r"\b[A-Z][\w$]*\b(?!\.)")
_IMPLICIT = frozenset({"prototype", "constructor", "name", "length", "call", "apply", "bind", "toString"})


def _parameter(item: str) -> Parameter:
    if not (found := _PARAMETER.fullmatch(item)):
        return Parameter("")  # It is destructured, and its documentation may call it anything.
    return Parameter(found[2], (found[3] or "").strip(), (found[4] or "").strip(), "*" if found[1] else "")


def declaration_beside(reading: SourceReading, index: int) -> Declaration | None:
    if not (found := head_after(reading, index)):
        return None
    offset, head = found
    body = partial(body_after, reading, offset, head)
    if named := _TYPE.match(head):
        return Declaration(named[1], "type", offset, head, body=body)
    if not (function := _FUNCTION.match(head)) or function["method"] in _STATEMENTS:
        return None
    items = items_at(head, function.end(), with_angles=True)
    if items and head[function.end()] == "<":
        items = items_at(head, items[1], with_angles=True) if head.startswith("(", items[1]) else None
    if not items:
        return None
    follower = _AFTER_A_METHOD if function["method"] else _ARROW
    if function["declared"] is None and not function["keyword"] and not follower.match(head, items[1]):
        return None
    parameters = tuple(each for each in map(_parameter, items[0]) if each.name != "this")
    # A signature without a body may be one overload of several that share the comment.
    has_body = bool(function["assigned"]) or _BODY.match(head, items[1]) is not None
    is_open = not has_body or any(not each.name or each.stars for each in parameters)
    name = function["declared"] or function["assigned"] or function["method"] or ""
    return Declaration(name, "function", offset, head, parameters, is_open, body)


def types_in(code: str) -> Iterator[TypeDeclaration]:
    extended = set(_EXTENDED.findall(code)) if ".prototype" in code else set()
    for opening in _TYPE_OPENINGS:
        for found in opening.finditer(code):
            header = without_brackets(found[2], _ANGLE)
            # Members are often added to a prototype from outside, and interfaces merge.
            is_open = "(" in header or found[1] in extended
            yield TypeDeclaration(found[1], (*_BASE.findall(header), *[UNKNOWN_BASE] * is_open), found.end())


SYNTAX = Syntax(declaration_beside, types_in, braced_block, _IMPLICIT)
