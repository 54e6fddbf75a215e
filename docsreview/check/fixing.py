"""`--diff` and `--fix`."""

import difflib
import io
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from docsreview.engine.edits import Edit
from docsreview.engine.findings import CheckError, Finding, Report
from docsreview.engine.fixing.drafting import Fix
from docsreview.engine.fixing.edited_tree import EditedTree
from docsreview.engine.fixing.mending import mend
from docsreview.engine.tree import Tree

# One round is nearly always enough. The limit only guards against two rules that undo each other.
_MOST_ROUNDS = 10


class Change(NamedTuple):
    path: str
    before: bytes
    after: bytes


class Fixed(NamedTuple):
    changes: list[Change]
    fixes: int
    left_out: list[tuple[Finding, str]]
    report: Report
    """What is left of what was chosen."""


def sure_changes(
    tree: Tree, report: Report, choose: Callable[[Tree, Report], Report], cache_folder: Path | None
) -> Fixed:
    """Goes on until nothing more can be fixed, since one fix may make the check sure of another."""
    files: dict[str, bytes] = {}
    count, left_out = 0, []
    edited, chosen = tree, choose(tree, report)
    for _ in range(_MOST_ROUNDS):
        sure = [each for each in chosen.findings if each.confidence == "sure"]
        fixes = [
            Fix(number, [(each.path, Edit(each.line, each.column, each.text, each.fix))], each.rule)
            for number, each in enumerate(sure)
            if each.fix is not None
        ]
        mended = mend(edited, fixes, cache_folder=cache_folder, before=report)
        left_out = [(sure[number], reason) for number, reason in sorted(mended.left_out.items())]
        if not mended.files:
            break
        files |= mended.files
        count, report = count + len(fixes) - len(left_out), mended.report
        edited = EditedTree(tree, dict(files))
        chosen = choose(edited, report)
    changes, paths = [], sorted(files)
    for path, data in zip(paths, tree.read(paths), strict=True):
        if isinstance(data, OSError):
            raise CheckError(f"{path} cannot be read: {data.strerror}. Nothing was changed.")
        changes.append(Change(path, data, files[path]))
    return Fixed(changes, count, left_out, chosen)


def _quoted(path: str) -> bytes:
    """A file's name as git writes it in a patch."""
    name = os.fsencode(path)
    escaped = b"".join(b"\\%03o" % byte if byte < 32 or byte in b'"\\' else bytes([byte]) for byte in name)
    return b'"%s"' % escaped if escaped != name else name + b"\t" * (b" " in name)


def as_patch(change: Change) -> bytes:
    before, after = (io.BytesIO(data).readlines() for data in (change.before, change.after))
    names = _quoted(f"a/{change.path}"), _quoted(f"b/{change.path}")
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, *names)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _stands_on_disk(path: Path, data: bytes) -> bool:
    try:
        return path.resolve() == path and path.is_file() and path.read_bytes() == data
    except (OSError, RuntimeError):  # A loop of links gives the second.
        return False


def write_changes(root: Path, changes: Sequence[Change]) -> None:
    """Each file is replaced in one step, so that a full disk or an interrupt never leaves half of one."""
    for change in changes:
        if not _stands_on_disk(root / change.path, change.before):
            raise CheckError(f"{change.path} has changes that were not checked. Stage them. Nothing was changed.")
    for change in changes:
        path = root / change.path
        try:
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                draft = os.path.join(folder, "draft")
                with open(draft, "wb") as file:
                    file.write(change.after)
                shutil.copymode(path, draft)
                if os.geteuid() == 0:
                    os.chown(draft, path.stat().st_uid, path.stat().st_gid)
                os.replace(draft, path)
        except OSError as error:
            raise CheckError(f"{change.path} cannot be written: {error.strerror}. Mend that and run again.") from None
