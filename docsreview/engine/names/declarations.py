"""What each language's reader says of the code, in terms that the rules share."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from docsreview.engine.readers.source import SourceReading


class Parameter(NamedTuple):
    name: str
    """Empty when the declaration gives it none."""
    annotation: str = ""
    default: str = ""
    stars: str = ""
    """As Python writes a parameter that takes any number of arguments."""


class Declaration(NamedTuple):
    """What a doc comment stands beside."""

    name: str
    kind: Literal["function", "type", "value"]
    offset: int
    head: str
    """Its text up to the body, with decorators and template parameters."""
    parameters: tuple[Parameter, ...] | None = None
    """None when it has no list of them."""
    is_open: bool = False
    """It may take names that `parameters` lacks."""
    body: Callable[[], str] = str
    """Gives the code inside it. Few rules need that, so it is not cut out in advance."""


class TypeDeclaration(NamedTuple):
    """One block that gives a type members. A type may have several, in several files."""

    name: str
    bases: tuple[str, ...]
    start: int
    """Where its members start in the code."""


UNKNOWN_BASE = "?"
"""Stands among the bases of a type that gets members in a way that cannot be followed."""


class Syntax(NamedTuple):
    declaration_beside: Callable[[SourceReading, int], Declaration | None]
    """The declaration that the comment or docstring at this index of `parts` documents."""
    types_in: Callable[[str], Iterable[TypeDeclaration]]
    members_text: Callable[[str, int], str]
    """The code of a type's members, from where they start."""
    implicit_members: frozenset[str] = frozenset()
    """Those that a type has without declaring them."""
