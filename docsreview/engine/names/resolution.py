"""Following a qualified reference through the repository's modules and types, to the first name that is missing."""

import os
import zlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from docsreview.engine.documents import tokens_of
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.names.modules import ModuleIndex
from docsreview.engine.names.near import Likeness, allowed_edits, differing_words, likeness
from docsreview.engine.names.references import OWN_TYPE, Chain, distinct_references
from docsreview.engine.names.spelling import key_of, words_of
from docsreview.engine.names.type_index import TypeIndex
from docsreview.engine.nearness import edits_between, within_edits
from docsreview.engine.readers import language_of
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import has_name, real_names

_FEW_FILES = 5
_OWN_ROOTS = frozenset({"crate", "super", "self"})


class Gap(NamedTuple):
    """Where a reference stops resolving."""

    at: int
    """The index of the missing name in the chain."""
    is_certain: bool
    """Its owner's members are all known."""
    is_real_elsewhere: bool
    in_module: bool
    near: tuple[Likeness, ...]
    """The owner's names that it may stand for, best first."""
    paths: tuple[str, ...]
    """The files that declare the owner."""
    elsewhere: tuple[int, Chain] | None = None
    """The index of a name in the chain that another module has, and that module."""


def _is_spelt_out(words: list[str], longer: list[str]) -> bool:
    """It has one more word at its end, or the whole of one that was cut short."""
    short, long = differing_words(words, longer)
    return longer[:-1] == words or (len(short) == len(long) == 1 and long[0].startswith(short[0]))


def _near_members(name: str, members: Collection[str]) -> tuple[Likeness, ...]:
    key, words = key_of(name), words_of(name)
    listed = sorted(members)
    keys = key_of(" ".join(listed)).split(" ")
    close = set(within_edits(key, keys, allowed_edits(key) + (len(key) > 8)))
    likes = []
    for member, member_key in zip(listed, keys, strict=False):
        if len(words) > 1 and member_key[:3] == key[:3] and _is_spelt_out(words, words_of(member)):
            like = likeness(name, member, is_english)
            likes.append(like or Likeness(member, "word", len(member_key) - len(key) + 2, member))
        elif member_key in close or (len(member_key) == len(key) and sorted(member_key) == sorted(key)):
            like = likeness(name, member, is_english)
            if like and (like.slip != "word" or (like.edits <= 2 and len(key) > 8)):
                likes.append(like)
    # A member of the very same letters leaves no room for a slip of the keys.
    if any(like.edits == 0 for like in likes):
        likes = [like for like in likes if like.slip != "misspelt"]
    return tuple(sorted(likes, key=lambda like: (like.rank, edits_between(name, like.name))))


