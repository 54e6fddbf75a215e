"""mdBook."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from docsreview.engine.links.files import Files, folder_of, is_inside, joined, without_suffix
from docsreview.engine.links.page import Form
from docsreview.engine.sites.site import UNKNOWN, Site, Target, hyphenated, page_files


class MdBook(Site):
    name = "mdBook"

    def __init__(self, files: Files, configuration: str) -> None:
        self.text = files.text(configuration)
        source = re.search(r"""(?m)^src\s*=\s*["']([^"']*)""", self.text)
        super().__init__(files, joined(folder_of(configuration), source[1] if source else "src"))
        preprocessors = set(re.findall(r"(?m)^\[preprocessor\.([\w-]+)", self.text))
        self.resolves_references = bool(preprocessors - {"toc", "mermaid", "links", "index"})

    @classmethod
    def detect(cls, files: Files) -> Iterator[Self]:
        yield from (cls(files, path) for path in files.named("book.toml"))

    @cached_property
    def _chapters(self) -> set[str]:
        summary = joined(self.root, "SUMMARY.md")
        page = self.files.pages.get(summary)
        return {summary, *(joined(self.root, link.text) for link in (page.links if page else ()))}

    @cached_property
    def _redirected(self) -> set[str]:
        return set(re.findall(r"""(?m)^["']/?([^"'\n]*)\.html["']""", self.text))

    def is_sole_reading(self, path: str) -> bool:
        return path in self._chapters

    def locate(self, source: str, form: Form, path: str) -> Target:
        target = joined(self.root if path.startswith("/") else folder_of(source), path)
        built_from = page_files(target, (".md",)) if not path.endswith(".md") else ()
        if found := self.files.first([target, *built_from]):
            return Target(found, "found")
        # Other books and the API's documentation are often published beside this one.
        is_beside = (path.startswith("/") or not is_inside(target, self.root)) and not path.endswith(".md")
        route = without_suffix(target[len(self.root) :].lstrip("/"))
        is_redirected = route in self._redirected
        is_built = target.endswith("print.html") or self.files.is_out_of_sight(f"{without_suffix(target)}.md")
        return UNKNOWN if is_beside or is_redirected or is_built else self.missing(target)

    def slug(self, text: str) -> str:
        # Smart punctuation, on by default since version 0.5, makes a dash of each run of hyphens.
        is_smart = not self.mentions(r"smart-punctuation\s*=\s*false")
        return hyphenated(re.sub("--+", "", text) if is_smart else text).lower()

    def other_slugs(self, path: str, text: str) -> Iterator[str]:
        yield from super().other_slugs(path, text)
        # Versions before 0.5 lower only ASCII letters, and keep their hyphens.
        yield hyphenated(text).encode().lower().decode()
