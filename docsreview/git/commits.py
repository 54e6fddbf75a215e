"""Making a tree, a commit and a patch from changed files, through a temporary index."""

import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from docsreview.engine.limits import LARGEST_FILE
from docsreview.engine.text import encode
from docsreview.errors import UserError
from docsreview.git.runner import GitError, TooMuchOutputError, run_git

_REGULAR_MODES = (b"100644", b"100755")
_LONGEST_LISTING = 2**28
_MOST_NAMES = 50
_PLAIN_PATH = re.compile(r"(?!/|(?:.*/)?\.\.(?:/|$))[ -~]{1,1000}")
# Nothing is checked out, so names that Windows or macOS would refuse do no harm.
_ANY_NAME = {"core.protectNTFS": "false", "core.protectHFS": "false"}


class File(NamedTuple):
    mode: bytes
    data: bytes


class Author(NamedTuple):
    name: str
    email: str

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>"


class Listed(NamedTuple):
    path: str
    mode: bytes
    object_id: bytes
    size: int
    """0 for a folder, and for a file that the clone lacks."""


def _list(git_dir: Path, *arguments: str) -> bytes:
    try:
        return run_git(git_dir, "ls-tree", "-z", *arguments, most_bytes=_LONGEST_LISTING)
    except TooMuchOutputError:
        raise UserError("This commit has far too many files. See the limits in the manual.") from None


def check_listable(git_dir: Path, commit: str) -> None:
    """A dozen objects can describe billions of paths, and most git commands would try to hold them all."""
    _list(git_dir, "-r", commit)


def _parsed(listing: bytes) -> Iterator[Listed]:
    for row in listing.split(b"\0")[:-1]:
        description, _, name = row.partition(b"\t")
        mode, _, object_id, size = description.split()
        yield Listed(name.decode(errors="surrogateescape"), mode, object_id, int(size) if size.isdigit() else 0)


def entries_in(git_dir: Path, commit: str, folders: Collection[str]) -> list[Listed]:
    """What is directly in these folders. Each ends in a slash, and the top is `./`."""
    return list(_parsed(_list(git_dir, "-l", commit, "--", *folders))) if folders else []


def _regular_files(git_dir: Path, commit: str, paths: Collection[str]) -> list[Listed]:
    wanted = set(paths)
    # git compares each entry with each name, and refuses a name that leads out of the tree.
    is_quick = len(wanted) <= _MOST_NAMES and all(map(_PLAIN_PATH.fullmatch, wanted))
    listing = _list(git_dir, "-l", commit, "--", *wanted) if is_quick else _list(git_dir, "-l", "-r", commit)
    return [each for each in _parsed(listing) if each.path in wanted and each.mode in _REGULAR_MODES]


def read_files(git_dir: Path, commit: str, paths: Collection[str]) -> dict[str, File]:
    """Those of `paths` that are regular files in the commit, and not too large to check."""
    entries = [each for each in _regular_files(git_dir, commit, paths) if each.size <= LARGEST_FILE] if paths else []
    if not entries:
        return {}
    output = run_git(git_dir, "cat-file", "--batch", stdin=b"".join(each.object_id + b"\n" for each in entries))
    files, position = {}, 0
    for path, mode, _, _ in entries:
        start = output.index(b"\n", position) + 1
        size, position = output[position:start].split()[-1], start
        if size != b"missing":
            files[path] = File(mode, output[start : start + int(size)])
            position += int(size) + 1
    return files


def size_of(git_dir: Path, commit: str, path: str) -> int | None:
    """None unless it is a regular file in the commit."""
    return next((each.size for each in _regular_files(git_dir, commit, [path])), None)


def _index_of(git_dir: Path, commit: str, folder: str) -> dict[str, str]:
    """Makes it in that folder, and returns the environment that names it."""
    index = {"GIT_INDEX_FILE": f"{folder}/index"}
    try:
        run_git(git_dir, "read-tree", commit, environment=index, config=_ANY_NAME)
    except GitError as error:
        # With folders thousands deep, it crashes without a word.
        if str(error) == "git read-tree failed" or re.search("invalid path|maximum allowed tree depth", str(error)):
            raise UserError(
                "This commit has a path that git cannot check out: one that is too deep, or has a part named .. or "
                ".git. Remove it, then scan again."
            ) from None
        raise
    return index


