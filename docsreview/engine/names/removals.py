"""Which of today's unknown names the code once had, what removed each, and what took its place."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.names.definitions import ASSIGNED, DECLARED, USED, certainty_in_line
from docsreview.engine.names.languages import SYNTAXES
from docsreview.engine.readers.languages import BY_SUFFIX
from docsreview.engine.repository import Repository
from docsreview.engine.roles import role_of
from docsreview.engine.tree import History, Hunk, Stretch

Result = TypeVar("Result")

MOST_NAMES = 60
DECLARATION_VOTES = 3
"""A changed declaration tells as much as this many changed uses."""
_MOST_MOVES = 3
_LONGEST_HUNK = 60
_SUFFIXES = tuple(suffix for suffix, language in BY_SUFFIX.items() if language in SYNTAXES)
_COMMENT_LINE = re.compile(r"\n-[ \t]*+(?://|/?\*|#(?! *define)|>>>)[^\n]*+")


class Removal(NamedTuple):
    commit: str
    subject: str
    path: str
    line: str
    """The one that defined it."""
    certainty: int
    successors: tuple[tuple[str, int], ...]
    """The names that the commit put in its place, each with its votes, the most first."""


class Trace(NamedTuple):
    """Where a name was last seen."""

    stretch: Stretch
    path: str


class _Memo:
    """Keeps what history gave. Each key names commits, so an entry can never go out of date."""

    def __init__(self, repository: Repository) -> None:
        self._cache = repository.cache

    def get(self, key: object, work: Callable[[], Result]) -> Result:
        name = repr(key)
        known = self._cache.table("removals").get(name)
        result: Result = known[1] if known else work()
        self._cache.replace("removals", {name: (None, result)}, is_changed=not known)
        return result


def _dropped_tokens(history: History, stretch: Stretch) -> dict[str, str]:
    removed = history.removed_lines(stretch, _SUFFIXES)
    own = {path: lines for path, lines in removed.items() if role_of(path) == "own"}
    return {path: " ".join(set(tokens_of(_COMMENT_LINE.sub("", lines)))) for path, lines in own.items()}


def traces_of(repository: Repository, names: set[str]) -> dict[str, list[Trace]]:
    """The files that lost a line of code with the name, in the newest stretch of history that has any."""
    history, memo = repository.tree.history, _Memo(repository)
    traces: dict[str, list[Trace]] = {}
    if history is None or not names:
        return traces
    for stretch in memo.get(history.head, history.stretches):
        wanted = names - traces.keys()
        dropped = memo.get((stretch[0], stretch[-1]), lambda: _dropped_tokens(history, stretch))  # noqa: B023
        for path, tokens in sorted(dropped.items()):
            for name in wanted.intersection(tokens.split()):
                traces.setdefault(name, []).append(Trace(stretch, path))
    return traces


def _defining_line(path: str, text: str, name: str) -> tuple[int, str]:
    """How much the best line of code with the name looks like its definition, and that line."""
    if name not in text:
        return USED - 1, ""
    code = Document(path, text, "own").reading.code
    lines = [(certainty_in_line(line, name), line.strip()) for line in code.split("\n") if name in line]
    return max(lines, key=lambda each: each[0], default=(USED - 1, ""))


def _has_in_code(text: str, name: str) -> bool:
    return any(certainty_in_line(line, name) >= USED for line in re.findall(rf"(?m)^.*{name}.*", text) if name in text)


def _replacements(hunk: Hunk, name: str) -> Iterator[str]:
    """What stands for the name in each new line that is otherwise nearly the same as an old one."""
    new_lines = [tokens_of(line) for line in hunk.added[:_LONGEST_HUNK]]
    removed = set(tokens_of("\n".join(hunk.removed)))
    for line in hunk.removed[:_LONGEST_HUNK]:
        if name not in (old := tokens_of(line)) or (certainty := certainty_in_line(line, name)) < USED:
            continue
        at = old.index(name)
        for new in new_lines:
            if len(new) == len(old) and new[at] not in removed:
                differing = {one for one, other in zip(old, new, strict=True) if one != other}
                # A line with the name alone, as in a list of constants, proves little unless it is the only one.
                if len(differing) <= 1 + len(old) // 6 and (len(old) > 2 or len(hunk.removed) == len(hunk.added) == 1):
                    yield from [new[at]] * (DECLARATION_VOTES if certainty == DECLARED else 1)


def _removal(history: History, name: str, traces: list[Trace]) -> Removal | None:
    stretch, paths = traces[0].stretch, [trace.path for trace in traces[:8]]
    texts = history.texts([(stretch[-1], path) for path in paths])
    found = [(*_defining_line(path, text, name), path) for path, text in zip(paths, texts, strict=True)]
    certainty, line, path = max(found, key=lambda each: each[0])
    if certainty < ASSIGNED:  # It was only used, so it is another library's.
        return None
    for _ in range(_MOST_MOVES):
        at = history.last_with(stretch, path, lambda text: _has_in_code(text, name))
        if at == 0:
            return None
        subject, hunks = history.change(stretch[at - 1], stretch[at], _SUFFIXES)
        moved = [hunk.path for hunk in hunks if hunk.path != path and _has_in_code("\n".join(hunk.added), name)]
        if not moved or at == 1:
            votes = Counter(new for hunk in hunks for new in _replacements(hunk, name))
            return Removal(stretch[at - 1], subject, path, line[:200], certainty, tuple(votes.most_common(3)))
        stretch, path = stretch[:at], moved[0]
    return None


def removals_of(repository: Repository, traces: Mapping[str, list[Trace]]) -> dict[str, Removal]:
    history, memo = repository.tree.history, _Memo(repository)
    removals = {}
    for name, found in sorted(traces.items())[:MOST_NAMES]:
        assert history
        key = name, found[0].stretch[0], found[0].stretch[-1]
        if removal := memo.get(key, lambda: _removal(history, name, found)):  # noqa: B023
            removals[name] = removal
    return removals
