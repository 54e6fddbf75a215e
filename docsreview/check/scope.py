"""The paths that `check` was given: the tree that holds them, and which of its files are reported."""

import os
from collections.abc import Sequence
from pathlib import Path

from docsreview.engine.findings import CheckError, Notice, Report
from docsreview.git.trees import WorkingTree


def _checkout_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.exists(folder / ".git")), None)


def _located(path: Path, *, is_alone: bool) -> Path:
    """A link is followed within its checkout. Only a folder that is given alone may lie elsewhere."""
    if not os.path.lexists(path):
        raise CheckError(f"{path} does not exist. Give the path of a checkout, a folder or a file.")
    target = Path(os.path.realpath(path))
    if not path.is_symlink() or (is_alone and os.path.isdir(target)):
        return target
    link = path.parent.resolve() / path.name
    root = _checkout_of(link.parent)
    is_inside = target.is_relative_to(root) and _checkout_of(target) == root if root else is_alone
    return target if is_inside and os.path.exists(target) else link


def _common_folder(paths: Sequence[Path]) -> Path:
    folders = {path if path.is_dir() and not path.is_symlink() else path.parent for path in paths}
    roots = set(map(_checkout_of, folders))
    common = Path(os.path.commonpath(folders))
    # Without a checkout to bound it, what far-flung paths have in common may be the whole disk.
    is_near = common in folders or common.is_relative_to(Path.cwd()) or {each.parent for each in folders} == {common}
    if len(roots) > 1 or not (is_near or None not in roots):
        raise CheckError("These paths are not in one checkout or folder. Check each project by itself.")
    return roots.pop() or common


class Scope:
    def __init__(self, given: Sequence[Path]) -> None:
        paths = [_located(path, is_alone=len(given) == 1) for path in given]
        self.tree = WorkingTree(paths[0] if len(paths) == 1 and not paths[0].is_symlink() else _common_folder(paths))
        root = self.tree.folder
        self._paths = {"" if path == root else path.relative_to(root).as_posix() for path in paths}
        self._files = [path.relative_to(root).as_posix() for path in paths if path.is_symlink() or not path.is_dir()]

    def holds(self, path: str) -> bool:
        while path and path not in self._paths:
            path = path.rpartition("/")[0]
        return path in self._paths

    def narrowed(self, report: Report) -> Report:
        if "" in self._paths:
            return report
        return report._replace(
            findings=[finding for finding in report.findings if self.holds(finding.path)],
            skipped=[*(notice for notice in report.skipped if self.holds(notice.path)), *self._unread()],
            web_links=[link for link in report.web_links if self.holds(link.path)],
        )

    def _unread(self) -> list[Notice]:
        """Silence about a file that was asked for by name would say that it is clean."""
        entries = self.tree.entries
        return [
            Notice(
                path, "It is a symbolic link or a device, and is never read." if path in entries else "git ignores it."
            )
            for path in self._files
            if path not in entries or entries[path].opaque
        ]
