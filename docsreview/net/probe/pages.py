"""What an answer says of a link: whether its fragment is there, and whether a redirect keeps its content."""

import html
import re
from urllib.parse import unquote, urlsplit

from docsreview.engine.links.addresses import is_for_a_script

_ANCHOR = re.compile(
    r"""\s(?:id|name)\s*+=\s*+(?:"([^"]{1,300}+)"|'([^']{1,300}+)'|([^\s"'>]{1,300}+))""", re.IGNORECASE
)
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
_HEADING = re.compile(r"<h[1-6]\b", re.IGNORECASE)
_ANCHORED_HEADING = re.compile(
    r"""<h[2-6]\b[^<>]{0,300}?\sid=|\s(?:id|name)=[^<>]{1,300}+>\s*+(?:</\w+>\s*+)?<h[2-6]\b""", re.IGNORECASE
)
_FORWARDS = re.compile(r"""http-equiv=["']?refresh""", re.IGNORECASE)
_LOGIN = re.compile(r"log[-_]?in|sign[-_]?in|\bauth|\bsso\b|consent|not[-_]?found|404")
_VERSION = re.compile(r"v?\d+(?:\.[\dx]+)*")


def missing_fragments(page: str, fragments: set[str]) -> dict[str, str]:
    """Each that the page surely lacks, with its nearest anchor or ""."""
    scripts = "".join(_SCRIPT.findall(page))
    # With scripts, only headings that already have their anchors show that none is added later.
    if _FORWARDS.search(page) or not (_ANCHORED_HEADING if scripts else _HEADING).search(page):
        return {}
    anchors = {unquote(html.unescape("".join(found))).removeprefix("user-content-") for found in _ANCHOR.findall(page)}
    absent = (each for each in sorted(fragments - anchors - {"top"}) if not is_for_a_script(each))
    return {each: _nearest(each, anchors) for each in absent if each not in scripts and each.isascii()}


def _nearest(fragment: str, anchors: set[str]) -> str:
    from rapidfuzz import fuzz, process

    plain = sorted(anchor for anchor in anchors if re.fullmatch(r"[\w.:-]+", anchor))
    found = process.extractOne(fragment, plain, scorer=fuzz.ratio, processor=str.lower, score_cutoff=85)
    return found[0] if found else ""


def _segments(path: str) -> list[str]:
    segments = [re.sub(r"\.(?:html?|php|md)$", "", part) for part in unquote(path).lower().split("/") if part]
    return segments[:-1] if segments[-1:] == ["index"] else segments


def is_same_content(old_url: str, new_url: str) -> bool:
    """Whether the new address is worth writing in place of the old. Many sites send what they lost to a front page."""
    old, new = urlsplit(old_url), urlsplit(new_url)
    ours, theirs = _segments(old.path), _segments(new.path)
    if old.query != new.query or new.fragment or ours[-1:] != theirs[-1:]:
        return False
    if old_url.rstrip("/") == new_url.rstrip("/") or not re.fullmatch(r"[\w:/.?&=%~+@,-]+", new_url, re.ASCII):
        return False
    # An address that leads on to today's version, or to the reader's language, is better than where it leads.
    added = set(theirs) - set(ours)
    is_pinned = any(_VERSION.fullmatch(part) or re.fullmatch(r"en(?:-\w\w)?", part) for part in added)
    return not is_pinned and not _LOGIN.search(
        f"{new.hostname if new.hostname != old.hostname else ''} {' '.join(added)}"
    )
