"""Matching paths against patterns written as in `.gitignore`."""

from collections.abc import Callable, Iterable

PathTest = Callable[[str], bool]


def path_test(patterns: Iterable[str]) -> PathTest:
    """Raises ValueError for a pattern that is not valid."""
    lines = [pattern.strip().removeprefix("./") for pattern in patterns]
    if not any(lines):
        return lambda path: False

    import pathspec

    return pathspec.GitIgnoreSpec.from_lines(lines, backend="simple").match_file
