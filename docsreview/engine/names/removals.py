"""Which of today's unknown names the code once had, what removed each, and what took its place."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.names.definitions import ASSIGNED, DECLARED, USED, certainty_in_line
from docsreview.engine.names.languages import SYNTAXES
from docsreview.engine.readers.languages import BY_SUFFIX
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.roles import role_of
from docsreview.engine.tree import History, Hunk, Stretch

MOST_NAMES = 60
DECLARATION_VOTES = 3
"""A changed declaration tells as much as this many changed uses."""
_MOST_MOVES = 3
_MOST_FILES = 6
_LONGEST_HUNK = 60
_SUFFIXES = tuple(suffix for suffix, language in BY_SUFFIX.items() if language in SYNTAXES)
_COMMENT_LINE = regex(r"\n-[ \t]*+(?://|/?\*|#(?! *define)|>>>)[^\n]*+")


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


class _Search(NamedTuple):
    """The name is in the file's code at the stretch's old end, and not at its new one."""

    name: str
    stretch: Stretch
    path: str


def _dropped_tokens(history: History, ends: Stretch) -> dict[str, str]:
    dropped = {}
    for path, lines in history.removed_lines(ends, _SUFFIXES).items():
        if role_of(path) == "own":
            tokens = set(tokens_of(_COMMENT_LINE.sub("", lines)))
            dropped[path] = " ".join([token for token in tokens if "_" in token or not token.islower()])
    return dropped


def traces_of(repository: Repository, names: set[str]) -> dict[str, list[Trace]]:
    """The files that lost a line of code with the name, in the newest stretch of history that has any."""
    traces: dict[str, list[Trace]] = {}
    if not names or (history := repository.tree.history) is None:
        return traces
    known = repository.cache.table("commits").get("", [])
    commits = history.commits(known)
    repository.cache.replace("commits", {"": commits}, is_changed=commits != known)
    stretches = history.stretches(commits)
    ends = [(stretch[0], stretch[-1]) for stretch in stretches]
    dropped = repository.cache.remembered("dropped", ends, lambda new: [_dropped_tokens(history, each) for each in new])
    for stretch, files in zip(stretches, dropped.values(), strict=True):
        wanted = names - traces.keys()
        for path, tokens in sorted(files.items()):
            for name in wanted.intersection(tokens.split()):
                traces.setdefault(name, []).append(Trace(stretch, path))
    return traces


def _best_line(text: str, name: str) -> tuple[int, str]:
    """How much the line that looks most like the name's definition does so, and that line."""
    lines = [line for line in text.split("\n") if name in line] if name in text else []
    rated = [(certainty_in_line(line, name), line.strip()) for line in lines]
    return max(rated, key=lambda each: each[0], default=(USED - 1, ""))


def _definition(path: str, text: str, name: str) -> tuple[int, str]:
    # Only the lexer can tell a docstring's line from code, and it is needed only for what looks like a definition.
    rated = _best_line(text, name)
    return _best_line(Document(path, text, "own").reading.code, name) if rated[0] >= ASSIGNED else rated


def _replacements(hunk: Hunk, name: str) -> Iterator[str]:
    """What stands for the name in each new line that is otherwise nearly the same as an old one."""
    if not any(name in line for line in hunk.removed):
        return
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


def _last_sightings(history: History, searches: list[_Search]) -> list[int]:
    """For each, the index of the newest commit that has the name. All are bisected in step, to start git less often."""
    bounds = [(0, len(search.stretch) - 1) for search in searches]
    while unsettled := [(n, (new + old) // 2) for n, (new, old) in enumerate(bounds) if old - new > 1]:
        texts = history.texts([(searches[n].stretch[middle], searches[n].path) for n, middle in unsettled])
        for (n, middle), text in zip(unsettled, texts, strict=True):
            has_it = _best_line(text, searches[n].name)[0] >= USED
            bounds[n] = (bounds[n][0], middle) if has_it else (middle, bounds[n][1])
    return [old for _, old in bounds]


def _last_definitions(history: History, traces: Mapping[str, list[Trace]]) -> dict[str, tuple[int, str, str]]:
    """For each name that was defined and not merely used: how surely, on what line, and in which file."""
    versions = sorted({(trace.stretch[-1], trace.path) for found in traces.values() for trace in found})
    texts = dict(zip(versions, history.texts(versions), strict=True))
    definitions = {}
    for name, found in traces.items():
        rated = [(*_definition(path, texts[stretch[-1], path], name), path) for stretch, path in found]
        if (best := max(rated, key=lambda each: each[0]))[0] >= ASSIGNED:
            definitions[name] = best
    return definitions


def _removals(history: History, traces: Mapping[str, list[Trace]]) -> list[Removal | None]:
    definitions = _last_definitions(history, traces)
    searches = [_Search(name, traces[name][0].stretch, path) for name, (_, _, path) in definitions.items()]
    removals = {}
    for _ in range(_MOST_MOVES):
        moved_on = []
        for (name, stretch, path), at in zip(searches, _last_sightings(history, searches), strict=True):
            subject, hunks = history.change(stretch[at - 1], stretch[at], _SUFFIXES)
            homes = (hunk.path for hunk in hunks if _best_line("\n".join(hunk.added), name)[0] >= ASSIGNED)
            if at > 1 and (home := next((each for each in homes if each != path), None)):
                moved_on.append(_Search(name, stretch[:at], home))
                continue
            votes = Counter(new for hunk in hunks for new in _replacements(hunk, name))
            certainty, line, _ = definitions[name]
            removals[name] = Removal(stretch[at - 1], subject, path, line[:200], certainty, tuple(votes.most_common(3)))
        searches = moved_on
    return [removals.get(name) for name in traces]


def removals_of(repository: Repository, traces: Mapping[str, list[Trace]]) -> dict[str, Removal]:
    if not traces or (history := repository.tree.history) is None:
        return {}
    keys = [(name, found[0].stretch[0], found[0].stretch[-1]) for name, found in sorted(traces.items())[:MOST_NAMES]]
    found = repository.cache.remembered(
        "removals", keys, lambda new: _removals(history, {name: traces[name][:_MOST_FILES] for name, _, _ in new})
    )
    return {name: removal for (name, _, _), removal in found.items() if removal}
