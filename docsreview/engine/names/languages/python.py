"""Python's functions and classes."""

import re
from collections.abc import Iterator
from functools import cache, partial

from docsreview.engine.names.brackets import LONGEST_HEAD, items_at
from docsreview.engine.names.declarations import UNKNOWN_BASE, Declaration, Parameter, Syntax, TypeDeclaration
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_LONGEST_BODY = 400_000
_OPENING = regex(r"([ \t]*+)(?:async +)?(def|class) +(\w+)")
_DECORATOR = regex(r"^[ \t]*+@([\w.]+)", re.MULTILINE)
_CONSTRUCTOR = regex(r"def __(?:init|new)__\(")
_CLASS = regex(r"class (\w+)(?:\[[^\]\n]*+\])?(?:\(([^:]{0,500}?)\))?:")
_BASE = regex(r"(?:^|,)\s*((?:\w+\.)*)(\w+)\s*([(=]?)")
_SUBSCRIPT = regex(r"\[.*\]", re.DOTALL)
_KEEPS_THE_SIGNATURE = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "contextmanager", "no_grad", "cache", "lru_cache", "override"}
)
# Their docstrings describe the callable that they give, or a command line.
_HIDES_THE_SIGNATURE = ("property", "setter", "getter", "fixture", "overload", "command", "option", "wraps")
_PLAIN_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})


@cache
def _dedent_to(width: int) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]{{0,{width}}}+[A-Za-z_@]")


def _indented_block(code: str, start: int, width: int) -> str:
    end = _dedent_to(min(width, 100)).search(code, start, start + _LONGEST_BODY)
    return code[start : end.start() if end else start + _LONGEST_BODY]


def parameters_at(text: str, opening: int) -> tuple[Parameter, ...] | None:
    if (found := items_at(text, opening)) is None:
        return None
    parameters = tuple(_parameter(item) for item in found[0] if item not in ("*", "/"))
    # Cython puts a type before the name.
    return None if any(" " in each.name or "[" in each.name for each in parameters) else parameters


def _parameter(item: str) -> Parameter:
    left, _, default = item.partition("=")
    while default and left.count("[") + left.count("(") > left.count("]") + left.count(")"):
        more, _, default = default.partition("=")
        left += f"={more}"
    name, _, annotation = left.partition(":")
    bare = name.lstrip("*")
    return Parameter(bare.strip(), annotation.strip(), default.strip(), name[: len(name) - len(bare)])


def _code_before(reading: SourceReading, index: int) -> str:
    """Back to the docstring before, with spaces for comments, so that offsets hold."""
    parts, pieces, size = reading.parts, [], 0
    for at in range(index - 1, -1, -1):
        if size >= LONGEST_HEAD or reading.places.get(at) == "docstring":
            break
        piece = parts[at][size - LONGEST_HEAD :]
        pieces.append(" " * len(piece) if at % 2 and parts[at][0] == "#" else piece)
        size += len(piece)
        if at % 2 == 0 and "\n\n" in piece and ("def " in piece or "class " in piece):
            break
    return "".join(reversed(pieces))


def _last_opening(code: str) -> re.Match[str] | None:
    end = len(code)
    while (keyword := max(code.rfind("def ", 0, end), code.rfind("class ", 0, end))) >= 0:
        end = code.rfind("\n", 0, keyword) + 1
        if opening := _OPENING.match(code, end):
            return opening
    return None


def _code_after(reading: SourceReading, index: int, width: int) -> str:
    """The rest of the block that a docstring opens, without comments and docstrings."""
    parts, pieces, dedent = reading.parts, [], _dedent_to(min(width, 100))
    for at in range(index + 1, min(len(parts), index + 5000)):
        if at % 2 == 0 and (end := dedent.search(parts[at])):
            pieces.append(parts[at][: end.start()])
            break
        if reading.places.get(at, "message") == "message":
            pieces.append(parts[at])
    return "".join(pieces)


def _decorators_above(code: str, line_start: int) -> str:
    above = code[:line_start].rpartition("\n\n")[2]
    first = _DECORATOR.search(above)
    return above[first.start() :] if first else ""


def _class_parameters(head: str, body: str) -> tuple[tuple[Parameter, ...], bool]:
    """Those of its constructor or else its fields, and whether it may take others."""
    indent = re.search(r"\n([ \t]+)\S", body)
    line_start = "\n" + (indent[1] if indent else "")
    constructors = [
        parameters_at(body, found.end() - 1) or ()
        for found in _CONSTRUCTOR.finditer(body)
        if body.endswith(line_start, 0, found.start())
    ]
    if constructors:
        parameters = {each.name: each for listed in constructors for each in listed[1:]}
        return tuple(parameters.values()), "metaclass" in head or len(constructors) > 1 or not all(constructors)
    fields = re.findall(rf"{line_start}(\w+ *:[^\n]+)", body)
    is_record = "dataclass" in head or "NamedTuple" in head
    has_bases = re.search(r"class \w+\((?!NamedTuple\))", head) is not None
    return tuple(map(_parameter, fields)), has_bases or not is_record


def declaration_beside(reading: SourceReading, index: int) -> Declaration | None:
    if reading.places.get(index) != "docstring":
        return None
    code = _code_before(reading, index)
    opening = _last_opening(code) if code.rstrip("rRuU").rstrip().endswith(":") else None
    if not opening:
        return None
    indent, keyword, name = opening.groups()
    decorators = _decorators_above(code, opening.start())
    head = decorators + code[opening.start() :]
    offset = reading.starts[index] - len(code) + opening.start(2)
    body = partial(_code_after, reading, index, len(indent))
    if keyword == "class":
        return Declaration(name, "type", offset, head, body=body)
    names = [each.rpartition(".")[2] for each in _DECORATOR.findall(decorators)]
    bracket = code.find("(", opening.end())
    is_hidden = bracket < 0 or any(each.lower().endswith(_HIDES_THE_SIGNATURE) for each in names)
    parameters = None if is_hidden else parameters_at(code, bracket)
    is_open = not _KEEPS_THE_SIGNATURE.issuperset(names) or any(each.stars for each in parameters or ())
    return Declaration(name, "function", offset, head, parameters, is_open, body)


def with_constructor(declaration: Declaration) -> Declaration:
    """A class's docstring documents the parameters of its constructor."""
    parameters, is_open = _class_parameters(declaration.head, declaration.body())
    return declaration._replace(parameters=parameters, is_open=is_open or any(each.stars for each in parameters))


def types_in(code: str) -> Iterator[TypeDeclaration]:
    for found in _CLASS.finditer(code):
        bases = []
        for module, name, sign in _BASE.findall(_SUBSCRIPT.sub("", found[2] or "")):
            if name not in _PLAIN_BASES and not (sign == "=" and "ABCMeta" in found[2]):
                # Another library's class may have the name of one of this repository's.
                bases += [name] * (not sign) + [UNKNOWN_BASE] * bool(sign or module)
        yield TypeDeclaration(found[1], tuple(bases), found.start())


def members_text(code: str, start: int) -> str:
    return _indented_block(code, start, len(code[max(0, start - 100) : start].rpartition("\n")[2]))


SYNTAX = Syntax(declaration_beside, types_in, members_text, frozenset({"mro"}))