class Resolver:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.modules = ModuleIndex(repository)
        self._types = TypeIndex(repository)
        self._real = real_names(repository)
        self._gaps: dict[tuple[str, str], Gap | None] = {}

    def _near(self, name: str, members: str) -> tuple[Likeness, ...]:
        key = name, len(members), zlib.crc32(os.fsencode(members))
        cache = self._repository.cache
        return cache.remembered("near members", [key], lambda _: [_near_members(name, set(members.split()))])[key]

    def has_namesakes(self, type_name: str) -> bool:
        return len(self._types.paths.get(type_name, ())) > 1

    def _is_own_type(self, name: str) -> bool:
        roles = self._repository.roles
        return name[0].isupper() and len(name) > 2 and any(roles[p] == "own" for p in self._types.paths.get(name, ()))

    def _first_outside_modules(self, chain: Chain) -> int:
        at = 0
        while at < len(chain) and chain[at] in self.modules.children(chain[:at]):
            at += 1
        return at

    def _gap_in_module(self, chain: Chain, at: int) -> Gap | None:
        module, name = self.modules.module(chain[:at]), chain[at]
        if name in module.names or name.startswith("__"):
            return None
        near = self._near(name, module.names.text + " ".join(sorted(self.modules.children(chain[:at]))))
        submodules = self.modules.children(chain[:at])
        if fitting := [
            like
            for like in near
            if like.name in submodules and name.islower() and self._resolves((*chain[:at], like.name, *chain[at + 1 :]))
        ]:
            return Gap(
                at,
                module.is_complete or at + 1 < len(chain),
                name in self._real,
                True,
                tuple(fitting),
                tuple(module.paths),
            )
        near = tuple(
            like for like in near if like.name not in submodules and not (like.slip == "word" and name in self._real)
        )
        return Gap(at, module.is_complete, name in self._real, True, near, tuple(module.paths))

    def _resolves(self, chain: Chain) -> bool:
        at = self._first_outside_modules(chain)
        return at == len(chain) or chain[at] in self.modules.module(chain[:at]).names

    def _owner_index(self, chain: Chain) -> int | None:
        """Of the type whose member the chain names, if what qualifies it is this repository's too."""
        at = next((at for at in range(len(chain) - 1) if chain[at][0].isupper()), None)
        if at is None or not self._is_own_type(chain[at]):
            return None
        if chain[0] in self.modules.children(()) or chain[0] in _OWN_ROOTS:
            return at
        folders = set(tokens_of(" ".join(self._types.paths[chain[at]]))) if at else set()
        return at if folders.issuperset(chain[:at]) else None

    def _gap_in_types(self, owners: list[str], name: str, at: int) -> Gap | None:
        found = [self._types.members(owner) for owner in owners]
        if not found or name.startswith("__") or any(name in members.names for members in found):
            return None
        # Docs often speak of a base class for what only its subclasses have.
        heirs = (path for owner in owners for heir in self._types.heirs(owner) for path in self._types.paths[heir])
        paths = tuple(dict.fromkeys(path for members in found for path in members.paths))
        if name in self._real and any(has_name(self._repository, path, name) for path in heirs if path not in paths):
            return None
        near = self._near(name, "".join(members.names.text for members in found))
        return Gap(at, all(members.is_complete for members in found), name in self._real, False, near, paths)

    def _owners(self, path: str, chain: Chain) -> tuple[list[str], int]:
        if chain[0] == OWN_TYPE:
            return self._types.types_of(path), 1
        at = self._owner_index(chain)
        return ([], 0) if at is None or self._plainly_has(chain[at], chain[at + 1]) else ([chain[at]], at + 1)

    def _plainly_has(self, owner: str, name: str) -> bool:
        """A file with one type need not be opened to see whose member a name is."""
        paths = self._types.paths[owner][:_FEW_FILES]
        return any(len(self._types.types_of(path)) == 1 and has_name(self._repository, path, name) for path in paths)

    def _is_foreign_there(self, path: str, owner: str) -> bool:
        """A source file means its own language's type of that name, if there is one."""
        language = language_of(path)
        declared_in = {language_of(each) for each in self._types.paths[owner]}
        return language is not None and language not in declared_in and has_name(self._repository, path, owner)

    def gaps(self) -> Iterator[tuple[str, Chain, Gap]]:
        """For each file, the references in it that do not resolve."""
        packages, types = self.modules.children(()), set(self._types.paths)
        of_members = []
        in_modules: dict[Chain, Gap | None] = {}
        for path, text in self._repository.facts(distinct_references).items():
            for written in text.split():
                chain = tuple(written.split("."))
                if chain[0] in packages:
                    if chain not in in_modules:
                        at = self._first_outside_modules(chain)
                        in_modules[chain] = self._gap_in_module(chain, at) if at < len(chain) else None
                    if gap := in_modules[chain]:
                        yield path, chain, gap
                        continue
                if chain[0] == OWN_TYPE or not types.isdisjoint(chain[:-1]):
                    owners, at = self._owners(path, chain)
                    if owners:
                        of_members.append((path, chain, owners, at))
        self._types.read({owner for _, _, owners, _ in of_members for owner in owners})
        for path, chain, owners, at in of_members:
            key = " ".join(owners), chain[at]
            if key not in self._gaps:
                self._gaps[key] = self._gap_in_types(owners, chain[at], at)
            if (gap := self._gaps[key]) and not self._is_foreign_there(path, owners[0]):
                yield path, chain, gap._replace(at=at)
