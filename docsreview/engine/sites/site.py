"""What a renderer decides: which file a link reaches, and which anchors a page has."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from docsreview.engine.links.files import MARKDOWN, Files, folder_of, is_inside, joined, without_suffix
from docsreview.engine.links.page import Form, Heading, Page, given_id, without_id
from docsreview.engine.regexes import regex

Slug = Callable[[str], str]
Anchors = dict[str, Heading | None]

_NOT_LETTERS = regex(r"[\W_]+")
_ASCII_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_EMOJI_NAME = regex(r":[a-z0-9_+-]+:")


class Target(NamedTuple):
    path: str
    state: Literal["found", "missing", "unknown"]
    """`unknown`: it is not in the tree, but the build or the server may provide it."""


UNKNOWN = Target("", "unknown")


@lru_cache(maxsize=2**14)
def letters_of(text: str) -> str:
    """What every renderer's anchor for a heading has in common."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_LETTERS).decode().lower()
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).lower())


def hyphenated(text: str) -> str:
    """A hyphen for each space, and no punctuation."""
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text.strip()))


def page_files(route: str, suffixes: tuple[str, ...] = MARKDOWN) -> Iterator[str]:
    """The sources that a generator commonly builds the page at `route` from."""
    stem = without_suffix(route) if route.endswith((".html", ".htm")) else route
    yield from (stem + suffix for suffix in suffixes)
    folder = folder_of(stem) if f"/{stem}".endswith("/index") else stem
    yield from (joined(folder, name + suffix) for name in ("index", "README", "_index") for suffix in suffixes)


class Site:
    name = ""
    takes_heading_ids = True
    """Whether `{#id}` after a heading replaces its anchor."""
    builds_pages = True
    """Whether includes and macros are expanded."""
    is_certain = True
    """Whether its pages are known to be read there. If not, the forge's reading counts as well."""
    resolves_references = False
    """Whether `[text][label]` can name something that the page does not define."""
    numbers_empty_slugs = False
    fixed_anchors: tuple[str, ...] = ("top",)
    """What the browser or the theme gives every page."""
    text = ""
    """Its configuration."""

    def __init__(self, files: Files, root: str) -> None:
        self.files, self.root = files, root
        self._mentions: dict[str, re.Match[str] | None] = {}
        self._anchors: dict[str, Anchors] = {}
        self._others: dict[str, set[str]] = {}
        self._letters: dict[str, set[str]] = {}

    @classmethod
    def detect(cls, files: Files) -> Iterator[Self]:
        """Each site of this kind that the repository configures."""
        yield from ()

    @property
    def folders(self) -> Sequence[str]:
        """It serves nothing outside these."""
        return (self.root,)

    def mentions(self, pattern: str) -> re.Match[str] | None:
        """The configuration is searched once, however many links ask."""
        if pattern not in self._mentions:
            self._mentions[pattern] = re.search(pattern, self.text)
        return self._mentions[pattern]

    def serves(self, path: str) -> bool:
        return is_inside(path, self.root) and path.endswith(MARKDOWN)

    def is_sole_reading(self, path: str) -> bool:
        return self.is_certain

    def locate(self, source: str, form: Form, path: str) -> Target:
        """Where `path`, which is not empty, leads from the page `source`."""
        raise NotImplementedError

    def place_of(self, path: str) -> str:
        """Where the file lies while the site is built."""
        return path

    def missing(self, path: str) -> Target:
        return (
            UNKNOWN if self.files.is_out_of_sight(path) or self.files.is_untranslated(path) else Target(path, "missing")
        )

    def slug(self, text: str) -> str:
        raise NotImplementedError

    def numbered(self, slug: str, repeat: int) -> str:
        return f"{slug}-{repeat}"

    def other_slugs(self, path: str, text: str) -> Iterator[str]:
        """Anchors that a heading has in some versions or set-ups."""
        if ":" in text:
            yield self.slug(_EMOJI_NAME.sub("", text))
            yield self.slug(_EMOJI_NAME.sub("", text).strip())
        if text != text.strip():
            yield self.slug(text.strip())

    def anchors(self, path: str, page: Page) -> Anchors:
        if path not in self._anchors:
            self._anchors[path] = self._anchors_of(page)
        return self._anchors[path]

    def _anchors_of(self, page: Page) -> Anchors:
        anchors: Anchors = {}
        repeats: dict[str, int] = {}
        for heading in page.headings:
            text, _, given = heading
            anchor = slug = given if given and self.takes_heading_ids else self.slug(self._shown(text))
            while anchor in anchors or (not anchor and self.numbers_empty_slugs):
                repeats[slug] = repeats.get(slug, 0) + 1
                anchor = self.numbered(slug, repeats[slug])
            anchors[anchor] = heading
        return anchors | {each: None for each in page.ids if each not in anchors}

    def _shown(self, text: str) -> str:
        return without_id(text) if self.takes_heading_ids else text

    def has_anchor(self, path: str, page: Page, fragment: str) -> bool:
        if fragment in self.anchors(path, page) or fragment in self.fixed_anchors:
            return True
        return fragment in self._other_anchors(path, page)

    def _other_anchors(self, path: str, page: Page) -> set[str]:
        if path not in self._others:
            self._others[path] = set(self.other_anchors(path, page))
        return self._others[path]

    def other_anchors(self, path: str, page: Page) -> Iterator[str]:
        """Those that are accepted, but never offered."""
        for text, _, given in page.headings:
            if not (given and self.takes_heading_ids):
                yield from self.other_slugs(path, self._shown(text))
        if self.builds_pages:
            yield from (given_id(text) or self.slug(text) for text in page.lax_headings)
            # A generator shows the title first, where a link to its anchor lands anyway.
            yield self.slug(page.front_matter.get("title", ""))

    def has_similar_anchor(self, path: str, page: Page, fragment: str) -> bool:
        """Whether some rule for slugs could give it."""
        if path not in self._letters:
            headings = (*page.lax_headings, *(text for text, _, _ in page.headings))
            texts = (*page.ids, *page.labels, *map(without_id, headings))
            spellings = (each for text in texts for each in (text, _EMOJI_NAME.sub("", text), text.replace("&", "and")))
            self._letters[path] = set(map(letters_of, spellings))
        return any(letters_of(each) in self._letters[path] for each in (fragment, re.sub(r"[-_]\d+$", "", fragment)))
