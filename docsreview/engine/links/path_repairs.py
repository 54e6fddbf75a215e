"""Which file a broken path meant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from rapidfuzz import fuzz, process

from docsreview.engine.findings import Evidence
from docsreview.engine.links.addresses import split_address
from docsreview.engine.links.anchor_repairs import AnchorRepairs, is_slip
from docsreview.engine.links.files import (
    IMAGE_SUFFIXES,
    PAGE_SUFFIXES,
    ancestors,
    folder_of,
    joined,
    name_of,
    without_suffix,
)
from docsreview.engine.links.repair import MOST_CANDIDATES, Repair, escaped, path_to, written_path
from docsreview.engine.links.resolver import Broken, Resolver
from docsreview.engine.regexes import regex
from docsreview.engine.tree import Move

_HOST = regex(r"(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|io|dev|edu|gov|ai|co|info|app))(?:[/#?]|$)")
_MAIL = regex(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_WRAPPED_URL = regex(r"""[\[("'`]++(https?://(?:[^\s\[\]()"'`]|\([^\s()]*+\))++)[\])"'`]*+""")
_MISTYPED_SCHEME = regex(r"(https?)(?://|;//)(?=\w)")
# Every folder may have one, so the name alone says nothing.
_COMMON_NAME = regex(r"(?:readme|_?index|main|mod|lib|__init__|license|makefile|overview|docs?|src|tests?|examples?)\b")
_KINDS_OF_SUFFIX = (PAGE_SUFFIXES, (".yml", ".yaml"), IMAGE_SUFFIXES)
_SURE_SIMILARITY = 85
# Comparing each broken link with every file of a huge folder, or of a common name, would take quadratic time.
_MOST_SIBLINGS = 1000
_MOST_NAMESAKES = 200


class Guess(NamedTuple):
    path: str
    is_sure: bool
    reason: str
    evidence: tuple[Evidence, ...] = ()


def as_web_address(text: str) -> Repair | None:
    """For a destination that is a web or mail address, but is taken for a path."""
    if wrapped := _WRAPPED_URL.fullmatch(text):
        return Repair(wrapped[1], True, "the marks around the address make it a path")
    if scheme := _MISTYPED_SCHEME.match(text):
        return Repair(f"{scheme[1]}://{text[scheme.end() :]}", True, "its scheme is mistyped")
    if _MAIL.fullmatch(text) and not text.endswith(IMAGE_SUFFIXES):
        return Repair(f"mailto:{text}", True, "a mail address needs mailto:")
    if _HOST.match(text):
        # Whether the host answers there is not known without the network.
        return Repair(f"https://{text}", text.startswith(("www.", "github.com/")), "a web address needs its scheme")
    return None


class _Siblings:
    """The files of one folder that have one suffix."""

    def __init__(self, paths: Sequence[str], suffix: str) -> None:
        self.names = {path: without_suffix(name_of(path)).lower() for path in paths if path.endswith(suffix)}
        self.by_part: dict[str, set[str]] = defaultdict(set)
        for path, name in self.names.items():
            for part in _parts(name):
                self.by_part[part].add(path)


class PathRepairs:
    def __init__(self, resolver: Resolver, broken: Sequence[Broken]) -> None:
        self._resolver, self._files = resolver, resolver.files
        self._anchors = AnchorRepairs(resolver)
        self._siblings: dict[tuple[str, str], _Siblings] = {}
        self._by_folder: dict[str, dict[str, list[str]]] = {}
        self._slips = {each: list(self._slips_of(each)) for each in broken}
        unexplained = [each for each in broken if not any(guess.is_sure for guess in self._slips[each])]
        self._moves = self._history({path for each in unexplained for path in self._old_paths(each)})

    def _history(self, paths: set[str]) -> Mapping[str, Move]:
        repository = self._files.repository
        if not paths:
            return {}
        known = repository.cache.table("moves").get("", (None, None))[1]
        moves, memory = repository.tree.moves(sorted(paths), self._files.exists, known)
        repository.cache.replace("moves", {"": (None, memory)}, is_changed=memory != known)
        return moves

    @staticmethod
    def _old_paths(broken: Broken) -> list[str]:
        """Where the target may have been, before it moved."""
        target = broken.verdict.target
        if target.startswith("..") or not target or as_web_address(broken.link.text):
            return []
        is_route = broken.verdict.site.builds_pages and (target.endswith(".html") or "." not in name_of(target))
        return [target.removesuffix(".html") + suffix for suffix in (".md", ".mdx", ".rst")] if is_route else [target]

    def deletion(self, broken: Broken) -> Move | None:
        return next(filter(None, map(self._moves.get, self._old_paths(broken))), None)

    def _variants(self, path: str) -> list[str]:
        """What exists at `path`, or there as a page."""
        stem = path.removesuffix(".html")
        return [
            each for each in (path, *(stem + suffix for suffix in PAGE_SUFFIXES)) if each and self._files.exists(each)
        ]

    def _named_like(self, path: str) -> Sequence[str]:
        """What has its name. Of a great many, only those whose folder has the name of its own."""
        name = name_of(path).lower()
        if len(paths := self._files.named(name)) <= _MOST_NAMESAKES:
            return paths
        if name not in self._by_folder:
            self._by_folder[name] = defaultdict(list)
            for each in paths:
                self._by_folder[name][name_of(folder_of(each)).lower()].append(each)
        alike = self._by_folder[name].get(name_of(folder_of(path)).lower(), [])
        return alike if len(alike) <= _MOST_NAMESAKES else []

    def _slips_of(self, broken: Broken) -> Iterator[Guess]:
        """The mistakes of one who meant a file that is still in its place."""
        files, target = self._files, broken.verdict.target
        for path in self._variants(target):
            yield Guess(path, True, f"{broken.verdict.site.name} needs the path written otherwise")
        cased = [path for path in self._named_like(target) if path.lower() == target.lower() and path != target]
        yield from (Guess(path, len(cased) == 1, "its letter case differs") for path in cased)

        own = self._resolver.own_urls.split(broken.link.text)
        written = own[1] if own else broken.link.text.strip("`'\"")
        tail = re.sub(r"^(?:\.*/)+", "", split_address(written.replace("\\", "/")).path)
        tail = tail.rstrip("/")
        bases = [""] if own else [*ancestors(broken.source), broken.verdict.site.root]
        deeper = list(dict.fromkeys(path for base in bases for path in self._variants(joined(base, tail))[:1] if tail))
        deeper = [path for path in deeper if path != broken.source or "#" in broken.link.text]
        is_telling = "/" in tail or not _COMMON_NAME.match(tail.lower()) or len(files.named(tail)) == 1
        for path in deeper:
            yield Guess(path, len(deeper) == 1 and is_telling, f"counted from another folder, it is {path}")

        stem = without_suffix(name_of(target))
        others = [path for path in files.with_stem(without_suffix(target)) if path not in (target, broken.source)]
        for path in others:
            is_alike = any(path.endswith(kind) and target.endswith(kind) for kind in _KINDS_OF_SUFFIX)
            yield Guess(path, len(others) == 1 and (is_alike or stem.isupper()), f"there is {name_of(path)}")

    def _namesakes(self, broken: Broken) -> Iterator[Guess]:
        target = broken.verdict.target
        wanted = {name_of(path): path for path in (target, *self._old_paths(broken))}
        paths = [path for each in wanted.values() for path in self._named_like(each) if path != broken.source and path]
        is_only = len(paths) == 1 and all(len(self._files.named(name)) <= _MOST_NAMESAKES for name in wanted)
        parts = without_suffix(target).lower().split("/")

        def kinship(path: str) -> tuple[int, int]:
            theirs = without_suffix(path).lower().split("/")
            ending = len(list(takewhile(bool, map(eq, reversed(parts), reversed(theirs)))))
            return ending, len(set(parts) & set(theirs))

        ranked = sorted(paths, key=kinship, reverse=True)
        if _COMMON_NAME.match(name_of(target).lower()) or "." not in name_of(target):
            ranked = [path for path in ranked if kinship(path)[0] > 1 or (path.endswith(PAGE_SUFFIXES) and is_only)]
        if len(ranked) > MOST_CANDIDATES and kinship(ranked[0]) == kinship(ranked[1]):
            return
        for path in ranked[:MOST_CANDIDATES]:
            is_own = self._files.repository.roles.get(path) != "names"
            # `install.md` may be anything's; `install-on-windows.md` or `windows/install.md` is the one that was meant.
            is_telling = kinship(path)[0] > 1 or len(_parts(without_suffix(name_of(path)).strip("_"))) > 1
            is_sure = is_only and is_own and is_telling and path in self._files.entries
            if is_telling or path.endswith(PAGE_SUFFIXES + IMAGE_SUFFIXES):
                yield Guess(path, is_sure, f"there is {path}")
        # A page that grew into a folder.
        grown = self._files.first(f"{without_suffix(target)}/{name}" for name in ("index.md", "README.md", "index.rst"))
        if grown and target.endswith(PAGE_SUFFIXES):
            yield Guess(grown, False, f"there is {grown}")

    def _near_names(self, broken: Broken) -> Iterator[Guess]:
        target = broken.verdict.target
        stem, suffix = without_suffix(name_of(target)).lower(), target[len(without_suffix(target)) :]
        if (key := (folder_of(target), suffix)) not in self._siblings:
            self._siblings[key] = _Siblings(self._files.children(key[0])[:_MOST_SIBLINGS], suffix)
        names, by_part = self._siblings[key].names, self._siblings[key].by_part
        found = process.extract(stem, names, scorer=fuzz.ratio, score_cutoff=80, limit=4)
        near = [path for _, _, path in found if path != broken.source][:3]
        with_parts = (by_part.get(part, set()) for part in _parts(stem))
        longer = list(set.intersection(*with_parts) - {broken.source}) if len(stem) > 4 and not near else []
        for path in near or longer[: len(longer) == 1]:
            yield Guess(
                path, _parts(stem) == _parts(names[path]) or is_slip(stem, names[path]), f"there is {name_of(path)}"
            )

    def _guesses(self, broken: Broken) -> Iterator[Guess]:
        slips, move = self._slips[broken], self.deletion(broken)
        if not any(guess.is_sure for guess in slips):
            if move and move.new_path and self._files.exists(move.new_path):
                keeps_name = _telling_name(move.new_path) == _telling_name(broken.verdict.target)
                is_sure = keeps_name or move.similarity >= _SURE_SIMILARITY
                evidence = Evidence("Renamed in", f"{move.commit[:10]} {move.subject}", move.new_path)
                yield Guess(move.new_path, is_sure, f"it was renamed to {move.new_path}", (evidence,))
            yield from slips
            namesakes, near = list(self._namesakes(broken)), list(self._near_names(broken))
            is_clear = move is None and not slips and len(namesakes) + len(near) == 1
            is_page = broken.verdict.target.endswith(PAGE_SUFFIXES)
            # What else bears the name of a deleted source file is seldom its successor.
            for guess in namesakes + near if is_page else near + ([] if move and not move.new_path else namesakes):
                yield guess._replace(is_sure=guess.is_sure and is_clear)
        else:
            yield from sorted(slips, key=lambda guess: not guess.is_sure)

    def repairs(self, broken: Broken) -> list[Repair]:
        """Best first."""
        if address := as_web_address(broken.link.text):
            return [address]
        guesses: dict[str, Guess] = {}
        for guess in self._guesses(broken):
            guesses.setdefault(guess.path, guess)
        return [repair for guess in list(guesses.values())[: MOST_CANDIDATES + 1] for repair in self._to(broken, guess)]

    def _to(self, broken: Broken, guess: Guess) -> Iterator[Repair]:
        resolver, link = self._resolver, broken.link
        path = path_to(resolver, broken, guess.path)
        if path is None:
            prefix = resolver.own_urls.prefix()
            if not prefix or link.form != "link" or guess.path != broken.verdict.target:
                return
            path = prefix + escaped(guess.path)
            guess = Guess(guess.path, False, "the file lies outside the site, but the forge shows it")
        text = path + link.text[len(written_path(link.text)) :]
        verdict = resolver.judge(broken.source, link, text)
        if verdict.state != "no-anchor":
            # Lines shift when a file is rewritten, and nothing shows whether these did.
            is_proven = verdict.state == "fine" and not re.search(r"#L+\d", text)
            yield Repair(text, guess.is_sure and is_proven, guess.reason, guess.evidence)
            return
        for repair in self._anchors.repairs(broken, text.partition("#")[0], verdict.target)[:1]:
            reason, evidence = f"{guess.reason}, and {repair.reason}", guess.evidence + repair.evidence
            yield Repair(repair.text, guess.is_sure and repair.is_sure, reason, evidence)
        yield Repair(path, False, f"{guess.reason}, though without that anchor", guess.evidence)


def _parts(name: str) -> list[str]:
    return re.split("[-_. ]+", name)


def _telling_name(path: str) -> str:
    """For a file that every folder may have, the folder's."""
    return name_of(folder_of(path) if _COMMON_NAME.match(name_of(path).lower()) else path)
