"""Matching paths against patterns written as in `.gitignore`."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from docsreview.engine.limits import LONGEST_PATTERN
from docsreview.engine.text import printable

PathTest = Callable[[str], bool]

# Of the patterns that match a path, the last decides, unless an earlier one is about the file and it about a folder.
_MOST_WEIGHED = 20
_MOST_TRIED_IN_TURN = 1000


def _tidied(pattern: str) -> str:
    return printable(pattern).strip().removeprefix("./")


@lru_cache(maxsize=2**14)
def _compiled(*lines: str) -> PathTest | None:
    import warnings

    import pathspec

    try:
        # RE2 takes linear time, where Python's own expressions can take years over a pattern with many stars.
        with warnings.catch_warnings(action="ignore"):
            return pathspec.GitIgnoreSpec.from_lines(lines, backend="re2").match_file
    except Exception:  # pathspec, re and re2 each have their own.
        return None


def _is_valid(line: str) -> bool:
    is_plain = "[" not in line and "\\" not in line and line.strip("!/ ")
    return len(line) <= LONGEST_PATTERN and bool(is_plain or not line or line[0] == "#" or _compiled(line))


def _clue(line: str) -> str:
    """Text that every path which the pattern matches has in it."""
    return max(re.split(r"\[.*|\\.|[*?/]", line.removeprefix("!")), key=len).strip()


def _affirmed(line: str) -> str:
    return f"\\{line[1:]}" if line.startswith(("!!", "!#")) else line.removeprefix("!")


def _matches(path: str, *lines: str) -> bool:
    test = _compiled(*lines)
    return bool(test and test(path))


def path_test(patterns: Iterable[str]) -> PathTest:
    """Raises ValueError for a pattern that is not valid."""
    lines = list(map(_tidied, patterns))
    if not all(map(_is_valid, lines)):
        raise ValueError("not a valid pattern")
    return _test_of(lines)


def lenient_path_test(patterns: Iterable[str]) -> PathTest:
    """A mistake in a file of git's or another tool's is not ours to report; git passes over it too."""
    return _test_of([line for line in map(_tidied, patterns) if len(line) <= LONGEST_PATTERN])


def _finder(clues: Collection[str]) -> Callable[[str], Iterable[str]]:
    if len(clues) <= _MOST_TRIED_IN_TURN:
        return lambda path: filter(path.__contains__, clues)

    from marisa_trie import Trie

    trie = Trie(clues)
    return lambda path: {clue for start in range(len(path)) for clue in trie.prefixes(path[start:])}


def _test_of(lines: list[str]) -> PathTest:
    """A pattern is compiled only when a path has its clue. Most never are, and thousands cannot be compiled as one."""
    by_clue = defaultdict(list)
    for number, line in enumerate(lines):
        if line.strip("!/") and line[0] != "#":
            by_clue[_clue(line)].append(number)

    clues_in = _finder(by_clue)

    def test(path: str) -> bool:
        path = printable(path)
        possible = [lines[n] for n in sorted(n for clue in clues_in(path) for n in by_clue[clue])]
        matching = [line for line in possible if _matches(path, _affirmed(line))]
        return bool(matching) and _matches(path, *matching[-_MOST_WEIGHED:])

    return test if by_clue else lambda path: False
