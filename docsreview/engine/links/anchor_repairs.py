"""Which heading a broken fragment meant."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import ratio

from docsreview.engine.findings import Evidence
from docsreview.engine.links.addresses import has_scheme, split_address
from docsreview.engine.links.files import folder_of, is_inside, name_of, relative
from docsreview.engine.links.page import Heading, without_id
from docsreview.engine.links.repair import MOST_CANDIDATES, Repair, escaped, path_to, reaches, written_path
from docsreview.engine.links.resolver import Broken, Resolver
from docsreview.engine.regexes import regex
from docsreview.engine.sites.site import letters_of

_FILLERS = frozenset("a an and are as at by do does for from how in is it of on or the to what with your".split())  # noqa: SIM905
_ENDING = regex("(?<=...)(?:ing|ed|es|e|s)$")
_EDITION = regex(r"(?<![^/])(?:version-[^/]+|v\d[\w.]*|[a-z]{2}[-_][A-Za-z]{2}|en)/")
_HEADINGS_OF_A_TEMPLATE = 4
_LINES_OF_A_SECTION = 12
_NEAR = 0.6
_SLIP = 0.995
# Comparing each broken link with every heading would take quadratic time in a huge page.
_MOST_COMPARED = 300


class Match(NamedTuple):
    score: float
    """1 for the same letters. From _NEAR on, it is worth offering."""
    anchor: str
    heading: Heading | None
    is_sure: bool


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


@lru_cache(maxsize=2**14)
def _stems(text: str) -> frozenset[str]:
    return frozenset(_ENDING.sub("", word) for word in _words(text) if word not in _FILLERS)


def _likeness(wanted: str, anchor: str) -> float:
    ours, theirs = _stems(wanted), _stems(anchor)
    spelling = ratio(letters_of(wanted), letters_of(anchor)) / 100
    shared = len(ours & theirs)
    # A heading is reworded more often by adding words than by dropping them.
    wording = 0.65 * shared / len(ours) + 0.25 * shared / len(theirs) if shared and len(theirs) <= 3 * shared else 0
    score = max(spelling if spelling >= 0.88 else 0, wording + 0.05 * spelling)
    numbers = [re.findall(r"\d+", each) for each in (wanted, anchor) if score >= 0.5]
    # Another number is often another version or another step.
    return score * 0.8 if numbers and all(numbers) and numbers[0] != numbers[1] else score


def is_slip(wanted: str, anchor: str) -> bool:
    """Whether one is the other with a letter or two mistyped."""
    ours, theirs = letters_of(wanted), letters_of(anchor)
    if OSA.distance(ours, theirs) > (len(ours) >= 7) + (len(ours) >= 18):
        return False
    changed = set(_words(wanted)) ^ set(_words(anchor))
    # `part-a` and `part-b`, or `encode` and `decode`, are different things and no slips.
    is_same_thing = min(map(len, changed), default=9) > 3 and len({word[0] for word in changed}) <= 1
    return is_same_thing and re.findall(r"\d", ours) == re.findall(r"\d", theirs)


class _Outline:
    """One page's anchors, indexed for the search."""

    def __init__(self, anchors: dict[str, Heading | None]) -> None:
        self.anchors = anchors
        self.by_letters: dict[str, list[str]] = defaultdict(list)
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        self._letters = {anchor: letters_of(anchor) for anchor in anchors}
        self._stems = {anchor: _stems(anchor) for anchor in anchors}
        for anchor, heading in anchors.items():
            text = without_id(heading[0]) if heading else anchor
            for letters in {self._letters[anchor], letters_of(text)} - {""}:
                self.by_letters[letters].append(anchor)
            for stem in self._stems[anchor]:
                self.by_stem[stem].append(anchor)

    def compared_with(self, fragment: str) -> list[str]:
        if len(self.anchors) <= _MOST_COMPARED:
            return list(self.anchors)
        rarest_first = sorted((self.by_stem.get(stem, []) for stem in sorted(_stems(fragment))), key=len)
        return list(islice(chain.from_iterable(rarest_first), _MOST_COMPARED))

    def matches(self, fragment: str, title: str) -> list[Match]:
        """Best first."""
        if same := self.by_letters.get(letters_of(fragment)):
            return [Match(1, anchor, self.anchors[anchor], len(same) == 1) for anchor in same[: MOST_CANDIDATES + 1]]
        titled = self.by_letters.get(letters_of(re.sub(r"<[^<>]*>", "", title)), [])[:MOST_CANDIDATES]
        compared = dict.fromkeys((*self.compared_with(fragment), *titled))
        letters = {anchor: self._letters[anchor] for anchor in compared}
        spelt_alike = process.extract(letters_of(fragment), letters, scorer=ratio, score_cutoff=80, limit=None)
        alike = {anchor for _, _, anchor in spelt_alike}.union(titled)
        stems = _stems(fragment)
        # With less than a third of its words, an anchor that is spelt otherwise cannot come near.
        scores = {
            anchor: _likeness(fragment, anchor)
            for anchor in compared
            if anchor in alike or 3 * len(stems & self._stems[anchor]) >= max(1, len(stems))
        }
        slips = [anchor for anchor in scores if anchor in alike and is_slip(fragment, anchor)]
        # A link is often titled as its page is, whichever section it leads to.
        titled = [anchor for anchor in titled if anchor != next(iter(self.anchors)) or scores[anchor] >= _NEAR]
        # The link's own words name the heading, and its fragment agrees.
        named = titled if len(titled) == 1 and scores[titled[0]] >= _NEAR else []
        sure = slips or [anchor for anchor in named if re.findall(r"\d", anchor) == re.findall(r"\d", fragment)]
        for anchor in titled:
            scores[anchor] = 0.8 + 0.19 * scores[anchor]
        for anchor in slips:
            scores[anchor] = _SLIP
        if len(_stems(title)) > 1:
            for anchor, score in scores.items():
                scores[anchor] = score + 0.1 * _likeness(title, anchor) if _NEAR - 0.05 <= score < 0.8 else score
        best = sorted((anchor for anchor in scores if scores[anchor] >= _NEAR), key=lambda anchor: -scores[anchor])
        return [Match(scores[each], each, self.anchors[each], sure == [each]) for each in best[: MOST_CANDIDATES + 1]]


