"""Making a set of fixes in memory, with their consequences. A fix is made whole or not at all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from docsreview.engine.edits import Edit, Edited, Placed, apply_edits
from docsreview.engine.fixing import anchors
from docsreview.engine.fixing.ci_files import is_ci_configuration
from docsreview.engine.fixing.edited_tree import EditedTree
from docsreview.engine.fixing.layout import arranged
from docsreview.engine.fixing.syntax import changes_program, plain_text, syntax_fault
from docsreview.engine.settings import Settings
from docsreview.engine.tree import Tree
from docsreview.engine.workers import MOST_BATCHES, in_parallel_if_long

Owners = dict[str, dict[Edit, list[int]]]
"""For each file and edit, the fixes that ask for it. Two may ask for the very same, which is then made once."""
_Edits = tuple[str, tuple[Edit, ...]]


class Fix(NamedTuple):
    id: int
    edits: Sequence[tuple[str, Edit]]
    """Each with its file's path. The first stands where the finding does."""
    rule: str = ""
    """The rule whose finding it mends, if any."""
    may_change_program: bool = False
    """A person wrote it, or it is meant for a message or an annotation."""


class Draft(NamedTuple):
    files: dict[str, bytes]
    placed: dict[str, list[Placed]]
    owners: Owners
    relinked: dict[tuple[str, int], list[int]]
    """The lines, counted after the edits, on which a link followed a heading, and for which fixes."""
    growth: dict[str, list[tuple[int, int]]]
    """For the few edits that add or remove lines: their last line, and how many they add."""

    def line_after(self, path: str, line: int) -> int:
        return line + sum(gained for last_line, gained in self.growth.get(path, ()) if last_line < line)

    def owners_of_lines(self) -> dict[tuple[str, int], list[int]]:
        """The fixes that wrote on each line, counted after the edits."""
        lines = defaultdict(list, {place: list(ids) for place, ids in self.relinked.items()})
        for path, placed in self.placed.items():
            shift = 0
            for edit, line, _ in placed:
                for offset in range(edit.new.count("\n") + 1):
                    lines[path, line + shift + offset] += self.owners[path][edit]
                shift += edit.new.count("\n") - edit.old.count("\n")
        return dict(lines)


