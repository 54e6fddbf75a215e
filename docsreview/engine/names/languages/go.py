"""Go's functions, types and values."""

import re
from collections.abc import Iterator
from functools import partial

from docsreview.engine.names.brackets import braced_block, opens_its_line
from docsreview.engine.names.declarations import UNKNOWN_BASE, Declaration, Syntax, TypeDeclaration
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_DECLARATION = regex(
    r"""\n(?P<head>
          func[ ](?:\([^()\n]*+\)[ ])?(?P<function>\w++)[^\n]*+
        | type[ ](?P<type>\w++)[^\n]*+
        | (?:var|const)[ ](?P<value>\w++)[^\n]*+
        | \t(?P<member>[A-Za-z]\w*+)(?:\([^\n]*+|[ ]++(?!:=)[\w*\[=][^\n]*+)
    )""",
    re.VERBOSE,
)
_LAST_BLOCK = regex(r"(?:type \w++[^\n]*\{|(?:const|var) \()")
_TYPE = regex(r"\ntype (\w+)(?:\[[^\n]*?\])? (?:(?:struct|interface) ?(\{))?")
_METHOD = regex(r"\nfunc \((?:\w+ )?\*?(\w+)[^()\n]*+\) ")
_EMBEDDED = regex(r"\n\t\*?(?:\w+\.)?(\w+)(?:\[[^\n]*\])?[ \t]*+(?:`[^\n]*)?(?=\n)")
_REACH = 20_000


def _is_in_a_block_of_members(text: str, offset: int) -> bool:
    """As against a function's body, where gofmt gives statements the same indent."""
    start = max(
        text.rfind(f"\n{keyword} ", max(0, offset - _REACH), offset) for keyword in ("func", "type", "const", "var")
    )
    return start >= 0 and _LAST_BLOCK.match(text, start + 1) is not None


def _body(text: str, start: int) -> str:
    end = text.find("\n}", start)
    return text[start:end] if text[start - 1] in "{,(" and end >= 0 else ""


def declaration_beside(reading: SourceReading, index: int) -> Declaration | None:
    if not opens_its_line(reading, index):
        return None
    found = _DECLARATION.match(reading.text, reading.starts[index + 1])
    if not found or (found["member"] and not _is_in_a_block_of_members(reading.text, found.start())):
        return None
    body = partial(_body, reading.text, found.end())
    if found["function"]:
        return Declaration(found["function"], "function", found.start("head"), found["head"], body=body)
    name = found["type"] or found["value"] or found["member"]
    return Declaration(name, "type" if found["type"] else "value", found.start("head"), found["head"], body=body)


def types_in(code: str) -> Iterator[TypeDeclaration]:
    for found in _TYPE.finditer(code):
        if found[2]:
            yield TypeDeclaration(found[1], tuple(_EMBEDDED.findall(braced_block(code, found.end()))), found.end())
        else:
            yield TypeDeclaration(found[1], (UNKNOWN_BASE,), found.end())
    for found in _METHOD.finditer(code):
        yield TypeDeclaration(found[1], (), found.end())


def members_text(code: str, start: int) -> str:
    return braced_block(code, start) if code[start - 1] == "{" else code[start : start + 200].partition("(")[0] + "("


SYNTAX = Syntax(declaration_beside, types_in, members_text)
