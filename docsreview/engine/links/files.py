"""The repository's files and folders, as the targets of links."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from docsreview.engine.links.extraction import line_count_of, page_of, target_page_of
from docsreview.engine.links.page import Page
from docsreview.engine.patterns import PathTest, lenient_path_test
from docsreview.engine.repository import Repository
from docsreview.engine.tree import read_text

MARKDOWN = (".md", ".markdown", ".mdx")
PAGE_SUFFIXES = (*MARKDOWN, ".rst", ".ipynb")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_LANGUAGE_FOLDER = r"(?<![^/])[a-z]{2}(?:[-_][A-Za-z]{2,4})?/"


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def without_suffix(path: str) -> str:
    dot = path.rfind(".")
    return path[:dot] if dot > path.rfind("/") + 1 and not path.endswith("..") else path


def joined(folder: str, path: str) -> str:
    """The root is "", and what lies above it starts with ".."."""
    result = posixpath.normpath(f"{folder}/{path}".lstrip("/"))
    return "" if result == "." else result


def is_inside(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/") if folder else not f"{path}/".startswith("../")


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def ancestors(path: str) -> Iterator[str]:
    """From its own folder up to the root."""
    while path:
        path = folder_of(path)
        yield path


def endings_of(paths: Iterable[str]) -> set[str]:
    """Each path as it is written from each folder above it."""
    return {path[len(folder) :].lstrip("/") for path in paths for folder in ancestors(path)}


class Files:
    def __init__(self, repository: Repository) -> None:
        self.repository, self.entries = repository, repository.tree.entries
        self.pages = repository.facts(page_of)
        """The files whose links are judged."""
        self._target_pages: dict[str, Page | None] = {}
        self._ignore_tests: dict[str, PathTest] = {}
        self._texts: dict[str, str] = {}
        self._line_counts: dict[str, int | None] = {}
        self._endings: dict[str, set[str]] = {}
        self._children: dict[str, list[str]] = {}

    @cached_property
    def folders(self) -> set[str]:
        folders: set[str] = set()
        for folder in {path.rpartition("/")[0] for path in self.entries}:
            while folder not in folders:
                folders.add(folder)
                folder = folder_of(folder)
        return folders

    @cached_property
    def opaque(self) -> set[str]:
        return {path for path, entry in self.entries.items() if entry.opaque}

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Files and folders, in order, by their last part in lower case."""
        paths = defaultdict(list)
        for path in self._in_order:
            paths[path.rpartition("/")[2].lower()].append(path)
        return dict(paths)

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted([*self.entries, *self.folders])

    def named(self, name: str) -> Sequence[str]:
        return self.by_name.get(name.lower(), ())

    def has_ending(self, path: str) -> bool:
        """Whether `path` leads to a file from some folder or other."""
        name = name_of(path)
        if name not in self._endings:
            self._endings[name] = endings_of(self.named(name))
        return re.sub(r"^[./]*/", "", path) in self._endings[name]

    def has_namesake(self, path: str) -> bool:
        """Whether a file has its name, also with a language before the suffix, as in `guide.fr.md`."""
        stem, suffix = posixpath.splitext(name_of(path))
        return any(self.named(name + suffix) for name in (stem, f"{stem}.en", without_suffix(stem)))

    def starting_with(self, prefix: str) -> list[str]:
        """Files and folders, in order."""
        paths = self._in_order
        return paths[bisect_left(paths, prefix) : bisect_left(paths, f"{prefix}\U0010ffff")]

    def children(self, folder: str) -> list[str]:
        if folder not in self._children:
            prefix = folder and f"{folder}/"
            inside = self.starting_with(prefix)
            self._children[folder] = [path for path in inside if path and "/" not in path[len(prefix) :]]
        return self._children[folder]

    def with_stem(self, stem: str) -> list[str]:
        """The files whose path is this without its suffix."""
        paths = (stem, *self.starting_with(f"{stem}."))
        return [path for path in paths if path in self.entries and without_suffix(path) == stem]

    def exists(self, path: str) -> bool:
        return path in self.entries or path in self.folders

    def first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if path in self.entries), None)

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = read_text(self.repository.tree, path) or ""
        return self._texts[path]

    @cached_property
    def _with_ignore_file(self) -> set[str]:
        return {folder_of(path) for path in self.named(".gitignore") if name_of(path) == ".gitignore"}

    def is_out_of_sight(self, path: str) -> bool:
        """Whether it could exist unseen: behind a symbolic link, in a submodule, or as a product that git ignores."""
        ignoring = filter(self._with_ignore_file.__contains__, ancestors(path))
        return self.is_behind_link(path) or any(self._ignores(folder, path) for folder in ignoring)

    def is_untranslated(self, path: str) -> bool:
        """Whether only the English original exists, which a site then shows in its place."""
        originals = (f"{path[: m.start()]}en/{path[m.end() :]}" for m in re.finditer(_LANGUAGE_FOLDER, path))
        return self.first(original for original in originals if original != path) is not None

    def is_behind_link(self, path: str) -> bool:
        return not self.opaque.isdisjoint(ancestors(path))

    def _ignores(self, folder: str, path: str) -> bool:
        """Remembered, since preparing the patterns would be most of a recheck's work on links."""
        patterns, inner = self.text(joined(folder, ".gitignore")), path[len(folder) :].lstrip("/")

        def ask(_: object) -> list[bool]:
            if folder not in self._ignore_tests:
                self._ignore_tests[folder] = lenient_path_test(patterns.splitlines())
            is_ignored = self._ignore_tests[folder]
            return [is_ignored(inner) or ("." not in name_of(path) and is_ignored(f"{inner}/"))]

        return self.repository.cache.remembered("ignored paths", [(patterns, inner)], ask)[patterns, inner]

    def load_pages(self, paths: Iterable[str]) -> None:
        """Reads in one go what `page` would read one by one."""
        wanted = dict.fromkeys(path for path in paths if path not in self.pages and path not in self._target_pages)
        if wanted:
            self._target_pages |= wanted | self.repository.each(target_page_of, wanted)

    def load_line_counts(self, paths: Iterable[str]) -> None:
        if wanted := dict.fromkeys(path for path in paths if path not in self._line_counts):
            self._line_counts |= wanted | self.repository.each(line_count_of, wanted)

    def line_count(self, path: str) -> int | None:
        self.load_line_counts([path])
        return self._line_counts[path]

    @cached_property
    def labels(self) -> set[str]:
        return {label for page in self.pages.values() for label in page.labels}

    def page(self, path: str) -> Page | None:
        """Also of a file whose own links are not judged."""
        if path not in self.pages:
            self.load_pages([path])
        return self.pages.get(path) or self._target_pages[path]
