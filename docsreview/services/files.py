"""A repository's files, as a scan saw them."""

import posixpath
from pathlib import Path
from typing import NamedTuple

from docsreview.engine.readers import PAGES, suffix_of
from docsreview.engine.roles import role_of
from docsreview.engine.text import LINE_END, decode, printable
from docsreview.errors import UserError
from docsreview.git.commits import read_files, size_of
from docsreview.git.searching import regular_files
from docsreview.models import Repository
from docsreview.services import sources

MAX_FILE_BYTES = 2_000_000
MAX_FILE_LINES = 50_000


class TextFile(NamedTuple):
    path: str
    commit: str
    data: bytes
    lines: list[str]
    """Through `printable`, without their ends."""


class Entry(NamedTuple):
    path: str
    name: str
    is_folder: bool = False


def scanned_commit(repository: Repository) -> str:
    if repository.last_scan is None:
        raise UserError(f"{repository} has not been scanned yet. Wait for its first scan, or start one.")
    return repository.last_scan.commit


def git_dir_with(repository: Repository, commit: str) -> Path:
    clone = sources.clone_of(repository)
    if not clone.has_commit(commit):
        # The scan ran on another machine, or the clone has been deleted.
        sources.fetch(repository, repository.branch)
        if not clone.has_commit(commit):
            raise UserError("The commit that was scanned is no longer in the repository. Scan again.")
    return clone.git_dir


def paths(repository: Repository) -> list[str]:
    """Of the files that may hold text."""
    commit = scanned_commit(repository)
    return [path for path in regular_files(git_dir_with(repository, commit), commit) if role_of(path)]


def in_folder(repository: Repository, folder: str) -> list[Entry]:
    """`folder` is empty, or ends in a slash."""
    below = {path.removeprefix(folder).partition("/")[:2] for path in paths(repository) if path.startswith(folder)}
    entries = [Entry(folder + name + slash, printable(name), bool(slash)) for name, slash in below]
    return sorted(entries, key=lambda entry: (not entry.is_folder, entry.name.lower()))


def search(repository: Repository, query: str) -> list[Entry]:
    """Files whose path has every word: first those that are named so, and pages before code."""
    words = [word.removeprefix("./") for word in query.lower().replace("\\", "/").split()]

    def order(path: str) -> tuple[bool, bool, int, str]:
        is_named = posixpath.basename(words[-1]) in posixpath.basename(path).lower()
        return not is_named, suffix_of(path) not in PAGES, len(path), path

    found = [path for path in paths(repository) if all(word in path.lower() for word in words)]
    return [Entry(path, printable(path)) for path in sorted(found, key=order)]


def lines_of(data: bytes) -> list[str]:
    lines = LINE_END.split(printable(decode(data).text))
    return lines[:-1] if len(lines) > 1 and not lines[-1] else lines


def read(repository: Repository, path: str, commit: str = "") -> TextFile:
    """At the last scan's commit, or at that of an earlier scan."""
    if not commit or not repository.scans.filter(commit=commit).exists():
        commit = scanned_commit(repository)
    git_dir, name = git_dir_with(repository, commit), printable(path)
    is_large = (size_of(git_dir, commit, path) or 0) > MAX_FILE_BYTES
    file = None if is_large else read_files(git_dir, commit, [path]).get(path)
    if file is None and not is_large:
        raise UserError(f"The last scan saw no file {name}. Find it under Files, or scan again.")
    if file is None or file.data.count(b"\n") > MAX_FILE_LINES:
        raise UserError(f"{name} has over 2 MB or {MAX_FILE_LINES:,} lines. Edit it in a checkout.")
    try:
        if "\0" not in decode(file.data).text:
            return TextFile(path, commit, file.data, lines_of(file.data))
    except UnicodeError:
        pass
    raise UserError(f"{name} is not text, so it cannot be edited here. Choose another file.")
