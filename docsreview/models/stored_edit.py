"""Edits and paths in a form that every database can hold."""

from typing import TypedDict
from urllib.parse import quote, unquote


class StoredEdit(TypedDict):
    """The engine's `Edit`, and its file's path through `quote_path`."""

    path: str
    line: int
    column: int
    old: str
    new: str
    source_line: str


def quote_path(path: str) -> str:
    """A path need not be UTF-8, but a database's text must."""
    return quote(path, errors="surrogateescape")


def unquote_path(quoted: str) -> str:
    return unquote(quoted, errors="surrogateescape")
