"""The repository's files and folders, as the targets of links."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from docsreview.engine.links.extraction import page_of, target_page_of
from docsreview.engine.links.page import Page
from docsreview.engine.patterns import PathTest, path_test, valid_patterns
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


class Files:
    def __init__(self, repository: Repository) -> None:
        self.repository, self.entries = repository, repository.tree.entries
        self.pages = repository.facts(page_of)
        """The files whose links are judged."""
        self._target_pages: dict[str, Page | None] = {}
        self._ignore_tests: dict[str, PathTest] = {}
        self._texts: dict[str, str] = {}

    @cached_property
    def folders(self) -> set[str]:
        direct = {path.rpartition("/")[0] for path in self.entries}
        return direct.union(*map(ancestors, direct))

    @cached_property
    def opaque(self) -> set[str]:
        return {path for path, entry in self.entries.items() if entry.opaque}

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Files and folders, by their last part in lower case."""
        paths = defaultdict(list)
        for path in (*self.entries, *self.folders):
            paths[path.rpartition("/")[2].lower()].append(path)
        return dict(paths)

    def named(self, name: str) -> list[str]:
        return sorted(self.by_name.get(name.lower(), ()))

    def has_ending(self, path: str) -> bool:
        """Whether `path` leads to a file from some folder or other."""
        ending = "/" + re.sub(r"^[./]*/", "", path)
        return any(f"/{each}".endswith(ending) for each in self.named(name_of(path)))

    def has_namesake(self, path: str) -> bool:
        """Whether a file has its name, also with a language before the suffix, as in `guide.fr.md`."""
        stem, suffix = posixpath.splitext(name_of(path))
        return any(self.named(name + suffix) for name in (stem, f"{stem}.en", without_suffix(stem)))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in sorted((*self.entries, *filter(None, self.folders))):
            paths[folder_of(path)].append(path)
        return dict(paths)

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        """Files, by their path without its suffix."""
        paths = defaultdict(list)
        for path in sorted(self.entries):
            paths[without_suffix(path)].append(path)
        return dict(paths)

    def exists(self, path: str) -> bool:
        return path in self.entries or path in self.folders

    def first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if path in self.entries), None)

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = read_text(self.repository.tree, path) or ""
        return self._texts[path]

    def is_out_of_sight(self, path: str) -> bool:
        """Whether it could exist unseen: behind a symbolic link, in a submodule, or as a product that git ignores."""
        ignoring = (folder for folder in ancestors(path) if joined(folder, ".gitignore") in self.entries)
        return self.is_behind_link(path) or any(self._ignores(folder, path) for folder in ignoring)

    def is_untranslated(self, path: str) -> bool:
        """Whether only the English original exists, which a site then shows in its place."""
        originals = (f"{path[: m.start()]}en/{path[m.end() :]}" for m in re.finditer(_LANGUAGE_FOLDER, path))
        return self.first(original for original in originals if original != path) is not None

    def is_behind_link(self, path: str) -> bool:
        return not self.opaque.isdisjoint(ancestors(path))

    def _ignores(self, folder: str, path: str) -> bool:
        if folder not in self._ignore_tests:
            self._ignore_tests[folder] = path_test(valid_patterns(self.text(joined(folder, ".gitignore")).splitlines()))
        inner = path[len(folder) :].lstrip("/")
        return self._ignore_tests[folder](inner) or (
            "." not in name_of(path) and self._ignore_tests[folder](f"{inner}/")
        )

    def load_pages(self, paths: Iterable[str]) -> None:
        """Reads in one go what `page` would read one by one."""
        wanted = dict.fromkeys(path for path in paths if path not in self.pages and path not in self._target_pages)
        if wanted:
            self._target_pages |= wanted | self.repository.each(target_page_of, wanted)

    def page(self, path: str) -> Page | None:
        """Also of a file whose own links are not judged."""
        if path not in self.pages:
            self.load_pages([path])
        return self.pages.get(path) or self._target_pages[path]
