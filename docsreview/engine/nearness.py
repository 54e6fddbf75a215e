"""Searching for what is spelt nearly like a word."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any


def within_edits(text: str, choices: Collection[str], edits: int) -> list[str]:
    """A swap of two neighbours counts as one."""
    extract, distance = _rapidfuzz()
    return [match[0] for match in extract(text, choices, scorer=distance, score_cutoff=edits, limit=None)]


def edits_between(one: str, other: str) -> int:
    return int(_rapidfuzz()[1](one, other))


@cache
def _rapidfuzz() -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Importing it takes a quarter of a small check, and importing it again is not free either."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    return process.extract, OSA.distance
