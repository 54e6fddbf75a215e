"""What the newest commits of the first-parent history took out of the code.

Reading every commit's changes would take many times longer than the rest of a check. So history is cut into a few
stretches, each is compared end to end, and only a name that one of them lost is traced to its commit.
"""

import os
from collections.abc import Callable, Sequence
from itertools import pairwise

from docsreview.engine.regexes import regex
from docsreview.engine.tree import Hunk, Stretch
from docsreview.git.ancestry import newest_commits
from docsreview.git.runner import GitError

MOST_COMMITS = 400
# One cut falls in each range of depths, on the commit with the lowest id. It stays there while new commits arrive,
# so the long stretches are read once and then come from the cache.
_CUTS = ((1, 2), (2, 30), (MOST_COMMITS - 60, MOST_COMMITS + 1))
_SHORT_HISTORY = 8
_DIFFERENCE = ("diff-tree", "-r", "-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix")
_LEFT_OUT = ("test/*", "tests/*", "*/test/*", "*/tests/*", "*_test.*", "*.test.*", "*vendor/*", "*third?party/*")
_FILE = regex(r"\ndiff --git [^\n]*+\n(?:[^-d\n][^\n]*+\n|deleted[^\n]*+\n)*+--- ([^\t\n]++)\t?\n\+\+\+ ([^\t\n]++)")
_REMOVED_LINE = regex(r"\n-[^\n]*+")
_ADDED_LINE = regex(r"\n\+[^\n]*+")


class GitHistory:
    def __init__(self, git: Callable[..., bytes], head: str) -> None:
        self._git, self._head = git, head
        self._changes: dict[str, tuple[str, list[Hunk]]] = {}

    def _ask(self, *arguments: str, stdin: str = "") -> bytes:
        try:
            return self._git(*arguments, stdin=os.fsencode(stdin))
        except GitError:  # A partial or damaged clone just gives less.
            return b""

    def commits(self, known: Sequence[str]) -> list[str]:
        return newest_commits(self._ask, self._head, MOST_COMMITS + 1, known)

    def stretches(self, commits: Sequence[str]) -> list[Stretch]:
        if len(commits) <= _SHORT_HISTORY:
            return list(pairwise(commits))
        cuts = {0, *(commits.index(min(commits[near:far])) for near, far in _CUTS if commits[near:far])}
        if len(commits) <= MOST_COMMITS:  # The first commit has next to nothing in it.
            cuts |= {len(commits) // 3, 2 * len(commits) // 3, len(commits) - 1}
        return [tuple(commits[near : far + 1]) for near, far in pairwise(sorted(cuts))]

    def _differences(self, new: str, old: str, suffixes: Sequence[str], *options: str) -> list[tuple[str, str]]:
        paths = [*(f"*.{suffix}" for suffix in suffixes), *(f":(exclude){pattern}" for pattern in _LEFT_OUT)]
        command = ("--no-literal-pathspecs", "-c", "core.quotePath=false", *_DIFFERENCE, *options, old, new, "--")
        pieces = _FILE.split("\n" + self._ask(*command, *paths).decode(errors="replace").replace("\r", ""))
        files = zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
        return [(before if after == "/dev/null" else after, text) for before, after, text in files]

    def removed_lines(self, stretch: Stretch, suffixes: Sequence[str]) -> dict[str, str]:
        differences = self._differences(stretch[0], stretch[-1], suffixes, "--diff-filter=DM")
        return {path: "".join(_REMOVED_LINE.findall(text)) for path, text in differences}

    def texts(self, versions: Sequence[tuple[str, str]]) -> list[str]:
        output = self._ask("cat-file", "--batch", stdin="".join(f"{commit}:{path}\n" for commit, path in versions))
        texts, position = [], 0
        for _ in versions:
            start = output.find(b"\n", position) + 1
            size = output[position:start].split()[-1:]
            length = int(size[0]) if size and size[0].isdigit() else -1
            texts.append(output[start : start + max(length, 0)].decode(errors="replace").replace("\r", ""))
            position = start + length + 1
        return texts

    def change(self, commit: str, parent: str, suffixes: Sequence[str]) -> tuple[str, list[Hunk]]:
        if commit not in self._changes:
            message = self._ask("cat-file", "commit", commit).decode(errors="replace").partition("\n\n")[2]
            hunks = [
                Hunk(path, *([line[2:] for line in side.findall(hunk)] for side in (_REMOVED_LINE, _ADDED_LINE)))
                for path, text in self._differences(commit, parent, suffixes)
                for hunk in text.split("\n@@")[1:]
            ]
            self._changes[commit] = message.partition("\n")[0][:200], hunks
        return self._changes[commit]
