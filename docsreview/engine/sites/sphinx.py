"""Sphinx, with reStructuredText and MyST."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from docsreview.engine.links.files import (
    IMAGE_SUFFIXES,
    PAGE_SUFFIXES,
    Files,
    folder_of,
    is_inside,
    joined,
    name_of,
    relative,
)
from docsreview.engine.links.page import Form, Page, normal_name
from docsreview.engine.sites.github import github_slug
from docsreview.engine.sites.site import UNKNOWN, Site, Target, page_files

BUILT_IN_PAGES = ("genindex", "modindex", "py-modindex", "search")
_SUFFIXES = (*PAGE_SUFFIXES, ".txt", ".rest", ".py", ".Rmd", ".nblink")
_SPELT_OUT = str.maketrans({"ß": "sz", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ł": "l", "\u0131": "i"})
# Folders that a build's tools commonly write pages into.
_BUILT_FOLDER = r"(?:^|/)(?:_?(?:auto\w*|generated|gen|build|stubs|collections))/"
_WRITES_FILES = (
    r"""apidoc|autoapi|automodapi|exhale|gallery|shutil|subprocess|os\.system|symlink|write_text|\.write\("""
)


def docutils_slug(text: str) -> str:
    ascii_text = unicodedata.normalize("NFKD", text.lower().translate(_SPELT_OUT)).encode("ascii", "ignore").decode()
    return re.sub(r"^[-0-9]+|-+$", "", re.sub("[^a-z0-9]+", "-", ascii_text))


class Sphinx(Site):
    """`conf.py` is a program, so it is searched for signs and never run. Whatever it may do counts as done."""

    name = "Sphinx"

    def __init__(self, files: Files, configuration: str) -> None:
        home = folder_of(configuration)
        places = (home, joined(home, "source"), joined(home, "src"), folder_of(home))
        starts = (joined(place, name + end) for place in places for name in ("index", "contents") for end in _SUFFIXES)
        super().__init__(files, folder_of(files.first(starts) or configuration))
        self.text = re.sub(r"(?m)^[ \t]*#.*", "", files.text(configuration))
        self.is_inherited = bool(re.search(r"import \*|globals\(\)|\bexec\(", self.text))
        """Its settings come from somewhere else."""
        self._reads_markdown = self.is_inherited or bool(re.search("myst|recommonmark|m2r|CommonMark", self.text))

    @classmethod
    def detect(cls, files: Files) -> Iterator[Self]:
        for path in (*files.named("conf.py"), *files.named("conf.py.in")):
            if re.search(r"(?m)sphinx|^(?:project|extensions|master_doc|html_theme)\b", files.text(path)):
                yield cls(files, path)

    def serves(self, path: str) -> bool:
        is_page = path.endswith((".rst", ".txt", ".rest", ".ipynb")) or (path.endswith(".md") and self._reads_markdown)
        return is_page and is_inside(path, self.root)

    def is_sole_reading(self, path: str) -> bool:
        # Sphinx's sources are read on the forge too, and a README in their folder is usually read only there.
        return path.endswith((".rst", ".txt")) and not name_of(path).lower().startswith("readme")

    @cached_property
    def _builders(self) -> str:
        return self.text + "".join(self.files.text(joined(f, "Makefile")) for f in (self.root, folder_of(self.root)))

    @cached_property
    def _writes_files(self) -> bool:
        return bool(re.search(_WRITES_FILES, self._builders))

    def _is_named_by_build(self, word: str) -> bool:
        return word in self._builders and bool(re.search(rf"""["'/ ]{re.escape(word)}["'/.\s]""", self._builders))

    def locate(self, source: str, form: Form, path: str) -> Target:
        target = joined(self.root if path.startswith("/") else folder_of(source), path)
        if form == "doc" or (form == "toctree" and not path.endswith(_SUFFIXES)):
            # Sphinx drops the steps that would lead above its root.
            name = posixpath.normpath(posixpath.join("/", relative(folder_of(source), self.root), path))
            return self._document(joined(self.root, name) if is_inside(source, self.root) else target, path)
        if self.files.exists(target):
            return Target(target, "found")
        if form in ("toctree", "file", "include"):
            return self._absent(target)
        if found := self.files.first(page_files(target, PAGE_SUFFIXES)):
            return Target(found, "found")
        # Any other link is to a file of the built site, or in MyST to a label or a Python name.
        is_source = path.endswith(PAGE_SUFFIXES) or (form == "image" and path.endswith(IMAGE_SUFFIXES))
        return self._absent(target) if is_source else UNKNOWN

    def _document(self, target: str, written: str) -> Target:
        if found := self.files.first(target + suffix for suffix in _SUFFIXES):
            return Target(found, "found")
        if written.lstrip("/") in (*BUILT_IN_PAGES, "self"):
            return UNKNOWN
        if target.endswith(PAGE_SUFFIXES):
            return Target(target, "missing")
        # Before version 5, intersphinx looked a document up in other projects even without their prefix.
        folders = (folder_of(target), joined(self.root, folder_of(written)))
        if self.mentions("intersphinx") and written[0] not in "./" and self.files.folders.isdisjoint(folders):
            return UNKNOWN
        is_hidden = any(self.files.is_out_of_sight(target + suffix) for suffix in PAGE_SUFFIXES)
        return UNKNOWN if is_hidden else self._absent(target)

    def _absent(self, target: str) -> Target:
        inner = target[len(self.root) :].lstrip("/") if is_inside(target, self.root) else target
        if re.search(_BUILT_FOLDER, inner) or not is_inside(target, ""):
            return UNKNOWN
        stem = name_of(target).partition(".")[0]
        first_absent = next((part for part in self._prefixes(target) if not self.files.exists(part)), target)
        is_named = any(map(self._is_named_by_build, {stem, name_of(first_absent)}))
        is_copied = self._writes_files and (first_absent != target or stem == "modules")
        return UNKNOWN if is_named or is_copied else self.missing(target)

    @staticmethod
    def _prefixes(path: str) -> Iterator[str]:
        parts = path.split("/")
        return ("/".join(parts[:count]) for count in range(1, len(parts)))

    def slug(self, text: str) -> str:
        return docutils_slug(text)

    def other_slugs(self, path: str, text: str) -> Iterator[str]:
        if path.endswith(".md"):
            yield github_slug(text)

    def other_anchors(self, path: str, page: Page) -> Iterator[str]:
        yield from super().other_anchors(path, page)
        yield from map(docutils_slug, (*page.labels, *page.names))

    def has_anchor(self, path: str, page: Page, fragment: str) -> bool:
        if super().has_anchor(path, page, fragment) or re.fullmatch(r"(?:id|index-)\d+|module-.*", fragment):
            return True
        if path.endswith((".rst", ".txt")):
            return False
        # MyST looks a fragment up among all labels and Python names of the project.
        may_be_name = re.search("[A-Z._]", fragment) or ("-" not in fragment and self.mentions("autodoc"))
        return (
            normal_name(fragment) in self.files.labels
            or bool(may_be_name)
            or self.has_similar_anchor(path, page, fragment)
        )
