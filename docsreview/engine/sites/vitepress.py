"""VitePress."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from docsreview.engine.links.files import Files, ancestors, folder_of, is_inside, joined, name_of
from docsreview.engine.links.page import Form, Page
from docsreview.engine.sites.redirects import Redirects
from docsreview.engine.sites.site import UNKNOWN, Site, Target, page_files

_SEPARATORS = r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'\u201c\u201d\u2018\u2019<>,.?/]+"""


def vitepress_slug(text: str) -> str:
    text = re.sub("[\u0300-\u036f\x00-\x1f]", "", unicodedata.normalize("NFKD", text))
    slug = re.sub(_SEPARATORS, "-", text).strip("-").lower()
    return f"_{slug}" if re.match("[0-9]", slug) else slug


class VitePress(Site):
    name = "VitePress"
    fixed_anchors = ("top", "app", "VPContent")

    def __init__(self, files: Files, folder: str) -> None:
        inside = (*files.children(folder), *files.children(f"{folder}/config"))
        self.text = "\n".join(files.text(path) for path in inside if re.search(r"\.[cm]?[jt]s$", path))
        super().__init__(files, joined(folder_of(folder), self._setting("srcDir")))
        self._base = self._setting("base").strip("/")
        self._has_rewrites = bool(re.search(r"\brewrites\b", self.text))

    @classmethod
    def detect(cls, files: Files) -> Iterator[Self]:
        yield from (cls(files, folder) for folder in files.named(".vitepress"))

    def _setting(self, key: str) -> str:
        found = re.search(rf"""(?m)^[ \t]{{0,4}}{key}:\s*["']([^"']*)""", self.text)
        return found[1] if found else ""

    @cached_property
    def _redirects(self) -> Redirects:
        return Redirects(self.files, "")

    @cached_property
    def _slugs_fragments(self) -> bool:
        """From version 2, a link's fragment is made into a slug as a heading is."""
        names = ("package.json", "pnpm-workspace.yaml")
        texts = (self.files.text(joined(folder, name)) for folder in ancestors(f"{self.root}/.") for name in names)
        return not any(re.search(r"""\bvitepress"?: *["']?[~^]?[01]\.""", text) for text in texts)

    @cached_property
    def _listed(self) -> set[str]:
        return set(re.findall(r"""["']/([^"'\n]*+)(?=["'])""", self.text))

    @cached_property
    def _dynamic_folders(self) -> set[str]:
        """Those with a page such as `[id].md`, which stands for many."""
        return {folder_of(path) for path in self.files.starting_with(self.root) if "[" in name_of(path)}

    def is_sole_reading(self, path: str) -> bool:
        return name_of(path) not in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md") and "/." not in f"/{path}"

    def locate(self, source: str, form: Form, path: str) -> Target:
        if self._base and form == "html":
            path = path.removeprefix(f"/{self._base}")
        target = joined(self.root if path.startswith("/") else folder_of(source), path)
        route = target[len(self.root) :].lstrip("/")
        pages = [joined(target, "index.md")] if path.endswith("/") else [target, *page_files(target, (".md",))]
        public = joined(self.root, f"public/{route}")
        if found := self.files.first([*pages, public, f"{public}.html", f"{public}/index.html"]):
            return Target(found, "found")
        is_dynamic = folder_of(target) in self._dynamic_folders
        is_built = any(map(self.files.is_out_of_sight, (f"{target}.md", public)))
        if is_dynamic or is_built or self._redirects.covers(route) or not is_inside(target, self.root):
            return UNKNOWN
        # A page of the sidebar that is not in the tree is written by the build.
        is_listed = not self._listed.isdisjoint(route.removesuffix(".md") + end for end in ("", "/"))
        is_rewritten = self._has_rewrites and (path.startswith("/") or self.files.named(f"{name_of(route)}.md"))
        return UNKNOWN if is_listed or is_rewritten else self.missing(target)

    def slug(self, text: str) -> str:
        return vitepress_slug(text)

    def has_anchor(self, path: str, page: Page, fragment: str) -> bool:
        if super().has_anchor(path, page, fragment):
            return True
        if self._slugs_fragments and super().has_anchor(path, page, self.slug(fragment)):
            return True
        return bool(self.mentions("slugify")) and self.has_similar_anchor(path, page, fragment)
