"""Docusaurus, from version 2."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

from docsreview.engine.links.files import MARKDOWN, Files, folder_of, is_inside, joined, name_of, without_suffix
from docsreview.engine.links.page import Form
from docsreview.engine.sites.github import github_slug
from docsreview.engine.sites.redirects import Redirects
from docsreview.engine.sites.site import UNKNOWN, Site, Target

_CONFIGURATIONS = tuple(f"docusaurus.config.{suffix}" for suffix in ("js", "ts", "mjs", "cjs", "mts"))
_NUMBER_PREFIX = r"(?:^|(?<=/))\d+\s*[-_.]+\s*(?=[^-_.\s\d])"


class Docusaurus(Site):
    name = "Docusaurus"
    fixed_anchors = ("top", "__docusaurus")

    def __init__(self, files: Files, configuration: str) -> None:
        home = folder_of(configuration)
        super().__init__(files, home)
        self.text = files.text(configuration)
        named = re.findall(r"""\bpath:\s*["']([^"']+)""", self.text)
        versions = files.children(joined(home, "versioned_docs"))
        folders = [joined(home, each) for each in (*named, "docs")]
        self._docs = [folder for folder in dict.fromkeys(folders) if folder in files.folders and folder != home]
        self._versions = list(versions)
        self._content = (*self._versions, *self._docs, *(joined(home, each) for each in ("blog", "src/pages", "i18n")))
        self._route_bases = {base.strip("/") for base in re.findall(r"""routeBasePath:\s*["']([^"']*)""", self.text)}

    @classmethod
    def detect(cls, files: Files) -> Iterator[Self]:
        yield from (cls(files, path) for name in _CONFIGURATIONS for path in files.named(name))

    @property
    def folders(self) -> Sequence[str]:
        return self._content

    def _content_folder(self, path: str) -> str | None:
        return next((folder for folder in self._content if is_inside(path, folder)), None)

    def serves(self, path: str) -> bool:
        return path.endswith(MARKDOWN) and self._content_folder(path) is not None

    def locate(self, source: str, form: Form, path: str) -> Target:
        content = self._content_folder(source) or self._content[0]
        is_file = form != "html" and "." in name_of(path).strip(".") and not path.endswith((".html", "/"))
        if not is_file:
            return self._at_url(source, content, path)
        here = joined(folder_of(source), path)
        anywhere = [joined(folder, path) for folder in (content, *self._docs, self.root, f"{self.root}/static")]
        places = [here] if path.startswith(("./", "../")) else anywhere if path.startswith("/") else [here, *anywhere]
        if found := self.files.first(places):
            return Target(found, "found")
        # A translation falls back on the original's files, and a partial's links count from the page that imports it.
        is_borrowed = content.endswith("i18n") or "/_" in f"/{source}"
        is_source = path.endswith(MARKDOWN) or (form == "image" and not path.startswith("/"))
        if is_borrowed or not is_source or any(map(self.files.is_out_of_sight, places)):
            return self._at_url(source, content, path) if not is_source and form == "link" else UNKNOWN
        return Target(places[0], "missing")

    def _route_of(self, path: str, content: str) -> str:
        page = self.files.pages.get(path)
        front_matter = page.front_matter if page else {}
        inner = re.sub(_NUMBER_PREFIX, "", without_suffix(path[len(content) + 1 :]))
        folder = folder_of(inner)
        if slug := front_matter.get("slug"):
            return joined("" if slug.startswith("/") else folder, slug)
        if name_of(inner).lower() in ("index", "readme", name_of(folder).lower()):
            return folder
        return joined(folder, front_matter.get("id") or name_of(inner))

    @cached_property
    def _routes(self) -> dict[str, dict[str, str]]:
        """For each folder of docs, its pages by their address below the folder's own."""
        routes: dict[str, dict[str, str]] = {folder: {} for folder in (*self._versions, *self._docs)}
        for content, pages in routes.items():
            for path in self.files.starting_with(content and f"{content}/"):
                if path.endswith(MARKDOWN) and path in self.files.entries and self._content_folder(path) == content:
                    pages[self._route_of(path, content)] = path
        return routes

    @cached_property
    def _redirects(self) -> Redirects:
        return Redirects(self.files, self.text)

    def _at_url(self, source: str, content: str, path: str) -> Target:
        path = path.removesuffix(".html")
        if not path.startswith("/") and content in self._routes:
            own = self._route_of(source, content)
            # Whether a page's address ends with a slash is up to its host.
            urls = [joined(folder_of(own), path), joined(own, path)]
        elif len(self._docs) == 1 and len(self._route_bases) < 2 and not self._versions:
            content, base = self._docs[0], min(self._route_bases, default="docs")
            if not path.startswith("/") or not is_inside(path[1:], base):
                return UNKNOWN
            urls = [joined("", path[len(base) + 1 :])]
        else:
            return UNKNOWN
        if found := next(filter(None, map(self._routes[content].get, urls)), None):
            return Target(found, "found")
        # Sidebars and plugins make pages too, and the build itself fails on a broken address unless told not to.
        is_checked = not self.mentions(r"""onBrokenLinks:\s*["'](?:warn|log|ignore)""")
        target = joined(content, urls[0])
        is_built = re.search(r"(?:^|/)(?:category|tags)/|\.\w+$", urls[0]) or target in self.files.folders
        is_among_docs = folder_of(target) in self.files.folders and (folder_of(urls[0]) or not path.startswith("/"))
        if is_checked or is_built or not is_among_docs or not is_inside(urls[0], "") or self._redirects.covers(path):
            return UNKNOWN
        return UNKNOWN if self.files.is_out_of_sight(f"{target}.md") else self.missing(target)

    def slug(self, text: str) -> str:
        return github_slug(text)
