"""What the engine needs to know of a repository."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from docsreview.engine.limits import LARGEST_CONFIGURATION
from docsreview.engine.text import decode, with_plain_line_ends


class Entry(NamedTuple):
    stamp: str
    """Changes whenever the file's bytes do. Empty when that cannot be promised, so that nothing is cached."""
    size: int
    opaque: bool = False
    """A symbolic link or a submodule: it exists, but is never read or followed."""


OPAQUE = Entry("", 0, opaque=True)


class Move(NamedTuple):
    """The commit that took a file or a folder from its path."""

    new_path: str | None
    """None when it was deleted."""
    similarity: int
    """How much of its content it kept, in percent."""
    commit: str
    subject: str


Stretch = tuple[str, ...]
"""Commits in a row, the newest first."""


class Hunk(NamedTuple):
    path: str
    removed: list[str]
    added: list[str]


class History(Protocol):
    """What the code was like before. `suffixes` choose the files; tests are left out."""

    def commits(self, known: Sequence[str]) -> list[str]:
        """Those within reach, the newest first. `known` is what an earlier check got."""

    def stretches(self, commits: Sequence[str]) -> list[Stretch]:
        """The newest first. Each starts with the commit that the one before it ends with."""

    def removed_lines(self, stretch: Stretch, suffixes: Sequence[str]) -> dict[str, str]:
        """What each file had at the stretch's old end and lacks at its new one, each line after a line feed and -."""

    def texts(self, versions: Sequence[tuple[str, str]]) -> list[str]:
        """For each commit and path. Empty where there is no such file."""

    def change(self, commit: str, parent: str, suffixes: Sequence[str]) -> tuple[str, list[Hunk]]:
        """The commit's subject, and what it changed."""


class Tree(Protocol):
    @property
    def name(self) -> str:
        """Tells this repository's cache from the others'."""

    @property
    def entries(self) -> Mapping[str, Entry]:
        """Every file, by its path from the root, with forward slashes."""

    @property
    def web_url(self) -> str | None:
        """Where the repository is on its forge, such as https://github.com/example/project."""

    @property
    def branch(self) -> str | None:
        """The branch that this tree is the newest state of."""

    @property
    def history(self) -> History | None:
        """None for a plain folder."""

    def read(self, paths: Sequence[str]) -> Iterator[bytes | OSError]:
        """The bytes of each file in turn, or why they cannot be had. Safe to call in a forked process."""

    def moves(
        self, paths: Sequence[str], exists: Callable[[str], bool], memory: object
    ) -> tuple[Mapping[str, Move], object]:
        """Follows each path's renames to one that `exists`. Also gives a `memory` that makes the next call faster."""


def read_text(tree: Tree, path: str) -> str | None:
    """The text of one small file, such as a tool's configuration. None when there is no such file to read."""
    entry = tree.entries.get(path)
    if entry is None or entry.opaque or entry.size > LARGEST_CONFIGURATION:
        return None
    (data,) = tree.read([path])
    try:
        return None if isinstance(data, OSError) else with_plain_line_ends(decode(data).text)
    except UnicodeDecodeError:
        return None
