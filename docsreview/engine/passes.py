"""One pass over some files: reading each, and running functions on it. An error in one file stays with that file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from docsreview.engine import limits
from docsreview.engine.documents import Document
from docsreview.engine.readers import PAGES, language_of, suffix_of
from docsreview.engine.readers.reading import ReadError
from docsreview.engine.roles import Role
from docsreview.engine.text import decode, with_plain_line_ends
from docsreview.engine.tree import Tree
from docsreview.engine.workers import MOST_BATCHES, in_parallel_if_long

Row = list[Any]
"""What each function gave for a file, or its Failure."""

BATCH_BYTES = 2**20


class Failure(NamedTuple):
    reason: str
    """Empty when nobody would expect the file to be checked."""
    may_pass: bool = False
    """Its cause is not in the file's bytes, so the next check tries again."""


def has_prose(path: str, role: Role) -> bool:
    return role != "names" and (suffix_of(path) in PAGES or language_of(path) is not None)


def _open(path: str, data: bytes | OSError, role: Role) -> Document | Failure:
    if isinstance(data, OSError):
        reason = f"It cannot be read: {data.strerror or data}."
        return Failure(reason if has_prose(path, role) else "", may_pass=True)
    try:
        text = decode(data).text
    except UnicodeDecodeError:
        text = "\0"
    if "\0" not in text:
        return Document(path, with_plain_line_ends(text), role)
    reason = "It holds binary data, or UTF-16 that is damaged or has no byte order mark. Save it as UTF-8."
    return Failure(reason if has_prose(path, role) else "")


def _attempt(function: Callable[..., Any], document: Document, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(document, *arguments) if arguments else document.fact(function)
    except ReadError as error:
        return Failure(str(error))
    except MemoryError:
        raise
    except Exception as error:  # One bad file never fails a check.
        return Failure(f"docsreview failed on it ({function.__name__}: {error!r:.200}). Please report this.")


def _batches(tree: Tree, paths: Sequence[str]) -> Iterator[list[str]]:
    """The first is small, since one core does it alone."""
    sizes = [tree.entries[path].size for path in paths]
    usual = max(BATCH_BYTES, 2 * sum(sizes) // MOST_BATCHES)
    batch: list[str] = []
    room = usual // 8 if sum(sizes) > usual else usual
    for path, size in zip(paths, sizes, strict=True):
        batch.append(path)
        if (room := room - size) <= 0:
            yield batch
            batch, room = [], usual
    if batch:
        yield batch


def run_pass(
    tree: Tree,
    roles: Mapping[str, Role],
    facts: Mapping[Callable[[Document], Any], Mapping[str, Any]],
    functions: Sequence[Callable[..., Any]],
    jobs: Mapping[str, tuple[Any, ...]],
    progress: Callable[[int], None],
) -> Iterator[tuple[str, Row]]:
    """`jobs` has each file's arguments, and `facts` what is known of the files. `progress` gets a count of files."""

    def row_of(path: str, data: bytes | OSError) -> Row:
        document = _open(path, data, roles[path])
        if isinstance(document, Failure):
            return [document] * len(functions)
        document.facts = {collector: found[path] for collector, found in facts.items() if path in found}
        return [_attempt(function, document, jobs[path]) for function in functions]

    def work(paths: list[str]) -> dict[str, Row]:
        rows = {}
        with limits.timing_files():
            for path, data in zip(paths, tree.read(paths), strict=True):
                try:
                    limits.start_file()
                    rows[path] = row_of(path, data)
                except limits.FileOutOfTime:
                    rows[path] = [Failure(limits.TOO_SLOW, may_pass=True)] * len(functions)
        return rows

    batches = list(_batches(tree, list(jobs)))
    files_before = list(accumulate(map(len, batches), initial=0))
    for rows in in_parallel_if_long(work, batches, lambda number: progress(files_before[number])):
        yield from rows.items()
