"""GitHub's view of a repository's files. It also stands for a forge that is not known."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property

from docsreview.engine.links.files import PAGE_SUFFIXES, folder_of, is_inside, joined, name_of
from docsreview.engine.links.page import Form, Page
from docsreview.engine.regexes import regex
from docsreview.engine.sites.site import UNKNOWN, Site, Target

_ASCII_PUNCTUATION = regex(r"[\x00-\x1f!-,./:-@\[-^`{-\x7f]")
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
# Unicode files circled and squared letters under symbols, but counts them as alphabetic.
_ENCLOSED_LETTERS = frozenset(
    map(chr, [*range(0x24B6, 0x24EA), *range(0x1F130, 0x1F14A), *range(0x1F150, 0x1F16A), *range(0x1F170, 0x1F18A)])
)
_FORGE_PAGES = regex(r"(?:^|/)(?:blob|tree|raw|wiki|releases|actions|workflows|issues|pulls?|assets|badges)/")


def github_slug(text: str) -> str:
    text = _ASCII_PUNCTUATION.sub("", text.lower()).replace(" ", "-")
    if text.isascii():
        return text
    return "".join(
        c for c in text if c == "-" or unicodedata.category(c).startswith(_KEPT_CATEGORIES) or c in _ENCLOSED_LETTERS
    )


class GitHub(Site):
    name = "GitHub"
    takes_heading_ids = False
    builds_pages = False
    fixed_anchors = ("top", "readme", "start-of-content")
    file_views: tuple[str, ...] = ("blob", "tree", "raw", "blame", "raw/refs/heads", "blob/refs/heads")
    """What stands between the repository's address and a branch's name."""

    def locate(self, source: str, form: Form, path: str) -> Target:
        target = joined("" if path.startswith("/") else folder_of(source), path)
        if self.files.exists(target):
            return Target(target, "found")
        has_suffix = "." in name_of(target)[1:]
        if not is_inside(target, ""):
            # Two steps above the root are the repository's other pages, such as its issues.
            is_file = (has_suffix or name_of(target).isupper()) and not _FORGE_PAGES.search(target)
            return Target(target, "missing") if is_file else UNKNOWN
        # These are written for a web site that shows the page, or for one that is built from it.
        is_route = path.startswith("/") and not target.endswith(PAGE_SUFFIXES)
        is_built = target.endswith(".html") and f"{target.removesuffix('.html')}.md" not in self.files.entries
        if is_built or (is_route and not (has_suffix and self.files.exists(target.partition("/")[0]))):
            return UNKNOWN
        return self.missing(target)

    def front_page(self, folder: str) -> str | None:
        """The README that is shown under a folder's files."""
        places = (folder,) if folder else (".github", "", "docs")
        readmes = next(filter(None, map(self._readmes.get, places)), None)
        return min(readmes, key=lambda path: (not path.endswith(".md"), path)) if readmes else None

    @cached_property
    def _readmes(self) -> dict[str, list[str]]:
        readmes: dict[str, list[str]] = {}
        for name, paths in self.files.by_name.items():
            for path in paths if name.startswith("readme") and name.rsplit(".", 1)[0] == "readme" else ():
                if path in self.files.entries:
                    readmes.setdefault(folder_of(path), []).append(path)
        return readmes

    def slug(self, text: str) -> str:
        return github_slug(text)

    def other_slugs(self, path: str, text: str) -> Iterator[str]:
        yield from super().other_slugs(path, text)
        yield self.slug(text).replace("\ufe0f", "")

    def has_anchor(self, path: str, page: Page, fragment: str) -> bool:
        # The page's script adds this prefix to the fragment, and tries it in lower case too.
        fragment = fragment.removeprefix("user-content-")
        if super().has_anchor(path, page, fragment) or super().has_anchor(path, page, fragment.lower()):
            return True
        # Jupyter, Colab and docutils each have their own anchors, and such files are read there as well.
        is_read_elsewhere = not path.endswith(".md")
        return fragment.endswith("-ov-file") or (is_read_elsewhere and self.has_similar_anchor(path, page, fragment))

    def other_anchors(self, path: str, page: Page) -> Iterator[str]:
        yield from super().other_anchors(path, page)
        yield from map(str.lower, page.ids)
        yield from map(self.slug, page.names if path.endswith(".rst") else ())
