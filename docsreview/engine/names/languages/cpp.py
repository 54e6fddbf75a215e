"""The functions and types of C, C++ and CUDA."""

import re
from collections.abc import Iterator
from functools import partial

from docsreview.engine.names.brackets import body_after, braced_block, head_after, items_at, without_brackets
from docsreview.engine.names.declarations import UNKNOWN_BASE, Declaration, Parameter, Syntax, TypeDeclaration
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

# Template parameters and arguments, attributes, and macros that stand for attributes.
_DECORATION = regex(r"(?<=[\w ])(?<!operator)(?<!operator )<(?![<=])|\[(?=\[)|\b(?:__\w+|decltype|alignas) ?\(")
_MACRO_CALL = regex(r"\b[A-Z][A-Z0-9_]{2,} ?\(")
_TYPE = regex(r"(?:template\s+)?(?:class|struct|union|enum(?: class)?)\s+(?:[A-Z_]{4,}\s+)?(\w+)[^()]*\Z")
_FUNCTION = regex(r"([^=(#]*?)(~?\b\w+|operator ?(?:\(\)|[^\w\s(]+))\s*\((?!\s*[*&^])")
_STATEMENT = regex(r"(?:if|for|while|switch|return|else|do|case|throw|new|delete|using|static_assert)\b")
_NAMED = regex(r"(.*[\s*&.])(\w+)\s*(?:\[.*\])?", re.DOTALL)
_POINTER_NAME = regex(r"\(\s*[\w:]*\s*[*&^]\s*(\w*)\s*\)\s*[(\[]")
_TYPE_WORDS = frozenset({"const", "volatile", "struct", "enum", "class", "typename"})
_BUILT_IN = frozenset({"int", "long", "short", "char", "double", "float", "unsigned", "const", "bool"})
_TYPE_OPENINGS = [
    regex(
        rf"{keyword} +(?:[A-Z_]{{4,}} +)?(?:\w+::)*(\w+)"
        rf"(?:<[^;{{}}]{{0,200}}?>)?(?: +final)?\s*(:[^;{{}}]{{0,400}})?\{{"
    )
    for keyword in ("class", "struct", "enum")
]
_BASE = regex(r"(\w+)\s*(?:,|\Z)")


def _parameter(item: str) -> Parameter:
    declarator, _, default = item.partition("=")
    if pointer := _POINTER_NAME.search(declarator):
        return Parameter(pointer[1])
    named = _NAMED.fullmatch(declarator.strip())
    if not named or named[2] in _BUILT_IN or _TYPE_WORDS.issuperset(named[1].split()):
        return Parameter("")
    return Parameter(named[2], named[1].strip(), default.strip())


def declaration_beside(reading: SourceReading, index: int) -> Declaration | None:
    if not (found := head_after(reading, index)):
        return None
    offset, head = found
    plain = without_brackets(head, _DECORATION).strip()
    body = partial(body_after, reading, offset, head)
    if named := _TYPE.match(plain):
        return Declaration(named[1], "type", offset, head, body=body) if head.endswith("{") else None
    function = _FUNCTION.match(plain)
    if function and function[2].isupper():
        function = _FUNCTION.match(plain := without_brackets(plain, _MACRO_CALL))
    if not function or _STATEMENT.match(plain) or "." in function[1] or "->" in function[1]:
        return None
    if not (items := items_at(plain, function.end() - 1)) or plain.endswith(("= default;", "= delete;")):
        return None
    parameters = tuple(_parameter(item) for item in items[0] if item != "void")
    is_open = any(not each.name or "..." in each.annotation for each in parameters)
    return Declaration(function[2], "function", offset, head, parameters, is_open, body)


def types_in(code: str) -> Iterator[TypeDeclaration]:
    for opening in _TYPE_OPENINGS:
        for found in opening.finditer(code):
            listed = without_brackets(found[2], _DECORATION) if found[2] and found[0][0] != "e" else ""
            bases = _BASE.findall(listed.strip())
            yield TypeDeclaration(found[1], tuple(bases) or ((UNKNOWN_BASE,) if listed else ()), found.end())


SYNTAX = Syntax(declaration_beside, types_in, braced_block)
