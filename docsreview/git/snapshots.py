"""A checkout's other states: what is staged, and what it was at an earlier commit.

Each differs from the files on disk in a few places. All other files keep their entries, and so their cached facts.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from docsreview.engine.findings import CheckError
from docsreview.engine.tree import OPAQUE, Entry, History, Move, Tree
from docsreview.git.runner import GitError, run_git
from docsreview.git.trees import CommitTree, WorkingTree

_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty")

Stored = Mapping[str, tuple[str, str]]
"""The mode and the object's id, by path."""


class Snapshot:
    def __init__(
        self, beneath: Tree, kept: Mapping[str, Entry], stored: CommitTree, settings_from: Tree | None
    ) -> None:
        self.name, self.web_url, self.branch = beneath.name, beneath.web_url, beneath.branch
        self.entries = {**kept, **stored.entries}
        self.settings_from = settings_from
        self._beneath, self._stored = beneath, stored

    @property
    def history(self) -> History | None:
        return self._stored.history

    def moves(
        self, paths: Sequence[str], exists: Callable[[str], bool], memory: object
    ) -> tuple[Mapping[str, Move], object]:
        return self._stored.moves(paths, exists, memory)

    def read(self, paths: Sequence[str]) -> Iterator[bytes | OSError]:
        stored = self._stored.entries
        from_git = self._stored.read([path for path in paths if path in stored])
        from_disk = self._beneath.read([path for path in paths if path not in stored])
        return (next(from_git if path in stored else from_disk) for path in paths)


class Checkout:
    def __init__(self, working: WorkingTree, option: str) -> None:
        """`option` is the one that needs git, for an error to name."""
        self.working = working
        self._config = {"safe.directory": "*"}
        self._environment: dict[str, str] = {}
        if not (working.folder / ".git").exists():
            raise CheckError(f"{option} needs git, but {working.folder} is in no checkout, or git ignores it.")
        self.git_dir = Path(self.ask("rev-parse", "--absolute-git-dir"))
        # `git commit -a` and `git commit PATH` give their hooks an index of their own. A hook may also be another
        # repository's.
        index = Path(os.environ.get("GIT_INDEX_FILE") or "/").resolve()
        if index.parent == self.git_dir.resolve():
            self._environment["GIT_INDEX_FILE"] = str(index)
        # To compare a file that was just written, git would run the programs that the repository names as filters.
        filters = self.try_to_ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
        self._config |= dict.fromkeys(filters.split("\0")[:-1], "")

    def ask(self, *arguments: str, stdin: str = "") -> str:
        output = run_git(
            self.working.folder, *arguments, stdin=stdin.encode(), config=self._config, environment=self._environment
        )
        return os.fsdecode(output).removesuffix("\n")

    def try_to_ask(self, *arguments: str) -> str | None:
        try:
            return self.ask(*arguments)
        except GitError:
            return None

    @cached_property
    def _indexed(self) -> list[str]:
        return self.ask("ls-files", "-z", "--cached").split("\0")[:-1]

    def _differences(self, command: str, *arguments: str) -> Stored:
        """The older side of each difference. A file that it lacks has a mode of zeros."""
        fields = self.ask(command, *_RAW, *arguments).split("\0")
        return {path: (row[1:7], row.split()[2]) for row, path in zip(fields[::2], fields[1::2], strict=False)}

    def staged(self) -> Snapshot:
        """What `git commit` would record."""
        if self.ask("ls-files", "--unmerged"):
            raise CheckError("Some files have conflicts, so nothing can be committed. Resolve and stage them first.")
        on_disk = self.working.entries
        # A sparse checkout leaves files out, though they exist.
        entries = {path: on_disk.get(path, OPAQUE) for path in self._indexed}
        return self._snapshot(self.working, entries, self._differences("diff-files"), self.working.commit, None)

    def at(self, commit: str, now: Tree) -> Snapshot:
        """`now` is the working tree or what is staged. Its settings count, so that a new one makes no fault new."""
        differences = self._differences("diff-index", *([] if now is self.working else ["--cached"]), commit, "--")
        entries = {path: now.entries[path] for path in self._indexed if path in now.entries}
        return self._snapshot(now, entries, differences, commit, now)

    def renames(self, commit: str) -> dict[str, str]:
        """The new path of each file that was renamed since, as far as the index knows."""
        options = ("--cached", "-z", "--name-status", "--diff-filter=R", "-M50%", "-l5000")
        fields = self.ask("diff-index", *options, commit, "--").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def _snapshot(
        self,
        beneath: Tree,
        entries: Mapping[str, Entry],
        stored: Stored,
        commit: str | None,
        settings_from: Tree | None,
    ) -> Snapshot:
        blobs = {path: blob for path, (mode, blob) in stored.items() if mode.startswith("100")}
        sizes = self._sizes(list(blobs.values()))
        if sizes is None:
            raise CheckError(
                "This partial clone lacks the old content of files that have changed. "
                f"`git diff --stat {commit}` fetches it; run that first."
            )
        tree = CommitTree(self.working.folder, commit or "", web_url=None, branch=None)
        tree.entries = {path: Entry(blob, size) for (path, blob), size in zip(blobs.items(), sizes, strict=True)}
        kept = {path: entry for path, entry in entries.items() if path not in stored}
        kept |= {path: OPAQUE for path, (mode, _) in stored.items() if mode in ("120000", "160000")}
        return Snapshot(beneath, kept, tree, settings_from)

    def _sizes(self, blobs: Sequence[str]) -> list[int] | None:
        try:
            sizes = self.ask("cat-file", "--batch-check=%(objectsize)", stdin="".join(f"{each}\n" for each in blobs))
            return list(map(int, sizes.split()))
        except (GitError, ValueError):
            return None
