"""The repository's own types, and the members that each has or inherits."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.names.declarations import UNKNOWN_BASE
from docsreview.engine.names.languages import SYNTAXES
from docsreview.engine.names.spelling import is_compound, key_of
from docsreview.engine.occurrences import Occurrences
from docsreview.engine.readers import language_of
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.token_lists import TokenList

_MOST_ANCESTORS = 60
_MOST_FILES_OF_A_TYPE = 40
_ADDED = regex(r"(?:\.prototype)?\.(\w+) = ")
# Members that come from a macro, or are made while the program runs.
_MAKES_MEMBERS = ("__getattr", "setattr(", "__dict__", "#include", ": string]")
_MACRO_CALL = regex(r"\n[ \t]{0,4}+(?:[A-Z_]{5,}+\(|\w++! ?[({])")


class Members(NamedTuple):
    names: TokenList
    """Every token inside the type and its ancestors: more than their members, so safe to judge by."""
    is_complete: bool
    paths: list[str]


def declared_types(document: Document) -> dict[str, tuple[str, ...]]:
    """The bases of each. Generated files count too, since they add members to types of other files."""
    language = language_of(document.path)
    types: dict[str, tuple[str, ...]] = {}
    if language and (syntax := SYNTAXES.get(language)):
        for name, bases, _ in syntax.types_in(document.reading.code):
            types[name] = tuple(dict.fromkeys((*types.get(name, ()), *bases)))
    return types


def main_type(document: Document) -> str | None:
    """The one that the file is named after, or its only one."""
    types = document.fact(declared_types)
    stem = key_of(document.path.rpartition("/")[2].partition(".")[0])
    named = [name for name in types if key_of(name) == stem] or list(types)
    return named[0] if len(named) == 1 and is_compound(named[0]) else None


def _members_in(document: Document, names: list[str]) -> dict[str, tuple[str, bool]]:
    """For each type, the tokens inside it, and whether they show all of its members."""
    language = language_of(document.path)
    assert language
    syntax, code = SYNTAXES[language], document.reading.code
    texts: dict[str, list[str]] = {name: [*syntax.implicit_members] for name in names}
    for name, _, start in syntax.types_in(code):
        if name in texts:
            texts[name].append(syntax.members_text(code, start))
    members, occurrences = {}, Occurrences(code)
    for name, pieces in texts.items():
        starts = list(occurrences.of(name))
        added_outside = (_ADDED.match(code, start + len(name)) for start in starts)
        text = "\n".join([*pieces, *(added[1] for added in added_outside if added)])
        is_patched = any(code.endswith("setattr(", 0, start) for start in starts)
        is_complete = not (is_patched or any(sign in text for sign in _MAKES_MEMBERS) or _MACRO_CALL.search(text))
        members[name] = " ".join(sorted(set(tokens_of(text)))), is_complete
    return members


class TypeIndex:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._declared = repository.facts(declared_types)
        self.paths: dict[str, list[str]] = {}
        """Where each type is declared or added to."""
        self._heirs: dict[str, list[str]] = defaultdict(list)
        for path, types in self._declared.items():
            for name, bases in types.items():
                self.paths.setdefault(name, []).append(path)
                for base in bases:
                    self._heirs[base].append(name)
        self._read: dict[str, dict[str, tuple[str, bool]]] = {}
        self._members: dict[str, Members] = {}

    def types_of(self, path: str) -> list[str]:
        return list(self._declared.get(path, ()))

    def heirs(self, name: str) -> list[str]:
        return self._heirs.get(name, [])

    def lineage(self, name: str) -> list[str]:
        """It and its ancestors. Types of one name count as one, which errs towards silence."""
        lineage = [name]
        for each in lineage:
            paths = self.paths.get(each, [])
            if len(paths) > _MOST_FILES_OF_A_TYPE or len(lineage) > _MOST_ANCESTORS:
                return [*lineage[: lineage.index(each)], UNKNOWN_BASE]
            bases = [base for path in paths for base in self._declared[path][each]]
            # A type that extends its own name extends another library's.
            lineage += dict.fromkeys(b for b in (*bases, *[UNKNOWN_BASE] * (each in bases)) if b not in lineage)
        return lineage

    def read(self, owners: Iterable[str]) -> None:
        """Reads the members of all these types in one pass."""
        wanted: dict[str, list[str]] = defaultdict(list)
        for name in sorted({ancestor for owner in owners for ancestor in self.lineage(owner)}):
            for path in self.paths.get(name, ()):
                wanted[path].append(name)
        self._read = self._repository.each(_members_in, wanted)

    def members(self, owner: str) -> Members:
        """Of a type that has been read."""
        if owner not in self._members:
            lineage = self.lineage(owner)
            blocks = [(path, name) for name in lineage for path in self.paths.get(name, ())]
            found = [self._read.get(path, {}).get(name, ("", False)) for path, name in blocks]
            self._members[owner] = Members(
                TokenList(" ".join(["", *(text for text, _ in found), ""])),
                all(name in self.paths for name in lineage) and all(is_complete for _, is_complete in found),
                list(dict.fromkeys(path for path, _ in blocks)),
            )
        return self._members[owner]