def write_tree(git_dir: Path, base_commit: str, files: Mapping[str, bytes]) -> str:
    """The base commit's tree with new content in these of its files."""
    modes = {each.path: each.mode for each in _regular_files(git_dir, base_commit, files)} if files else {}
    with tempfile.TemporaryDirectory(dir=git_dir.resolve()) as folder:
        for number, data in enumerate(files.values()):
            Path(folder, str(number)).write_bytes(data)
        names = "".join(f"{Path(folder).name}/{number}\n" for number in range(len(files)))
        blobs = run_git(git_dir, "hash-object", "-w", "--no-filters", "--stdin-paths", stdin=names.encode()).split()
        rows = b"".join(
            b"%s %s\t%s\0" % (modes[path], blob, encode(path)) for path, blob in zip(files, blobs, strict=True)
        )
        index = _index_of(git_dir, base_commit, folder)
        run_git(git_dir, "update-index", "-z", "--index-info", stdin=rows, environment=index, config=_ANY_NAME)
        return run_git(git_dir, "write-tree", "--missing-ok", environment=index).decode().strip()


def write_commit(git_dir: Path, base_commit: str, tree: str, message: str, author: Author) -> str:
    identity = {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in (("NAME", author.name), ("EMAIL", author.email))
    }
    output = run_git(git_dir, "commit-tree", "-p", base_commit, tree, stdin=message.encode(), environment=identity)
    return output.decode().strip()


def make_patch(git_dir: Path, base_commit: str, tree: str) -> bytes:
    """What `git apply` takes."""
    return run_git(git_dir, "diff-tree", "-r", "--patch", "--binary", "--no-ext-diff", base_commit, tree)


def conflicts(git_dir: Path, base_head: str, proposed: str) -> bool:
    """Whether the base branch has since changed a line that the proposed commits change, or one next to it."""
    try:
        fork_point = run_git(git_dir, "merge-base", base_head, proposed).decode().strip()
    except GitError:
        return True  # The base branch has been rewritten.
    if fork_point in (base_head, proposed):
        return False
    patch = run_git(git_dir, "diff-tree", "-r", "-U1", "--binary", "--no-ext-diff", fork_point, proposed)
    with tempfile.TemporaryDirectory(dir=git_dir.resolve()) as folder:
        index = _index_of(git_dir, base_head, folder)
        try:
            run_git(git_dir, "apply", "--cached", "--check", stdin=patch, environment=index, config=_ANY_NAME)
        except GitError:
            return bool(patch)
    return False


def recent_messages(git_dir: Path, commit: str, count: int) -> list[tuple[str, str]]:
    """The author's name and the message of the newest commits, merges aside."""
    output = run_git(git_dir, "log", "-z", "--no-merges", f"--max-count={count}", "--format=%an%n%B", commit, "--")
    entries = (entry.partition("\n") for entry in output.decode(errors="replace").split("\0")[:-1])
    return [(name, message) for name, _, message in entries]


def lines_with(git_dir: Path, commit: str, phrases: Collection[str]) -> list[tuple[str, int, str]]:
    """The path, number and text of each line that holds one of the phrases."""
    phrases = [phrase for phrase in phrases if phrase.strip() and "\n" not in phrase]
    output = b""
    # git goes through the files once for each pattern, so one for all is far quicker. Not every git can take it.
    for syntax, patterns in (("-P", "|".join(map(re.escape, phrases))), ("-F", "\n".join(phrases))) if phrases else ():
        try:
            output = run_git(git_dir, "grep", "-nIz", syntax, "-f", "-", commit, stdin=encode(patterns))
            break
        except GitError as error:
            if str(error) == "git grep failed":
                break  # It fails without a word when nothing matches.
    found = re.findall(rf"{commit}:([^\0]+)\0(\d+)\0([^\n]*)\n", output.decode(errors="replace"))
    return [(path, int(line), text) for path, line, text in found]
