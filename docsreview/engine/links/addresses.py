"""The parts of a link's destination, and which destinations stand for nothing."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.regexes import regex

_SCHEME = regex(r"[A-Za-z][A-Za-z0-9+.-]*+:|//")
_ESCAPE = regex(r"\\([!-/:-@\[-`{-~])")
_URL = regex(r"""https?://(?:[^\s<>"`|\\^\]\x00\x01]|\](?![(\[])){1,2001}+""")
_AFTER_URL = regex(r"'[,;)\]]|&(?:quot|gt|lt);|[，。、；：）（【】「」“”’…]")  # noqa: RUF001
_BRACKET = regex(r"[()\[\]{}]")
_FORGE_FILE = regex(r"/(?:blob/|tree/|raw[/.]|blame/|(?:src|media)/branch/)")
_FORGE_FRONT_PAGE = regex(r"://[\w.:-]++/[\w.-]++/[\w.-]++/?(?:\?tab=readme-ov-file)?#")
_PLACEHOLDER = regex(
    r"""[{}<>$*|^\x01] | \.\.\.(?!\w) | … | \w\.\[\] | %[sd(](?![0-9A-Fa-f]) | ^[@%~:!+=,?] | @\w+@ | \bpath[-_/]to\b
    | (?:\b|_)(?:[xX]{3,}|N{3,}|TODO|TBD|FIXME|[Xx]\.[Yy]|YOUR|your[-_](?:user|name|repo|org|project)\w*)(?:\b|_)
    | ^\#?(?i:(?:\w+[-_ ])?(?:url|uri)(?:[-_ ]\w+)*|link(?:[-_ ]\w+)*|href|here|todo|tbd|none|null|n/a)$
    | ^[A-Z_-]+(?:LINK|PATH|NAME|HERE|FILE)$""",
    re.VERBOSE,
)


class Address(NamedTuple):
    path: str
    """Decoded, as is the fragment."""
    query: str
    """With its question mark."""
    fragment: str


def unescaped(text: str) -> str:
    """Without the escapes of Markdown and HTML."""
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    if "&" in text and ";" in text:
        import html

        # Browsers leave `&copy=1` alone in an address, so only whole entities count.
        text = re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text)
    return text


def split_address(text: str) -> Address:
    rest, _, fragment = unescaped(text).partition("#")
    path, mark, query = rest.partition("?")
    if "%" in text or "&" in text:
        from urllib.parse import unquote

        # A file's name that is not UTF-8 is linked to by its bytes.
        path, fragment = unquote(path, errors="surrogateescape"), unquote(fragment)
    return Address(path, mark + query, fragment)


def has_scheme(text: str) -> bool:
    return bool(_SCHEME.match(text))


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text))


def is_blank_to_fill(text: str) -> bool:
    """A placeholder in capitals, such as `MODEL-LINK`, which only a form for others to fill in has."""
    return text.isupper() and not set(text) & set("./#") and is_placeholder(text)


def is_for_a_script(fragment: str) -> bool:
    """Whether it is an instruction to the browser or to the page, and names no anchor."""
    return fragment.startswith(("/", "!", "gh-dark-mode", "gh-light-mode")) or "=" in fragment or ":~:" in fragment


def may_be_own(url: str) -> bool:
    """Whether it has the shape of a file's or a front page's address on a forge. Which repository's is asked later."""
    return bool(_FORGE_FILE.search(url) or ("#" in url and _FORGE_FRONT_PAGE.search(url)))


def url_spans(text: str, position: int = 0, stop: int = sys.maxsize) -> Iterator[tuple[int, int]]:
    """Each web address in running text, without the punctuation and markup around it."""
    while match := _URL.search(text, position, stop):
        start, end = match.span()
        if after := _AFTER_URL.search(text, start, end):
            end = after.start()
        position = end
        end = start + _balanced_length(text[start:end])
        # An address that goes on with `<name>`, or on the next line, is not all there.
        is_cut = (
            text.startswith(("/<", "-<", "=<", "_<", "-\n", "/\x01", "\\\n"), end - 1)
            and text[end + 1 : end + 2] != "/"
        )
        if not is_cut:
            yield start, end


def own_url_spans(text: str) -> Iterator[tuple[int, int]]:
    """Those of `url_spans` that may be the repository's own. Only the lines that have one are read."""
    signs = [sign.start() for pattern in (_FORGE_FILE, _FORGE_FRONT_PAGE) for sign in pattern.finditer(text)]
    stop = 0
    for sign in sorted(signs):
        if sign >= stop:
            start, stop = text.rfind("\n", stop, sign) + 1 or stop, text.find("\n", sign) + 1 or len(text)
            yield from (span for span in url_spans(text, start, stop) if may_be_own(text[slice(*span)]))


def _balanced_length(url: str) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(url):
        depth += 1 if bracket[0] in "([{" else -1
        if depth < 0:
            # What its own bracket closes, as in `[text](address.)`, is all address.
            return len(url[: bracket.start()].rstrip(".,;'"))
    return len(url.rstrip(".,;:!?'*_~"))
