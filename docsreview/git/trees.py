"""The trees that the engine reads: a commit in a bare clone, and a folder on disk."""

import contextlib
import errno
import os
import re
import stat
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from docsreview.engine import limits
from docsreview.engine.findings import CheckError
from docsreview.engine.tree import OPAQUE, Entry, History, Move
from docsreview.git.runner import GitError, TooMuchOutputError, run_git

_REMOTE = re.compile(r"(?:(\w+)://)?(?:[^@/]*@)?([\w.-]+)(:\d+(?=/))?[:/](.+?)(?:\.git)?/*")
# A file written this recently may be written again within the same tick of the file system's clock.
_SETTLING_NANOSECONDS = 2 * 10**9
_BYTES_OF_A_ROW = 300
_FORBIDDEN_PARTS = frozenset({"", ".", "..", ".git"})
_NEVER_CONTENT = frozenset({".git", ".hg", ".svn", ".venv", "venv", ".tox", "node_modules", "__pycache__"})


def _can_be_checked_out(path: str) -> bool:
    """A crafted commit may name a folder `..` or `.git`, and a patch for a file in it would reach outside the tree."""
    is_plain = path[:1] not in "./" and "/." not in path and "//" not in path
    return len(path) <= limits.LONGEST_PATH and (is_plain or _FORBIDDEN_PARTS.isdisjoint(path.lower().split("/")))


def web_url_of(remote: str) -> str | None:
    """The address of a remote's web pages, without any login that the remote carries."""
    match = _REMOTE.fullmatch(remote.strip())
    if not match or remote.startswith((".", "file:")) or (not match[1] and ":" not in remote):
        return None
    scheme, host, port, path = match.groups()
    return f"{scheme}://{host}{port or ''}/{path}" if scheme in ("http", "https") else f"https://{host}/{path}"


