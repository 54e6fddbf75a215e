"""Matching paths against patterns written as in `.gitignore`."""

import warnings
from collections.abc import Callable, Iterable

from docsreview.engine.text import printable

PathTest = Callable[[str], bool]


def path_test(patterns: Iterable[str]) -> PathTest:
    """Raises ValueError for a pattern that is not valid."""
    lines = [printable(pattern).strip().removeprefix("./") for pattern in patterns]
    if not any(lines):
        return lambda path: False

    import pathspec

    try:
        # RE2 takes linear time, where Python's own expressions can take years over a pattern with many stars.
        with warnings.catch_warnings(action="ignore"):
            matches = pathspec.GitIgnoreSpec.from_lines(lines, backend="re2").match_file
    except Exception as error:  # pathspec, re and re2 each have their own.
        raise ValueError(str(error)) from None
    return lambda path: matches(printable(path))


def valid_patterns(patterns: Iterable[str]) -> list[str]:
    """A mistake in a file of git's or another tool's is not ours to report; git passes over it too."""
    patterns = list(patterns)
    try:
        path_test(patterns)
    except ValueError:
        half = len(patterns) // 2
        return valid_patterns(patterns[:half]) + valid_patterns(patterns[half:]) if half else []
    return patterns
