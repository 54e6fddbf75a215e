"""Generators whose rules are known only in outline. A link is broken there when no likely rule makes it work."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from docsreview.engine.links.files import PAGE_SUFFIXES, Files, folder_of, is_inside, joined, without_suffix
from docsreview.engine.links.page import Form, Page
from docsreview.engine.sites.gitea import forgejo_slug
from docsreview.engine.sites.github import GitHub, github_slug
from docsreview.engine.sites.site import UNKNOWN, Site, Slug, Target, page_files


class Generator(NamedTuple):
    name: str
    configurations: tuple[str, ...]
    sign: str = ""
    """What a configuration with so common a name must hold."""
    slugs: tuple[Slug, ...] = ()
    """Those of its versions, beside GitHub's. Without any, every rule is allowed."""
    also_serves: tuple[str, ...] = ()
    links_by_file: bool = False
    """Its links name source files, as on a forge."""


def _kramdown_slug(text: str) -> str:
    return re.sub("[^a-z0-9 -]", "", re.sub("^[^a-z]+", "", text.lower())).replace(" ", "-")


def _first_docusaurus_slug(text: str) -> str:
    return forgejo_slug(re.sub("['\u2019.]", "", text).replace("_", " "))


def _scripts(*stems: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{suffix}" for stem in stems for suffix in ("js", "mjs", "cjs", "ts"))


ANY_GENERATOR = Generator("a site generator", ())
GENERATORS = (
    Generator("Jekyll", ("_config.yml", "_config.yaml"), slugs=(_kramdown_slug,)),
    Generator("Hugo", ("hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json"), slugs=(forgejo_slug,)),
    Generator("Hugo or Zola", ("config.toml", "config.yaml"), sign=r"(?im)^base_?url\b"),
    Generator("Docusaurus 1", ("siteConfig.js",), slugs=(_first_docusaurus_slug,), also_serves=("../docs",)),
    Generator("doc-builder", ("_toctree.yml",)),
    Generator("GitBook", (".gitbook.yaml", ".gitbook.yml", ".gitbook"), links_by_file=True),
    Generator("HonKit", ("book.json",)),
    Generator("VuePress", (".vuepress",)),
    Generator("docsify", ("_sidebar.md",)),
    Generator("DocFX", ("docfx.json",)),
    Generator("Quarto", ("_quarto.yml",)),
    Generator("Jupyter Book", ("_toc.yml", "myst.yml")),
    Generator("Mintlify", ("mint.json", "docs.json")),
    Generator("Documenter", ("make.jl",)),
    Generator("pkgdown", ("_pkgdown.yml",)),
    Generator("Zensical", ("zensical.toml",)),
    Generator(
        "a site framework",
        _scripts("astro.config", "next.config", "gatsby-config", "nuxt.config", "rspress.config", "eleventy.config"),
        also_serves=("../docs",),
    ),
)


class OtherSite(Site):
    is_certain = False

    def __init__(self, files: Files, root: str, generator: Generator = ANY_GENERATOR) -> None:
        super().__init__(files, root)
        self.name, self._generator = generator.name, generator
        self._folders = [root, *(joined(root, folder) for folder in generator.also_serves)]

    @classmethod
    def detect(cls, files: Files) -> Iterator[Self]:
        for generator in GENERATORS:
            for path in (path for name in generator.configurations for path in files.named(name)):
                if not generator.sign or re.search(generator.sign, files.text(path)):
                    yield cls(files, folder_of(path), generator)

    @property
    def folders(self) -> Sequence[str]:
        return self._folders

    def serves(self, path: str) -> bool:
        return path.endswith(PAGE_SUFFIXES) and any(is_inside(path, folder) for folder in self._folders)

    def locate(self, source: str, form: Form, path: str) -> Target:
        if self._generator.links_by_file:
            return GitHub(self.files, "").locate(source, form, path)
        bases = [self.root] if path.startswith("/") else [folder_of(source), without_suffix(source)]
        targets = [joined(base, path) for base in bases]
        for target in targets:
            stem = without_suffix(target) if target.endswith(PAGE_SUFFIXES) else target
            if found := self.files.first([target, *page_files(stem, PAGE_SUFFIXES)]):
                return Target(found, "found")
        if not (path.endswith(PAGE_SUFFIXES) or (form == "image" and not path.startswith("/"))):
            return UNKNOWN
        # Many generators count from a folder of their own: that of the content, the language, or the static files.
        may_count_from_elsewhere = not path.startswith(".") or form == "image" or self.name.startswith("Hugo")
        if may_count_from_elsewhere and self.files.has_ending(path):
            return UNKNOWN
        return self.missing(targets[0])

    def slug(self, text: str) -> str:
        return github_slug(text)

    def other_slugs(self, path: str, text: str) -> Iterator[str]:
        yield from super().other_slugs(path, text)
        yield from (slug(text) for slug in self._generator.slugs)

    def has_anchor(self, path: str, page: Page, fragment: str) -> bool:
        if super().has_anchor(path, page, fragment):
            return True
        return not self._generator.slugs and self.has_similar_anchor(path, page, fragment)
