"""The type names in Python's annotations and type comments."""

import builtins
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from docsreview.engine.documents import tokens_of
from docsreview.engine.names.brackets import items_at
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_BUILT_IN = frozenset(dir(builtins))
_TYPE_COMMENT = regex(r"# ?type: (?!ignore)([\w\[\](),.*|>\- \"']++)(?=\n|#|\Z)")
_TYPE = r"""[\w.]++(?:\[[\w\[\],.| "']*+)?(?: \| [\w.\[\]]++)*+"""
_ANNOTATIONS = [regex(rf"""{mark} ++("{_TYPE}"|'{_TYPE}'|{_TYPE})""") for mark in (r":(?<=\w:)", "->")]
_QUOTED_ANNOTATIONS = [regex(rf"""{mark} ++((?:\w++\[ ?)*+["'][A-Z]{_TYPE}["']?)""") for mark in (r":(?<=\w:)", "->")]
_UNCHECKED = regex(r"(?:Literal|Annotated)\[.*")
_TYPE_NAME = regex(r"(?<![\w.])[A-Za-z_]\w*+")
_DIMENSIONED = regex(r"(?:def|class) (\w*?(?<!\d)([1-4])[dD](?![a-z])\w*)")
_HAS_DIMENSIONS = regex(r"2[dD](?:_\w+)?[(:]")
_NUMBERED = regex(r"(?<![\w.])([A-Za-z_]++)([1-4])([A-Za-z_]*+)\b")
_CLASS_END = regex(r"\n(?=\w)|\Z")
_FIELD = regex(r"\n[ \t]++\w++:([^\n=]++)")
_MOST_SUSPECTS = 200


class Annotated(NamedTuple):
    """A numbered type in the signature of a function or a class that has a dimension in its name."""

    owner: str
    dimension: str
    name: str
    number: str
    pattern: str
    """The type's name with # for its number."""
    offset: int


def _without_prose(reading: SourceReading) -> str:
    """The file at its own offsets, with no comments but type comments, and no docstrings or messages."""
    parts = list(reading.parts)
    for index in reading.places:
        if not _TYPE_COMMENT.match(parts[index]):
            parts[index] = " " * len(parts[index])
    return "".join(parts)


def _names_in(patterns: list[re.Pattern[str]], text: str) -> Iterator[tuple[str, int]]:
    for pattern in patterns:
        for annotation in pattern.finditer(text):
            for name in _TYPE_NAME.finditer(_UNCHECKED.sub("", annotation[1])):
                yield name[0], annotation.start(1) + name.start()


def _parsed(text: str) -> tuple[set[str], set[int]] | None:
    """The names that the module binds, and the lines that have annotations."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return None
    bound: set[str] = set()
    lines: set[int] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.alias):
            bound.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(name := getattr(node, "name", None), str):
            bound.add(name)
        if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            lines.update(range(annotation.lineno, annotation.end_lineno + 1))
    return bound, lines


def _may_be_bound(name: str, code: str) -> bool:
    return any(
        sign in code
        for sign in (
            f"class {name}",
            f"\n{name} =",
            f"import {name}",
            f"  {name} = ",
            f"[{name}:",
            f" {name},\n",
            f" {name}(",
            f" {name} in ",
        )
    )


def deferred_type_names(
    reading: SourceReading, has_near_name: Callable[[str], object]
) -> tuple[list[tuple[str, int]], set[str]]:
    """The unbound names in annotations that Python does not evaluate, each with its offset; and the bound names."""
    text = reading.text
    patterns = _ANNOTATIONS if "from __future__ import annotations" in text else _QUOTED_ANNOTATIONS
    if not ("->" in text or "type: " in text or patterns is _ANNOTATIONS) or "import *" in text:
        return [], set()
    code = reading.code
    written = {each for pattern in patterns for each in pattern.findall(code)}
    commented = _TYPE_COMMENT.findall(text)
    names = set(_TYPE_NAME.findall(_UNCHECKED.sub("", "\n".join([*written, *commented])))) - _BUILT_IN
    names = {name for name in names if name[0].isupper() or commented}
    names.difference_update(tokens_of(" ".join(re.findall(r"import (\([^()]*+|[^\n]*+)", code))) if names else ())
    # Parsing is slow, so it is kept for the files in which some name could be a slip and shows no sign of being bound.
    is_suspect = (not _may_be_bound(name, code) and has_near_name(name) for name in names)
    if len(names) > _MOST_SUSPECTS or not any(is_suspect) or not (parsed := _parsed(text)):
        return [], set()
    bound, lines = parsed[0] | _BUILT_IN, parsed[1]
    masked, unbound = _without_prose(reading), names - bound
    in_code = [each for each in _names_in(patterns, masked) if each[0] in unbound]
    in_comments = [each for each in _names_in([_TYPE_COMMENT], masked) if each[0] in unbound]
    line_ends = [each.start() for each in re.finditer("\n", text)]
    found = {*in_comments, *(each for each in in_code if bisect_left(line_ends, each[1]) + 1 in lines)}
    return sorted(found), bound


def _annotation_spans(text: str, opening: re.Match[str]) -> Iterator[tuple[int, int]]:
    if opening[0].startswith("class"):
        end = _CLASS_END.search(text, opening.end())
        assert end
        yield from (field.span(1) for field in _FIELD.finditer(text, opening.end(), end.start()))
        constructor = text.find("def __init__(", opening.end(), end.start())
        bracket = constructor + len("def __init__") if constructor >= 0 else None
    else:
        bracket = opening.end() if text.startswith("(", opening.end()) else None
    if bracket and (listed := items_at(text, bracket)):
        for annotation in _ANNOTATIONS[0].finditer(text, bracket, listed[1]):
            yield annotation.span(1)
        after = re.compile(r"([^\n#]*+)\s*+(?:# ?type:([^\n]*+))?").match(text, listed[1])
        assert after
        yield from (after.span(group) for group in (1, 2) if after[group])


def dimensioned_types(reading: SourceReading) -> list[Annotated]:
    if not _HAS_DIMENSIONS.search(reading.code):
        return []
    text = _without_prose(reading)
    found = (
        Annotated(opening[1], opening[2], name[0], name[2], f"{name[1]}#{name[3]}", name.start())
        for opening in _DIMENSIONED.finditer(text)
        for span in _annotation_spans(text, opening)
        for name in _NUMBERED.finditer(text, *span)
    )
    return list(dict.fromkeys(found))