class Drafter:
    """Remembers its work on each file, since leaving out one fix changes few of them."""

    def __init__(self, tree: Tree, settings: Settings, fixes: Sequence[Fix]) -> None:
        self._tree, self._settings = tree, settings
        self._originals: dict[str, bytes | OSError] = {}
        self._results: dict[_Edits, tuple[Edited, str, bool]] = {}
        self._retitled: dict[tuple[str, bytes], anchors.Retitled | None] = {}
        self._read(path for fix in fixes for path, _ in fix.edits)

    def _read(self, paths: Iterable[str]) -> None:
        entries = self._tree.entries
        wanted = [
            p for p in dict.fromkeys(paths) if p not in self._originals and p in entries and not entries[p].opaque
        ]
        self._originals.update(zip(wanted, self._tree.read(wanted), strict=True))

    def _original(self, path: str) -> bytes:
        data = self._originals[path]
        assert isinstance(data, bytes)
        return data

    def _obstacle(self, path: str) -> str:
        data = self._originals.get(path)
        if is_ci_configuration(path):
            return "CI configuration is never edited. Make this change by hand"
        if data is None:
            return "Its file has been moved or deleted. Scan again"
        if isinstance(data, OSError):
            return f"Its file cannot be read: {data.strerror}"
        try:
            plain_text(data)
        except UnicodeError:
            return "Its file is no longer readable text"
        return ""

    def _edit(self, path: str, edits: Iterable[Edit]) -> tuple[Edited, str, bool]:
        """The edited file, what that broke in it, and whether more than its prose changed."""
        key = path, tuple(edits)
        if key not in self._results:
            edited = apply_edits(self._original(path), key[1], partial(arranged, path))
            texts = plain_text(self._original(path)), plain_text(edited.data)
            self._results[key] = edited, syntax_fault(path, *texts), changes_program(path, *texts)
        return self._results[key]

    def _edit_all(self, owners: Owners) -> None:
        """Shares out among the cores what `_edit` is about to be asked."""
        keys = [(path, tuple(edits)) for path, edits in owners.items() if not self._obstacle(path)]
        new = [key for key in keys if key not in self._results]
        count = min(len(new), MOST_BATCHES)

        def work(batch: list[_Edits]) -> dict[_Edits, tuple[Edited, str, bool]]:
            return {key: self._edit(*key) for key in batch}

        for results in in_parallel_if_long(work, [new[start::count] for start in range(count)], lambda _: None):
            self._results |= results

    def changes_program(self, fix: Fix) -> bool:
        return any(self._edit(path, edits)[2] for path, edits in _owners([fix]).items())

    def draft(self, fixes: Sequence[Fix]) -> tuple[Draft, dict[int, str]]:
        """Also the reason for each fix that cannot be made."""
        left_out: dict[int, str] = {}
        while True:
            remaining = [fix for fix in fixes if fix.id not in left_out]
            draft, failures = self._make(remaining)
            failures = failures or self._relink(draft)
            if not failures:
                return draft, left_out
            left_out |= failures

    def _make(self, fixes: Sequence[Fix]) -> tuple[Draft, dict[int, str]]:
        draft = Draft({}, {}, _owners(fixes), {}, {})
        free = {fix.id for fix in fixes if fix.may_change_program}
        failures: dict[int, str] = {}
        self._edit_all(draft.owners)
        for path, owners in draft.owners.items():
            if obstacle := self._obstacle(path):
                failures |= {owner: obstacle for ids in owners.values() for owner in ids}
                continue
            edited = self._edit(path, owners)[0]
            failures |= {owner: reason for edit, reason in edited.left_out for owner in owners[edit]}
            if not edited.left_out:
                failures |= self._breakers(path, owners, free)
            draft.files[path], draft.placed[path] = edited.data, edited.placed
            counts = ((each.line, each.edit.old.count("\n"), each.edit.new.count("\n")) for each in edited.placed)
            draft.growth[path] = [(line + old, new - old) for line, old, new in counts if old != new]
        return draft, failures

    def _breakers(self, path: str, owners: Mapping[Edit, list[int]], free: set[int]) -> dict[int, str]:
        def harm(ids: set[int]) -> str:
            if fault := self._edit(path, (edit for edit in owners if ids.intersection(owners[edit])))[1]:
                return f"Its file would no longer parse: {fault}"
            if self._edit(path, (edit for edit in owners if (ids - free).intersection(owners[edit])))[2]:
                return "It would change code, not only prose. Make this change by hand"
            return ""

        def culprits(ids: list[int]) -> dict[int, str]:
            if not (reason := harm(set(ids))):
                return {}
            half = len(ids) // 2
            return (culprits(ids[:half]) | culprits(ids[half:]) if half else {}) or dict.fromkeys(ids, reason)

        return culprits(list(dict.fromkeys(owner for ids in owners.values() for owner in ids)))

    def _relink(self, draft: Draft) -> dict[int, str]:
        """Adds to the draft the edits of links whose heading it changes."""
        pages = {}
        for path, data in draft.files.items():
            if (path, data) not in self._retitled:
                self._retitled[path, data] = anchors.retitled(path, plain_text(self._original(path)), plain_text(data))
            if page := self._retitled[path, data]:
                pages[path] = page
        links: Owners = defaultdict(dict)
        for each in anchors.relinks(EditedTree(self._tree, draft.files), self._settings, pages) if pages else ():
            placed = draft.placed[each.page]
            on_heading = [p for p in placed if p.line <= each.heading_line <= p.line + p.edit.old.count("\n")]
            links[each.path][each.edit] = [i for p in on_heading or placed for i in draft.owners[each.page][p.edit]]
        self._read(links)
        failures: dict[int, str] = {}
        for path, owners in links.items():
            if not self._obstacle(path):
                edited = apply_edits(draft.files.get(path) or self._original(path), owners, partial(arranged, path))
                if not edited.left_out and not syntax_fault(
                    path, *map(plain_text, (self._original(path), edited.data))
                ):
                    draft.files[path] = edited.data
                    draft.relinked.update({(path, edit.line): ids for edit, ids in owners.items()})
                    continue
            reason = f"A link to its heading in {path} cannot be updated. Make this change by hand"
            failures |= {owner: reason for ids in owners.values() for owner in ids}
        return failures


def _owners(fixes: Iterable[Fix]) -> Owners:
    owners: Owners = defaultdict(lambda: defaultdict(list))
    for fix in fixes:
        for path, edit in fix.edits:
            owners[path][edit].append(fix.id)
    return owners
