"""The whole repository, as rules see it.

All work on a file's text goes through `facts` or `each`. Both take a pure function of one document, run it in
parallel, and cache its result, which must therefore pickle.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from docsreview.engine import limits, passes
from docsreview.engine.cache import Cache
from docsreview.engine.documents import Document, part_starts
from docsreview.engine.findings import Notice
from docsreview.engine.passes import Failure, Row, has_prose, run_pass
from docsreview.engine.roles import Role, role_of
from docsreview.engine.settings import Settings
from docsreview.engine.text import UNDECODED
from docsreview.engine.token_lists import TokenList
from docsreview.engine.tree import Tree
from docsreview.engine.workers import in_parallel

Argument = TypeVar("Argument")
Result = TypeVar("Result")
Collector = Callable[[Document], Any]
Progress = Callable[[str, int, int], None]


def _is_legacy_encoded(document: Document) -> bool:
    return not document.text.isascii() and bool(UNDECODED.search(document.reading.prose))


def _name_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


class Repository:
    def __init__(self, tree: Tree, settings: Settings, cache_folder: Path | None, progress: Progress | None) -> None:
        self.tree, self.settings = tree, settings
        self.cache = Cache(cache_folder, tree.name)
        self.roles: dict[str, Role] = {}
        """The files that are read."""
        self._progress = progress
        self._notices: dict[str, str] = {}
        self._facts: dict[Collector, dict[str, Any]] = {}
        self._former: dict[Collector, dict[str, Any]] = {}
        self._token_lists: dict[tuple[str, Collector], TokenList] = {}
        self._shared: dict[Callable[[Repository], Any], Any] = {}
        paths = sorted(path for path, entry in tree.entries.items() if not entry.opaque)
        for path in (path for path in tree.entries if len(path) > limits.LONGEST_PATH):
            self.notice(path[:200], limits.TOO_DEEP)
        for path, role in self.cache.remembered("roles", paths, lambda new: list(map(role_of, new))).items():
            if role:
                self._admit(path, settings.role_for(path, role), tree.entries[path].size)
        self._size = sum(tree.entries[path].size for path in self.roles)
        limits.admit_text(self._size)

    def _admit(self, path: str, role: Role, size: int) -> None:
        if size <= limits.LARGEST_FILE:
            self.roles[path] = role
        elif has_prose(path, role):
            self.notice(path, limits.TOO_LARGE)

    def notice(self, path: str, reason: str) -> None:
        """Tells that a file was not checked, or only in part. Its first reason stands, unless this one skips it."""
        if reason and (path not in self._notices or reason == limits.TOO_MANY_FINDINGS):
            self._notices[path] = reason

    @property
    def notices(self) -> list[Notice]:
        return [Notice(*item) for item in sorted(self._notices.items())]

    def collect(self, collectors: Iterable[Collector]) -> None:
        """Runs all of them in one pass over the files."""
        wanted = [
            each for each in dict.fromkeys((_is_legacy_encoded, part_starts, *collectors)) if each not in self._facts
        ]
        name, entries = " ".join(map(_name_of, wanted)), self.tree.entries
        known = self.cache.table(name)
        keys = {path: entries[path].stamp and entries[path].stamp + role for path, role in self.roles.items()}
        stale = [path for path, key in keys.items() if not key or known.get(path) != key]
        outdated = [*stale, *(known.keys() - keys.keys())]
        fresh: list[dict[str, Any]] = [{} for _ in wanted]
        failures: dict[str, str] = {}
        for path, row in self._run(wanted, dict.fromkeys(stale, ()), "Reading files"):
            for by_path, result in zip(fresh, row, strict=True):
                if type(result) is Failure:
                    failures[path] = failures.get(path) or result.reason
                    keys[path] = "" if result.may_pass else keys[path]
                elif result:
                    by_path[path] = result
        self.cache.replace(name, keys, is_changed=bool(outdated))
        for number, (collector, results) in enumerate(zip(wanted, fresh, strict=True)):
            self._facts[collector], former = self._mended(f"{name} {number}", results, outdated)
            if known:
                self._former[collector] = former
        for path, reason in self._mended(f"{name} failures", failures, outdated)[0].items():
            self.notice(path, reason)
        for path in self._facts[_is_legacy_encoded]:
            self.notice(path, "It is not UTF-8, so its words with accents were left out. Save it as UTF-8.")

    def _mended(self, name: str, fresh: dict[str, Any], outdated: list[str]) -> tuple[dict[str, Any], dict[str, Any]]:
        """A table with fresh results in place of the outdated ones, and the former results of those that differ."""
        table = self.cache.table(name)
        former = {path: table.get(path) for path in outdated if table.get(path) != fresh.get(path)}
        if not table:
            table = fresh
        elif former:
            for path in former.keys() - fresh.keys():
                del table[path]
            table = table | fresh if fresh.keys() <= table.keys() else dict(sorted((table | fresh).items()))
        self.cache.replace(name, table, is_changed=bool(former))
        return table, former

    def facts(self, collector: Callable[[Document], Result | None]) -> dict[str, Result]:
        """What `collector` gives for each file, in order of path. Empty results are left out."""
        if collector not in self._facts:
            self.collect([collector])
        return self._facts[collector]

    def tokens_in(self, path: str, collector: Callable[[Document], str]) -> TokenList:
        """A file's fact that lists tokens."""
        if (key := (path, collector)) not in self._token_lists:
            self._token_lists[key] = TokenList(self.facts(collector).get(path, ""))
        return self._token_lists[key]

    def former_facts(self, collector: Callable[[Document], Result | None]) -> dict[str, Result | None] | None:
        """What the last check had for each file whose fact is another now. None when there was no such check."""
        self.facts(collector)
        return self._former.get(collector)

    def each(
        self, function: Callable[[Document, Argument], Result | None], arguments: Mapping[str, Argument], use: str = ""
    ) -> dict[str, Result]:
        """Like `facts`, for some files, each with its own argument. Each `use` of a function has its own cache."""
        name, entries = f"{_name_of(function)} {use}", self.tree.entries
        known = self.cache.table(name)
        paths = sorted(filter(self.roles.__contains__, arguments))
        keys = {path: (entries[path].stamp, self.roles[path], arguments[path]) for path in paths}
        jobs = {path: key[2:] for path, key in keys.items() if not key[0] or path not in known or known[path][0] != key}
        fresh = {path: (keys[path], result) for path, (result,) in self._run([function], jobs, "Locating suspects")}
        table = {path: fresh.get(path) or known[path] for path in paths}
        results = {}
        for path, (_, result) in table.items():
            if type(result) is Failure:
                self.notice(path, result.reason)
                table[path] = (None, result) if result.may_pass else table[path]
            elif result:
                results[path] = result
        self.cache.replace(name, table, is_changed=bool(fresh))
        return results

    def shared(self, build: Callable[["Repository"], Result]) -> Result:
        """An index that several rules use, built once."""
        if build not in self._shared:
            self._shared[build] = build(self)
        result: Result = self._shared[build]
        return result

    def side_by_side(self, work: Callable[[Argument], Result], tasks: Sequence[Argument]) -> Iterator[Result]:
        """Some tasks run on forked copies of this repository, and it takes over what those cached and noticed."""
        if self._size < passes.BATCH_BYTES:
            yield from map(work, tasks)
            return

        original = os.getpid()

        def run(task: Argument) -> tuple[Result, dict[str, bytes | None], dict[str, str]]:
            if os.getpid() == original:
                return work(task), {}, {}
            self.cache.branch_off()
            return work(task), self.cache.packed(), self._notices

        self._progress = None
        for result, tables, notices in in_parallel(run, tasks):
            self.cache.take_over(tables)
            for notice in notices.items():
                self.notice(*notice)
            yield result

    def _run(
        self, functions: Sequence[Callable[..., Any]], jobs: Mapping[str, tuple[Any, ...]], stage: str
    ) -> Iterator[tuple[str, Row]]:
        def progress(done: int) -> None:
            if self._progress:
                self._progress(stage, done, len(jobs))

        return run_pass(self.tree, self.roles, self._facts, functions, jobs, progress)