class AnchorRepairs:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._outlines: dict[tuple[int, str], _Outline] = {}
        self._shared: dict[tuple[int, str, str], int] = {}

    def outline(self, broken: Broken, path: str) -> _Outline:
        site, page = broken.verdict.site, self._resolver.files.page(path)
        if (id(site), path) not in self._outlines:
            self._outlines[id(site), path] = _Outline(site.anchors(path, page) if page else {})
        return self._outlines[id(site), path]

    @cached_property
    def _pages_by_heading(self) -> dict[str, list[str]]:
        pages = defaultdict(list)
        for path, page in self._resolver.files.pages.items():
            for letters in {letters_of(given or text) for text, _, given in page.headings}:
                pages[letters].append(path)
        return pages

    def repairs(self, broken: Broken, before_fragment: str, target: str) -> list[Repair]:
        """Best first. `before_fragment` is a destination that reaches the page `target`."""
        fragment = split_address(broken.link.text).fragment
        matches = self.outline(broken, target).matches(fragment, broken.link.title)
        here = [
            self._repair(match, f"{before_fragment}#{escaped(match.anchor)}", target, "")
            for match in matches
            if reaches(self._resolver, broken, f"{before_fragment}#{escaped(match.anchor)}", target)
        ]
        if here and matches[0].score >= _SLIP:
            return here
        moved = list(self._moved(broken, fragment, target, has_rival=bool(matches) and matches[0].score >= 0.8))
        # One word, such as `#usage`, heads a section in many pages that have nothing to do with this one.
        words = len(_stems(fragment))
        if moved and (words > 2 or (words == 2 and not (matches and matches[0].score >= 0.85))):
            return moved + here
        return here + moved

    @staticmethod
    def _repair(match: Match, text: str, target: str, moved_to: str) -> Repair:
        title = without_id(match.heading[0]).strip() if match.heading else f"#{match.anchor}"
        if moved_to:
            reason = f"that heading is in {moved_to}"
        else:
            reason = f'"{title}" has the anchor #{match.anchor}' if match.score == 1 else f'the nearest is "{title}"'
        evidence = Evidence("Heading", title, target, match.heading[1] if match.heading else None)
        return Repair(text, match.is_sure, reason, (evidence,))

    def _new_homes(self, broken: Broken, fragment: str, target: str) -> list[str]:
        """The pages to which the heading may have moved from `target`, nearest first."""
        # Two more than are ever offered show that there are too many.
        found = self._pages_by_heading.get(letters_of(fragment), [])[: MOST_CANDIDATES + 2]
        pages = [path for path in found if path != target]
        folder, words = folder_of(target), len(_stems(fragment))
        if len(pages) > (1 if words < 2 else MOST_CANDIDATES):
            return []
        distances = {
            path: relative(path, folder).count("/") for path in pages if not self._are_twins(broken, path, target)
        }
        # The fewer its words, the nearer a heading must be to be the same one.
        return sorted((path for path in distances if words > 2 or distances[path] < words), key=distances.__getitem__)

    def _are_twins(self, broken: Broken, path: str, target: str) -> bool:
        """Whether they are one page in two packages, versions or languages, or two fillings of one template."""
        if _EDITION.findall(path) != _EDITION.findall(target):
            return True
        if name_of(path) == name_of(target) and not is_inside(path, folder_of(target) or "docs"):
            return True
        key = id(broken.verdict.site), path, target
        if key not in self._shared:
            ours, theirs = (self.outline(broken, each).anchors.keys() for each in (path, target))
            self._shared[key] = len(ours & theirs)
        return self._shared[key] >= _HEADINGS_OF_A_TEMPLATE

    def _moved(self, broken: Broken, fragment: str, target: str, *, has_rival: bool) -> Iterator[Repair]:
        source, link, _ = broken
        is_unique = len(self._pages_by_heading.get(letters_of(fragment), ())) == 1 and not has_rival
        # A page's link to itself may as well be left over from a section that was dropped.
        is_telling = is_unique and len(_stems(fragment)) > 2 and bool(written_path(link.text))
        for path in self._new_homes(broken, fragment, target):
            is_here = path == source and not has_scheme(link.text)
            destination = "" if is_here else path_to(self._resolver, broken, path)
            for match in self.outline(broken, path).matches(fragment, "")[:1]:
                text = f"{destination}#{escaped(match.anchor)}"
                is_sure = is_telling and match.is_sure and folder_of(path) == folder_of(target)
                # A section that links to its namesake in another page does not mean itself.
                is_circular = (
                    path == source and match.heading and 0 <= link.line - match.heading[1] < _LINES_OF_A_SECTION
                )
                if destination is not None and not is_circular and reaches(self._resolver, broken, text, path):
                    yield self._repair(match._replace(is_sure=is_sure), text, path, path)