def _contents(path: str, expected_size: int) -> bytes:
    """In three system calls, where a file object makes seven."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        data = os.read(descriptor, expected_size + 1)
        if len(data) != expected_size:  # It has been written since it was listed.
            with open(descriptor, "rb", closefd=False) as file:
                data += file.read()
        return data
    finally:
        os.close(descriptor)


class GitTree:
    """What both kinds of tree know of their history."""

    def __init__(self, folder: Path, commit: str | None) -> None:
        self.folder, self.commit = folder, commit
        """`commit` is None for a plain folder, or before the first commit."""
        self.name = str(folder)

    def git(self, *arguments: str, stdin: bytes = b"", most_bytes: int = 2**31) -> bytes:
        # A checkout in a container often belongs to another user. Nothing here runs a program that it names.
        return run_git(self.folder, *arguments, stdin=stdin, config={"safe.directory": "*"}, most_bytes=most_bytes)

    def _listing(self, *arguments: str) -> list[str]:
        """A few objects can make a tree of billions of paths, so git is stopped past the limit."""
        try:
            rows = os.fsdecode(self.git(*arguments, most_bytes=_BYTES_OF_A_ROW * limits.MOST_FILES)).split("\0")[:-1]
        except TooMuchOutputError:
            rows = [""] * (limits.MOST_FILES + 1)
        limits.admit_files(len(rows))
        return rows

    @cached_property
    def history(self) -> History | None:
        from docsreview.git.removals import GitHistory

        return GitHistory(self.git, self.commit) if self.commit else None

    def moves(
        self, paths: Sequence[str], exists: Callable[[str], bool], memory: object
    ) -> tuple[Mapping[str, Move], object]:
        from docsreview.git.moves import moves_of

        return moves_of(self.git, self.commit, paths, exists, memory) if self.commit else ({}, None)


class CommitTree(GitTree):
    def __init__(self, git_dir: Path, commit: str, *, web_url: str | None, branch: str | None) -> None:
        super().__init__(git_dir, commit)
        self.web_url, self.branch = web_url, branch

    @cached_property
    def entries(self) -> dict[str, Entry]:
        # Sizes are asked for apart, and once for each blob: with them, git lists a huge tree fifty times slower.
        rows = [
            row.partition("\t") for row in self._listing("ls-tree", "-r", "-z", "--end-of-options", str(self.commit))
        ]
        blobs = {about[12:]: None for about, _, _ in rows if about.startswith("100")}
        answer = self.git(
            "cat-file", "--buffer", "--batch-check=%(objectsize)", stdin="".join(f"{b}\n" for b in blobs).encode()
        )
        # A blob that the clone lacks has no size, and may be there next time.
        sizes = zip(blobs, answer.splitlines(), strict=True)
        files = {blob: Entry(blob, int(size)) if size.isdigit() else Entry("", 0) for blob, size in sizes}
        return {
            path: files[about[12:]] if about.startswith("100") and _can_be_checked_out(path) else OPAQUE
            for about, _, path in rows
        }

    def read(self, paths: Sequence[str]) -> Iterator[bytes | OSError]:
        object_ids = [self.entries[path].stamp for path in paths]
        output = self.git("cat-file", "--batch", stdin="".join(f"{each}\n" for each in object_ids if each).encode())
        position = 0
        for path, object_id in zip(paths, object_ids, strict=True):
            if not object_id:
                yield OSError(errno.ENOENT, "the clone lacks its content")
                continue
            start = output.index(b"\n", position) + 1
            position = start + self.entries[path].size + 1
            yield output[start : position - 1]


class WorkingTree(GitTree):
    """The whole checkout that holds `path`, as it is on disk; or `path` itself, when it is in none."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise CheckError(f"{path} does not exist. Give the path of a checkout or a folder.")
        path = path.resolve()
        folder = path if path.is_dir() else path.parent
        root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
        super().__init__(root or folder, None)
        self._is_checkout = root is not None
        inner = "" if path == self.folder else f"{path.relative_to(self.folder).as_posix()}/"
        if inner and root and not any(f"{each}/".startswith(inner) for each in self.entries):
            # The checkout ignores it, so it is a plain folder that happens to lie there.
            super().__init__(folder, None)
            self._is_checkout = False
            del self.entries
        self.commit = self._ask("rev-parse", "--verify", "--quiet", "HEAD")

    def _ask(self, *arguments: str) -> str | None:
        try:
            return os.fsdecode(self.git(*arguments)).strip() if self._is_checkout else None
        except GitError:
            return None

    @cached_property
    def web_url(self) -> str | None:
        return web_url_of(self._ask("config", "--get", "remote.origin.url") or "")

    @cached_property
    def branch(self) -> str | None:
        """The default branch where the clone knows it, since this work is on its way there."""
        default = self._ask("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
        return default.removeprefix("origin/") if default else self._ask("symbolic-ref", "--quiet", "--short", "HEAD")

    def _paths(self) -> Iterator[tuple[str, bool]]:
        """Each with whether a sparse checkout leaves it out."""
        if self._is_checkout:
            try:
                rows = self._listing("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
            except GitError as error:
                raise CheckError(f"git cannot list the files of {self.folder}: {error}") from None
            yield from ((row[2:].rstrip("/"), row[0] == "S") for row in rows)
            return
        count, waiting = 0, [""]
        while waiting:  # os.walk recurses, and fails in a deep tree.
            folder = waiting.pop()
            with contextlib.suppress(OSError), os.scandir(f"{self.folder}/{folder}") as found:
                for entry in found:
                    if not entry.is_dir(follow_symlinks=False):
                        limits.admit_files(count := count + 1)
                        yield folder + entry.name, False
                    elif entry.name not in _NEVER_CONTENT:
                        waiting.append(f"{folder}{entry.name}/")

    @cached_property
    def entries(self) -> dict[str, Entry]:
        entries = {}
        root, settled = str(self.folder), time.time_ns() - _SETTLING_NANOSECONDS

        behind_link = {"": False}

        def is_behind_link(folder: str) -> bool:
            unknown = []
            while folder not in behind_link:
                unknown.append(folder)
                folder = folder.rpartition("/")[0]
            for inner in reversed(unknown):
                behind_link[inner], folder = behind_link[folder] or os.path.islink(f"{root}/{inner}"), inner
            return behind_link[folder]

        for path, is_left_out in self._paths():
            if is_behind_link(path.rpartition("/")[0]):
                continue  # git still lists it, but its folder has been replaced.
            try:
                status = os.lstat(f"{root}/{path}")
            except OSError:
                if is_left_out:
                    entries[path] = OPAQUE
                continue  # Otherwise deleted, and not yet committed.
            changed = status.st_ctime_ns
            stamp = f"{changed}:{status.st_mtime_ns}:{status.st_size}:{status.st_ino}" if changed < settled else ""
            entries[path] = Entry(stamp, status.st_size, not stat.S_ISREG(status.st_mode))
        return entries

    def read(self, paths: Sequence[str]) -> Iterator[bytes | OSError]:
        for path in paths:
            try:
                yield _contents(f"{self.folder}/{path}", self.entries[path].size)
            except OSError as error:
                yield error
