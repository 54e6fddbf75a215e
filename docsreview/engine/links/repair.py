"""A replacement for a broken destination, and the proof that it resolves."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.links.files import PAGE_SUFFIXES, folder_of, name_of, relative, without_suffix
from docsreview.engine.links.page import Form, Link
from docsreview.engine.links.resolver import Broken, Resolver
from docsreview.engine.rules.rule import Rule
from docsreview.engine.text import encode

MOST_CANDIDATES = 4


class Repair(NamedTuple):
    text: str
    is_sure: bool
    reason: str
    """Ends the finding's message."""
    evidence: tuple[Evidence, ...] = ()


def link_finding(
    rule: Rule, source: str, link: Link, message: str, cause: str, repairs: Sequence[Repair], *evidence: Evidence
) -> Finding:
    """`repairs` come best first."""
    best = repairs[0] if repairs else None
    texts = list(dict.fromkeys(repair.text for repair in repairs))
    return Finding(
        rule.kind,
        rule.name,
        source,
        link.line,
        link.column,
        text=link.text,
        fix=best.text if best else None,
        confidence="sure" if best and best.is_sure else "likely",
        message=f"{message}; {best.reason}" if best else message,
        cause=cause,
        place=link.place,
        candidates=tuple(texts[1 : 1 + MOST_CANDIDATES]),
        evidence=(*(best.evidence if best else ()), *evidence),
    )


def is_worth_reporting(link: Link, repairs: Sequence[Repair]) -> bool:
    return not link.is_unused or (bool(repairs) and repairs[0].is_sure)


def escaped(text: str) -> str:
    """Safe in every markup's destination, and in a notebook's JSON."""
    return re.sub(
        r"""[\s()<>"'`\\%#?|\x00-\x1f\udc80-\udcff]""", lambda unsafe: quote(encode(unsafe[0]), safe=""), text
    )


def written_path(text: str) -> str:
    return re.split("[?#]", text, maxsplit=1)[0]


def reaches(resolver: Resolver, broken: Broken, text: str, target: str) -> bool:
    """Whether `text` leads to `target` under the reading in which the link was found broken."""
    verdicts = resolver.verdicts(broken.source, broken.link, text)
    return any(each.state == "fine" and each.target == target and each.site is broken.verdict.site for each in verdicts)


def path_to(resolver: Resolver, broken: Broken, target: str) -> str | None:
    """A destination that reaches `target`, as like the broken one as can be."""
    spellings = _spellings(resolver, broken, target)
    return next((text for text in spellings if reaches(resolver, broken, text, target)), None)


def _spellings(resolver: Resolver, broken: Broken, target: str) -> Iterator[str]:
    source, link, verdict = broken
    old = written_path(link.text)
    slash = "/" if old.endswith("/") and target in resolver.files.folders else ""
    if own := resolver.own_urls.split(link.text):
        is_front_page = own[0].rstrip("/").count("/") < 5
        yield ((is_front_page and resolver.own_urls.prefix()) or own[0]) + escaped(target) + slash
        return
    source, target = verdict.site.place_of(source), verdict.site.place_of(target)
    here = relative(target, folder_of(source))
    nearby = [f"./{here}" if old.startswith("./") and not here.startswith("..") else here, f"../{here}"]
    nearby.append(relative(target, without_suffix(source)))
    rooted = [f"/{relative(target, verdict.site.root)}", f"/{target}"]
    if link.form in ("doc", "toctree"):
        places = rooted + nearby if old.startswith("/") or not target.startswith(f"{folder_of(source)}/") else nearby
        yield from places if link.form == "toctree" and old.endswith(PAGE_SUFFIXES) else map(without_suffix, places)
        return
    places = rooted + nearby if old.startswith("/") else nearby
    if target.endswith(PAGE_SUFFIXES):
        endings = [_endings(place, old, link.form) for place in places]
        places = [text for alike in zip(*endings, strict=True) for text in alike]
    for place in places:
        yield place if link.form in ("file", "include") else escaped(place + slash)


def _endings(path: str, old: str, form: Form) -> tuple[str, ...]:
    """The ways to name a page, first with the ending that the old link had."""
    stem = without_suffix(path)
    is_index = name_of(stem) in ("index", "README")
    folder = (stem.removesuffix(name_of(stem)) or "./") if is_index else f"{stem}/"
    if old.endswith(".html"):
        first = f"{stem}.html"
    elif (old.startswith("/") or form == "html") and (old.endswith("/") or "." not in name_of(old)):
        first = folder if is_index or old.endswith("/") else stem
    else:
        first = path
    return first, path, folder, stem, f"{stem}.html"
