"""Judging a link under every way in which its page is read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from docsreview.engine import limits
from docsreview.engine.links.addresses import (
    has_scheme,
    is_blank_to_fill,
    is_for_a_script,
    is_placeholder,
    split_address,
)
from docsreview.engine.links.files import PAGE_SUFFIXES, Files, ancestors, folder_of, joined, name_of
from docsreview.engine.links.own_urls import OwnUrls
from docsreview.engine.links.page import Form, Link
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.sites import forge_of, sites_of
from docsreview.engine.sites.other import OtherSite
from docsreview.engine.sites.site import UNKNOWN, Site, Target
from docsreview.engine.sites.sphinx import Sphinx

State = Literal["fine", "unknown", "no-anchor", "no-file"]
_BEST_FIRST: tuple[State, ...] = ("fine", "unknown", "no-anchor", "no-file")

_RULES: dict[State, str] = {"no-file": "broken-link", "no-anchor": "broken-anchor"}

_PLAIN_LINK = regex(r"([\w.-][\w./-]*+)?(?:#([a-z][\w-]*+))?")
_LINES = regex(r"L+(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
# Their text is shown somewhere else, so their relative links count from a place that is not known.
_TEMPLATE = regex(
    r"(?:^|/)(?:[\w.-]*templates?|_includes|_layouts|_?partials|_?snippets|archetypes|skeleton|\.changeset|[^/]*\{\{[^/]*)/"
    r"|(?:^|[-_./])(?:template|tmpl|tpl)\.\w+$",
    re.IGNORECASE,
)
_ROUTES_THAT_BETRAY_A_SITE = 3
# A link that can be read in more ways is judged only when it works in one of the first.
_MOST_READINGS = 100


def is_template(path: str) -> bool:
    return bool(_TEMPLATE.search(path))


def is_line_anchor(fragment: str) -> bool:
    return bool(_LINES.fullmatch(fragment))


class Reading(NamedTuple):
    site: Site
    page: str
    """The page as which the file is shown: itself, or one that includes it."""


class Verdict(NamedTuple):
    state: State
    target: str
    site: Site


class Broken(NamedTuple):
    source: str
    link: Link
    verdict: Verdict


class Resolver:
    def __init__(self, repository: Repository) -> None:
        self.files = Files(repository)
        self.forge = forge_of(self.files)
        self.sites = sites_of(self.files)
        self.own_urls = OwnUrls(repository.tree, self.forge.file_views)
        self.any_generator = OtherSite(self.files, "")
        self._readings: dict[str, list[Reading]] = {}
        self._verdicts: dict[tuple[str, Form, str], Verdict] = {}
        self._is_published: dict[str, bool] = {}
        self._site_of: dict[str, Site | None] = {}

    def links(self, *forms: Form) -> Iterator[tuple[str, Link]]:
        return ((path, link) for path, page in self.files.pages.items() for link in page.links if link.form in forms)

    @cached_property
    def broken(self) -> list[Broken]:
        self._load_targets()
        found = []
        for source, link in self.links("link", "image", "html", "doc", "toctree", "file", "include"):
            if self._works_on_the_forge(source, link):
                continue
            verdict = self.judge(source, link, link.text)
            if verdict.state in ("no-file", "no-anchor") and self._is_meant(source, link):
                found.append(Broken(source, link, verdict))
        return self._within_limits(found)

    def _works_on_the_forge(self, source: str, link: Link) -> bool:
        """Most links are plain and right, which is known without asking how else their page is read."""
        if link.form not in ("link", "image") or link.place != "page" or self.site_of(source):
            return False
        if not (plain := _PLAIN_LINK.fullmatch(link.text)):
            return False
        target = joined(folder_of(source), plain[1]) if plain[1] else source
        if not plain[2]:
            return self.files.exists(target)
        page = self.files.pages.get(target) if target.endswith(".md") else None
        return bool(page and self.forge.has_anchor(target, page, plain[2]))

    def _within_limits(self, found: list[Broken]) -> list[Broken]:
        """Asked here too, because searching for repairs takes far longer than judging."""
        repository, settings = self.files.repository, self.files.repository.settings
        found = [
            each
            for each in found
            if not settings.ignores_url(each.link.text)
            and not settings.disables(_RULES[each.verdict.state], "link", each.source)
        ]
        counts = Counter(each.source for each in found)
        for source in (source for source, count in counts.items() if count > limits.MOST_FINDINGS_IN_A_FILE):
            repository.notice(source, limits.TOO_MANY_FINDINGS)
        found = [each for each in found if counts[each.source] <= limits.MOST_FINDINGS_IN_A_FILE]
        limits.admit_findings(sum(not each.link.is_unused for each in found))
        return found

    def _load_targets(self) -> None:
        """Most files that anchors point into can be guessed, and reading each alone starts git once for each."""
        pages, numbered = set(), set()
        for source, link in self.links("link"):
            path, _, fragment = link.text.partition("#")
            if path and fragment:
                own = self.own_urls.split(path)
                target = own[1] if own else joined(folder_of(source), path)
                if fragment[0] == "L" and is_line_anchor(fragment):
                    numbered.add(target)
                elif target.endswith(PAGE_SUFFIXES):
                    pages.add(target)
        self.files.load_pages(pages & self.files.entries.keys())
        self.files.load_line_counts(numbered & self.files.entries.keys())

    def _is_meant(self, source: str, link: Link) -> bool:
        own = self.own_urls.split(link.text)
        is_relative = not own and not link.text.startswith("#")
        if is_relative and (is_template(source) or source in self._forms):
            return False
        return not is_placeholder(own[1] if own else link.text)

    @cached_property
    def _forms(self) -> set[str]:
        """Pages that are there to be copied and filled in."""
        blanks = Counter(source for source, link in self.links("link", "image") if is_blank_to_fill(link.text))
        return {source for source, count in blanks.items() if count > 1}

    @cached_property
    def _sites_by_folder(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, site in enumerate(self.sites):
            for folder in site.folders:
                numbers[folder].append(number)
        return dict(numbers)

    def site_of(self, path: str) -> Site | None:
        if self.sites and path not in self._site_of:
            around = sorted(number for folder in ancestors(path) for number in self._sites_by_folder.get(folder, ()))
            self._site_of[path] = next((site for n in around if (site := self.sites[n]).serves(path)), None)
        return self._site_of.get(path)

    @cached_property
    def included(self) -> dict[str, list[str]]:
        """The files that each page pastes in."""
        included = defaultdict(list)
        for source, link in self.links("include", "paste"):
            site = self.site_of(source)
            bases = (folder_of(source), *((site.root, folder_of(site.root)) if site else ()), "")
            if found := self.files.first(joined(base, link.text.removeprefix("@site")) for base in bases):
                included[source].append(found)
        return dict(included)

    @cached_property
    def includers(self) -> dict[str, list[str]]:
        includers = defaultdict(list)
        for source, paths in self.included.items():
            for path in paths:
                includers[path].append(source)
        return dict(includers)

    @cached_property
    def _links_by_name(self) -> dict[str, list[str]]:
        links = defaultdict(list)
        for path in sorted(self.files.opaque):
            links[name_of(path).lower()].append(path)
        return dict(links)

    def readings(self, source: str) -> list[Reading]:
        """The likeliest first."""
        if source not in self._readings:
            # A symbolic link is never followed, but one with the file's name most likely shows it.
            aliases = self._links_by_name.get(name_of(source).lower(), ())[:_MOST_READINGS]
            pages = (source, *self.includers.get(source, ()), *aliases)
            self._readings[source] = [Reading(site, page) for page in pages for site in self._sites_showing(page)]
        return self._readings[source]

    def _sites_showing(self, path: str) -> list[Site]:
        if site := self.site_of(path):
            if site.is_sole_reading(path):
                return [site]
            return [site, self.forge] if site.is_certain else [self.forge, site]
        page = self.files.pages.get(path)
        is_plain_text = not path.endswith(PAGE_SUFFIXES)
        has_site_markup = page and (page.front_matter or page.is_open or any(given for _, _, given in page.headings))
        if is_plain_text or has_site_markup or path.endswith(".mdx") or self._is_published_elsewhere(folder_of(path)):
            return [self.forge, self.any_generator]
        return [self.forge]

    @cached_property
    def _pages_by_folder(self) -> dict[str, list[str]]:
        pages = defaultdict(list)
        for path in self.files.pages:
            pages[folder_of(path)].append(path)
        return pages

    def _is_published_elsewhere(self, folder: str) -> bool:
        """Whether its pages link to each other as only a site can serve, though no site is configured here."""
        if folder not in self._is_published:
            routes = {
                (source, path)
                for source in self._pages_by_folder.get(folder, ())
                for link in self.files.pages[source].links
                if link.form == "link" and (path := link.text.partition("#")[0]) and not path.endswith(PAGE_SUFFIXES)
                if not has_scheme(path) and not self.files.exists(joined("" if path[0] == "/" else folder, path))
                if self.any_generator.locate(source, "link", path).state == "found"
            }
            self._is_published[folder] = len(routes) >= _ROUTES_THAT_BETRAY_A_SITE
        return self._is_published[folder]

    def judge(self, source: str, link: Link, text: str) -> Verdict:
        """How `link` would fare with `text` as its destination."""
        key = source, link.form, text
        if key not in self._verdicts:
            best = None
            for verdict in self.verdicts(source, link, text):
                if best is None or _BEST_FIRST.index(verdict.state) < _BEST_FIRST.index(best.state):
                    best = verdict
                if best.state == "fine":
                    break
            self._verdicts[key] = best or Verdict("unknown", "", self.forge)
        return self._verdicts[key]

    def verdicts(self, source: str, link: Link, text: str) -> Iterator[Verdict]:
        if has_scheme(text):
            if own := self.own_urls.split(text):
                yield self._own_url(own[1])
        elif link.form in ("doc", "toctree", "file", "include"):
            yield from self._build_verdicts(source, link, text)
        elif link.place != "page":
            yield self._comment_verdict(source, text)
        else:
            path, query, fragment = split_address(text)
            readings = self.readings(source)
            for site, page in readings[:_MOST_READINGS]:
                target = site.locate(page, link.form, path) if path else Target(source, "found")
                # The forge's doubt about a route is only that some site may serve it, and here one is known to.
                if not (site is self.forge and target is UNKNOWN and path[0] == "/" and self.site_of(page)):
                    yield self._verdict(site, target, query, fragment)
                if not path and page != source:
                    yield self._verdict(site, Target(page, "found"), query, fragment, is_closed=True)
            is_rooted = path.startswith("/") and not self.site_of(source)
            if max(len(readings), is_rooted and len(self.sites)) > _MOST_READINGS:
                yield Verdict("unknown", "", self.forge)
            elif is_rooted:
                # A build may copy any page into a site.
                for site in self.sites:
                    target = site.locate(joined(site.root, "index.md"), link.form, path)
                    if target.state == "found":
                        yield self._verdict(site, target, query, fragment)

    def _own_url(self, rest: str) -> Verdict:
        path, query, fragment = split_address(rest)
        path = joined("", path)
        if self.files.exists(path):
            return self._verdict(self.forge, Target(path, "found"), query, fragment)
        return self._verdict(
            self.forge, UNKNOWN if self.files.is_behind_link(path) else Target(path, "missing"), "", ""
        )

    def _comment_verdict(self, source: str, text: str) -> Verdict:
        path, query, fragment = split_address(text)
        target = self.forge.locate(source, "link", path)
        # A generator may show it in any page, from which its path then counts.
        is_elsewhere = target.state == "missing" and self.files.has_ending(path)
        return self._verdict(self.any_generator, UNKNOWN if is_elsewhere else target, query, fragment)

    def _build_verdicts(self, source: str, link: Link, text: str) -> Iterator[Verdict]:
        """For what Sphinx or docutils reads while it builds the page."""
        if link.place != "page":
            # A docstring's relative names count from whichever page shows it.
            readings = [Reading(site, source) for site in self.sites[: _MOST_READINGS + 1] if text.startswith("/")]
        else:
            readings = self.readings(source)
        if len(readings) > _MOST_READINGS:
            yield Verdict("unknown", "", self.forge)
        for site, page in readings[:_MOST_READINGS]:
            if isinstance(site, Sphinx):
                yield self._verdict(site, site.locate(page, link.form, text), "", "")
            elif site is self.forge and link.form in ("file", "include") and not self.site_of(page):
                yield self._verdict(site, UNKNOWN if text[0] == "/" else site.locate(page, "link", text), "", "")

    def _verdict(self, site: Site, target: Target, query: str, fragment: str, *, is_closed: bool = False) -> Verdict:
        if target.state != "found":
            return Verdict("no-file" if target.state == "missing" else "unknown", target.path, site)
        if not fragment or is_for_a_script(fragment):
            return Verdict("fine", target.path, site)
        path = (self.forge.front_page(target.path) or "") if target.path in self.files.folders else target.path
        if lines := _LINES.fullmatch(fragment):
            return Verdict(self._line_state(path, int(lines[1])) if site is self.forge else "unknown", path, site)
        page = self.files.page(path) if path.endswith(PAGE_SUFFIXES) and "plain=1" not in query else None
        if page is None or not self.files.entries[path].size:
            return Verdict("unknown", target.path, site)
        if site.has_anchor(path, page, fragment):
            return Verdict("fine", path, site)
        is_open = site.builds_pages and page.is_open and not is_closed
        return Verdict("unknown" if is_open else "no-anchor", path, site)

    def _line_state(self, path: str, line: int) -> State:
        count = self.files.line_count(path) if path and self.files.entries[path].size else None
        return "unknown" if count is None else "fine" if line <= count else "no-anchor"
