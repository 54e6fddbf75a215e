"""What became of files that are gone, from the newest commits of the first-parent history."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from docsreview.engine.tree import Move
from docsreview.git.ancestry import newest_commits
from docsreview.git.runner import GitError

MOST_COMMITS = 2000
MOST_RENAMES_IN_A_ROW = 4
MOST_PATHS = 500
_CHANGE = re.compile(r"R(\d+)\0([^\0]+)\0([^\0]+)\0")

Git = Callable[..., bytes]


class Memory(NamedTuple):
    """What an earlier check learnt, so that the next reads only the commits since."""

    head: str
    steps: dict[str, Move | None]
    """The newest commit that took each path away."""
    commits: Sequence[str] = ()


def moves_of(
    git: Git, head: str, paths: Sequence[str], exists: Callable[[str], bool], memory: object
) -> tuple[dict[str, Move], Memory | None]:
    history = _History(git, head, exists, memory)
    try:
        return history.moves(paths), Memory(head, history.steps, history.commits or history.known_commits)
    except GitError:  # A partial or damaged clone: the links are still broken, and only lack this repair.
        return {}, None


class _History:
    def __init__(self, git: Git, head: str, exists: Callable[[str], bool], memory: object) -> None:
        self._git, self._head, self._exists = git, head, exists
        self._memory = memory if isinstance(memory, Memory) else Memory("", {})
        self.known_commits = self._memory.commits
        self.commits: list[str] = []
        self.steps: dict[str, Move | None] = {}

    def moves(self, paths: Sequence[str]) -> dict[str, Move]:
        moves: dict[str, Move] = {}
        following = {path: path for path in paths[:MOST_PATHS]}
        for _ in range(MOST_RENAMES_IN_A_ROW):
            self._learn(set(following.values()) - self.steps.keys())
            steps = {path: step for path, at in following.items() if (step := self.steps[at])}
            for path, step in steps.items():
                moves[path] = step._replace(similarity=min(step.similarity, moves.get(path, step).similarity))
            following = {p: s.new_path for p, s in steps.items() if s.new_path and not self._exists(s.new_path)}
        return moves

    def _learn(self, paths: set[str]) -> None:
        old = self._memory
        remembered = paths & old.steps.keys()
        if old.head == self._head:
            self.steps |= {path: old.steps[path] for path in remembered}
            paths -= remembered
        if not paths:
            return
        self.commits = self.commits or newest_commits(self._git, self._head, MOST_COMMITS, self.known_commits)
        if old.head != self._head and old.head in self.commits:
            in_reach = set(self.commits)
            newer = self._last_steps(remembered, self.commits[: self.commits.index(old.head)])
            for path in remembered:
                step = newer.get(path) or old.steps[path]
                self.steps[path] = step if step and step.commit in in_reach else None
            paths -= remembered
        self.steps |= dict.fromkeys(paths)
        # Most are found among the newest commits, and each path that is dropped makes the older ones cheaper.
        for start, end in pairwise((0, MOST_COMMITS // 8, MOST_COMMITS // 2, MOST_COMMITS)):
            self.steps |= self._last_steps({path for path in paths if not self.steps[path]}, self.commits[start:end])

    def _text(self, *arguments: str, stdin: str = "") -> str:
        return os.fsdecode(self._git(*arguments, stdin=os.fsencode(stdin)))

    def _last_steps(self, paths: set[str], commits: list[str]) -> dict[str, Move]:
        if not paths or not commits:
            return {}
        # Finding deletions compares trees alone. Contents are compared only in the few commits that have one.
        listing = self._text(
            *("log", "--no-walk=unsorted", "--stdin", "--diff-merges=first-parent", "--full-history", "--no-renames"),
            *("--diff-filter=D", "--name-only", "-z", "--no-show-signature", "--format=%x01%H %P%x02%s", "--"),
            *sorted(paths),
            stdin="\n".join(commits) + "\n",
        )
        steps: dict[str, Move] = {}
        for record in listing.split("\x01")[1:]:
            header, *deleted = record.split("\0")
            ids, _, subject = header.partition("\x02")
            deleted = [name.lstrip("\n") for name in deleted if name]
            if gone := [path for path in paths - steps.keys() if _under(path, deleted)]:
                commit, parent = ids.split()[:2]
                renames = self._renames(parent, commit)
                steps |= {path: Move(*_destination(path, deleted, renames), commit, subject[:200]) for path in gone}
        return steps

    def _renames(self, parent: str, commit: str) -> dict[str, tuple[str, int]]:
        compare = ("diff-tree", "-r", "-z", "--name-status", "--diff-filter=R", "-l1000")
        try:
            changes = self._text(*compare, "-M40%", parent, commit)
        except GitError:  # The clone lacks some contents. A file that moved unchanged is known by its id.
            changes = self._text(*compare, "-M100%", parent, commit)
        return {old: (new, int(similarity)) for similarity, old, new in _CHANGE.findall(changes)}


def _under(path: str, paths: Iterable[str]) -> list[str]:
    return [each for each in paths if each == path or each.startswith(f"{path}/")]


def _destination(path: str, deleted: list[str], renames: Mapping[str, tuple[str, int]]) -> tuple[str | None, int]:
    if path in renames:
        return renames[path]
    # A folder went where most of its files did.
    inside = _under(path, deleted)
    tails = ((renames[old][0], old[len(path) :]) for old in inside if old in renames)
    folders = Counter(new.removesuffix(tail) for new, tail in tails if new.endswith(tail))
    folder, count = folders.most_common(1)[0] if folders else (None, 0)
    return (folder, 100 * count // len(inside)) if 2 * count > len(inside) else (None, 0)
