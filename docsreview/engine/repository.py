"""The whole repository, as rules see it.

All work on a file's text goes through `facts` or `each`. Both take a pure function of one document, run it in
parallel, and cache its result, which must therefore pickle.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from docsreview.engine.cache import Cache, Table
from docsreview.engine.documents import Document
from docsreview.engine.findings import Notice
from docsreview.engine.readers import PAGES, language_of, suffix_of
from docsreview.engine.readers.reading import ReadError
from docsreview.engine.roles import Role, role_of
from docsreview.engine.settings import Settings
from docsreview.engine.text import UNDECODED, decode, with_plain_line_ends
from docsreview.engine.tree import Tree
from docsreview.engine.workers import in_parallel

Argument = TypeVar("Argument")
Result = TypeVar("Result")
Collector = Callable[[Document], Any]
Progress = Callable[[str, int, int], None]

LARGEST_FILE = 20 * 2**20
_BATCH_BYTES = 2**20


class _Failure(NamedTuple):
    reason: str
    """Empty when nobody would expect the file to be checked."""


def _has_prose(path: str, role: Role) -> bool:
    return role != "names" and (suffix_of(path) in PAGES or language_of(path) is not None)


def _open(path: str, data: bytes | OSError, role: Role) -> Document | _Failure:
    if isinstance(data, OSError):
        reason = f"It cannot be read: {data.strerror or data}."
    else:
        try:
            text = decode(data).text
        except UnicodeDecodeError:
            text = "\0"
        if "\0" not in text:
            return Document(path, with_plain_line_ends(text), role)
        reason = "It holds binary data, or UTF-16 that is damaged or has no byte order mark. Save it as UTF-8."
    return _Failure(reason if _has_prose(path, role) else "")


def _attempt(function: Callable[..., Any], document: Document, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(document, *arguments)
    except ReadError as error:
        return _Failure(str(error))
    except Exception as error:  # One bad file never fails a check.
        return _Failure(f"docsreview failed on it ({function.__name__}: {error!r:.200}). Please report this.")


def _is_legacy_encoded(document: Document) -> bool:
    return not document.text.isascii() and bool(UNDECODED.search(document.reading.prose))


def _name_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


class Repository:
    def __init__(self, tree: Tree, settings: Settings, cache_folder: Path | None, progress: Progress | None) -> None:
        self.tree, self.settings, self.cache_folder = tree, settings, cache_folder
        self.cache = Cache(cache_folder, tree.name)
        self.roles: dict[str, Role] = {}
        """The files that are read."""
        self._progress = progress
        self._notices: dict[str, str] = {}
        self._facts: dict[Collector, dict[str, Any]] = {}
        self._shared: dict[Callable[[Repository], Any], Any] = {}
        for path, entry in sorted(tree.entries.items()):
            if not entry.opaque and (role := role_of(path)):
                self._admit(path, settings.role_for(path, role), entry.size)

    def _admit(self, path: str, role: Role, size: int) -> None:
        if size <= LARGEST_FILE:
            self.roles[path] = role
        elif _has_prose(path, role):
            self._notices[path] = f"It is larger than {LARGEST_FILE >> 20} MB. Split it, or list it under `exclude`."

    @property
    def notices(self) -> list[Notice]:
        return [Notice(*item) for item in sorted(self._notices.items())]

    def collect(self, collectors: Iterable[Collector]) -> None:
        """Runs all of them in one pass over the files."""
        wanted = [each for each in dict.fromkeys((_is_legacy_encoded, *collectors)) if each not in self._facts]
        results = self._run(wanted, dict.fromkeys(self.roles, ()), "Reading files")
        self._facts.update(zip(wanted, results, strict=True))
        for path in self._facts[_is_legacy_encoded]:
            self._notices.setdefault(
                path, "It is not UTF-8, so its words with accents were left out. Save it as UTF-8."
            )

    def facts(self, collector: Callable[[Document], Result | None]) -> dict[str, Result]:
        """What `collector` gives for each file, in order of path. Empty results are left out."""
        if collector not in self._facts:
            self.collect([collector])
        return self._facts[collector]

    def each(
        self, function: Callable[[Document, Argument], Result | None], arguments: Mapping[str, Argument], use: str = ""
    ) -> dict[str, Result]:
        """Like `facts`, for some files, each with its own argument. Each `use` of a function has its own cache."""
        jobs = {path: (argument,) for path, argument in sorted(arguments.items()) if path in self.roles}
        return self._run([function], jobs, "Locating suspects", use)[0]

    def shared(self, build: Callable[["Repository"], Result]) -> Result:
        """An index that several rules use, built once."""
        if build not in self._shared:
            self._shared[build] = build(self)
        result: Result = self._shared[build]
        return result

    def side_by_side(self, work: Callable[[Argument], Result], tasks: Sequence[Argument]) -> Iterator[Result]:
        """Runs each task on a forked copy of this repository, and takes over what the copies cached and noticed."""
        if sum(self.tree.entries[path].size for path in self.roles) < _BATCH_BYTES:
            yield from map(work, tasks)
            return

        def on_copy(task: Argument) -> tuple[Result, dict[str, Table], bool, dict[str, str]]:
            known = dict(self.cache.used)
            result = work(task)
            tables = {name: table for name, table in self.cache.used.items() if table is not known.get(name)}
            return result, tables, self.cache.is_changed, self._notices

        self._progress = None
        for result, tables, is_changed, notices in in_parallel(on_copy, tasks):
            for name, table in tables.items():
                self.cache.replace(name, table, is_changed=is_changed)
            self._notices = notices | self._notices
            yield result

    def _run(
        self, functions: Sequence[Callable[..., Any]], jobs: Mapping[str, tuple[Any, ...]], stage: str, use: str = ""
    ) -> list[dict[str, Any]]:
        entries = self.tree.entries
        name = " ".join([*map(_name_of, functions), use])
        cached = self.cache.table(name)
        keys = {path: (entries[path].stamp, self.roles[path], arguments) for path, arguments in jobs.items()}
        stale = [path for path, key in keys.items() if not key[0] or path not in cached or cached[path][0] != key]

        def work(paths: list[str]) -> list[list[Any]]:
            rows = []
            for path, data in zip(paths, self.tree.read(paths), strict=True):
                document = _open(path, data, self.roles[path])
                if isinstance(document, _Failure):
                    rows.append([document] * len(functions))
                else:
                    rows.append([_attempt(function, document, jobs[path]) for function in functions])
            return rows

        fresh: dict[str, list[Any]] = {}
        batches = list(self._batches(stale))
        for paths, rows in zip(batches, in_parallel(work, batches), strict=True):
            fresh.update(zip(paths, rows, strict=True))
            if self._progress:
                self._progress(stage, len(fresh), len(stale))

        table = {path: (key, fresh[path]) if path in fresh else cached[path] for path, key in keys.items()}
        self.cache.replace(name, table, is_changed=bool(fresh))
        results: list[dict[str, Any]] = [{} for _ in functions]
        for path, (_, row) in table.items():
            for by_path, result in zip(results, row, strict=True):
                if type(result) is _Failure:
                    if result.reason:
                        self._notices.setdefault(path, result.reason)
                elif result:
                    by_path[path] = result
        return results

    def _batches(self, paths: list[str]) -> Iterator[list[str]]:
        batch: list[str] = []
        size = 0
        for path in paths:
            batch.append(path)
            size += self.tree.entries[path].size
            if size >= _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch
