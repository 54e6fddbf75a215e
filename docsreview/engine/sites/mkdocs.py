"""MkDocs."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

from docsreview.engine.links.files import MARKDOWN, Files, folder_of, is_inside, joined, name_of, without_suffix
from docsreview.engine.links.page import Form, Page
from docsreview.engine.sites.site import UNKNOWN, Site, Target, page_files

_CONFIGURATIONS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml")
_LISTED_PAGE = r"""(?m)(?:^[ \t]*-|(?<!\.md)(?<!\.md["']):)[ \t]+["']?([^\s"':]+\.md)["']?[ \t]*(?:#.*)?$"""
_REDIRECT = r"""(?m)^[ \t]*["']?([^\s"':]+\.md)["']?[ \t]*:[ \t]*["']?([^\s"']*)"""
# Plugins that add pages, or find a page by something other than its path.
_ADDS_PAGES = r"(?m)^INHERIT|- (?:gen-files|api-autonav|mkdocs-autoapi|mkapi|m\w+repo|gallery|i18n|simple|mkdoxy):?$"
_FINDS_BY_NAME = r"autolinks|ezlinks|roamlinks|obsidian"


def mkdocs_slug(text: str) -> str:
    ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", ascii_text).strip().lower())


class MkDocs(Site):
    """Its configuration is searched, not loaded: a YAML loader takes longer to import than a small check may."""

    name = "MkDocs"
    numbers_empty_slugs = True

    def __init__(self, files: Files, configuration: str) -> None:
        self.text = re.sub(r"(?m)^[ \t]*#.*", "", files.text(configuration))
        self._home = folder_of(configuration)
        super().__init__(files, joined(self._home, self._setting("docs_dir") or "docs"))
        self._has_folder_urls = self._setting("use_directory_urls").lower() not in ("false", "no")
        self._prefix = re.sub(r"^\w+://[^/]*", "", self._setting("site_url")).strip("/")
        self._listed = set(re.findall(_LISTED_PAGE, self.text))
        # Versions before 1.0, which called the navigation `pages`, rewrote every relative link.
        self._counts_from_source = bool(re.search(r"(?m)^pages:", self.text))
        self.is_certain = not re.search(f"{_FINDS_BY_NAME}|INHERIT|same-dir", self.text)
        self.resolves_references = bool(re.search(r"mkdocstrings|autorefs|auto_append|INHERIT", self.text))

    @classmethod
    def detect(cls, files: Files) -> Iterator[Self]:
        yield from (cls(files, path) for name in _CONFIGURATIONS for path in files.named(name))

    def _setting(self, key: str) -> str:
        found = re.search(rf"""(?m)^{key}:[ \t]*["']?([^\s"'#]*)""", self.text)
        return found[1] if found else ""

    @cached_property
    def _copied_folders(self) -> set[str]:
        """Folders beside the configuration whose pages the navigation lists: the build copies them in."""
        absent = (page for page in self._listed if joined(self.root, page) not in self.files.entries)
        return {page.split("/")[0] for page in absent if "/" in page and joined(self._home, page) in self.files.entries}

    @cached_property
    def _redirects(self) -> dict[str, str]:
        return dict(re.findall(_REDIRECT, self.text))

    def _in_site(self, path: str) -> str | None:
        """The path from the site's root."""
        if is_inside(path, self.root):
            return path[len(self.root) :].lstrip("/")
        inner = path[len(self._home) :].lstrip("/")
        return inner if is_inside(path, self._home) and inner.split("/")[0] in self._copied_folders else None

    def _in_tree(self, inner: str) -> str:
        path = joined(self.root, inner)
        is_copied = inner.split("/")[0] in self._copied_folders and path not in self.files.entries
        return joined(self._home, inner) if is_copied else path

    def place_of(self, path: str) -> str:
        inner = self._in_site(path)
        return path if inner is None else joined(self.root, inner)

    @property
    def folders(self) -> Sequence[str]:
        return self.root, self._home

    def serves(self, path: str) -> bool:
        is_shadowed = name_of(path) == "README.md" and joined(folder_of(path), "index.md") in self.files.entries
        return path.endswith((*MARKDOWN, ".ipynb")) and self._in_site(path) is not None and not is_shadowed

    def is_sole_reading(self, path: str) -> bool:
        # A page that the navigation leaves out is built, but may be meant for the forge.
        return self.is_certain and path.endswith(".md") and (not self._listed or self._in_site(path) in self._listed)

    def _url_folder(self, page: str) -> str:
        is_index = without_suffix(name_of(page)) in ("index", "README")
        return folder_of(page) if is_index or not self._has_folder_urls else without_suffix(page)

    def locate(self, source: str, form: Form, path: str) -> Target:
        page = self._in_site(source) or ""
        if path.startswith("/"):
            if self._prefix and is_inside(path[1:], self._prefix):
                return self._at_url(joined("", path[len(self._prefix) + 1 :]))
            target = self._at_url(joined("", path))
            if self.mentions("relative_to_docs") and (file := self.files.first([self._in_tree(joined("", path))])):
                return Target(file, "found")
            return UNKNOWN if self._prefix and target.state == "missing" and not path.endswith(".md") else target
        # MkDocs rewrites a Markdown link that names one of its files, and leaves every other to the browser.
        inner = joined(folder_of(page), path)
        if form != "html" and self._in_tree(inner) in self.files.entries:
            return Target(self._in_tree(inner), "found") if is_inside(inner, "") else self._outside(inner)
        target = self._at_url(joined(self._url_folder(page), path))
        if target.state != "found" and form != "html" and self._counts_from_source:
            target = self._at_url(inner)
        if target.state == "found" or form == "html" or "." not in name_of(path).strip("."):
            return target
        return target if path.endswith(".html") else self._absent(inner)

    def _outside(self, inner: str) -> Target:
        may_rewrite = self.mentions(r"(?m)^hooks:|(?<!perma)link|macros|techdocs")
        return UNKNOWN if may_rewrite else Target(self._in_tree(inner), "missing")

    def _at_url(self, url: str) -> Target:
        if not is_inside(url, ""):
            return UNKNOWN
        sources = [*page_files(url, (*MARKDOWN, ".ipynb")), joined(url, "index.html")]
        if found := self.files.first(map(self._in_tree, sources if url.endswith(MARKDOWN) else [url, *sources])):
            return Target(found, "found")
        if forwarded := next(filter(None, map(self._redirects.get, sources)), None):
            # The redirect keeps the link's fragment.
            return (
                Target(self._in_tree(forwarded), "found") if self._in_tree(forwarded) in self.files.entries else UNKNOWN
            )
        is_built = self.files.is_out_of_sight(self._in_tree(f"{url}.md"))
        is_blog = url.partition("/")[0] in ("blog", "tags") and self.mentions(r"(?m)^[ \t]*+- (?:blog|tags)\b")
        return UNKNOWN if is_built or is_blog else self._absent(url)

    def _absent(self, inner: str) -> Target:
        path = self._in_tree(inner)
        is_listed = path not in self.files.entries and not self._listed.isdisjoint((inner, *page_files(inner)))
        is_generated = self.mentions(_ADDS_PAGES) and not self.files.exists(folder_of(path))
        is_namesake = self.mentions(_FINDS_BY_NAME) and self.files.named(name_of(path))
        theme = self.mentions(r"""(?:custom|theme)_dir:[ \t]*["']?([^\s"']+)""")
        is_themed = theme and self.files.exists(joined(joined(self._home, theme[1]), inner))
        # A translation falls back on the files of the original language, which lie in a folder beside its own.
        is_inherited = self.mentions("INHERIT|i18n") and self.files.has_namesake(path)
        if is_listed or is_generated or is_namesake or is_themed or is_inherited:
            return UNKNOWN
        return self.missing(path)

    def slug(self, text: str) -> str:
        return mkdocs_slug(text)

    def numbered(self, slug: str, repeat: int) -> str:
        return f"{slug}_{repeat}"

    def has_anchor(self, path: str, page: Page, fragment: str) -> bool:
        if super().has_anchor(path, page, fragment) or re.match(r"__|_\d+$|only-(?:light|dark)$", fragment):
            return True
        has_own_slugs = path.endswith(".ipynb") or self.mentions("slugify|separator: *.?_|INHERIT")
        return bool(has_own_slugs) and self.has_similar_anchor(path, page, fragment)
