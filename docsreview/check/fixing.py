"""`--diff` and `--fix`."""

import difflib
import io
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from docsreview.engine.edits import Edit, apply_edits
from docsreview.engine.findings import CheckError, Finding
from docsreview.git.trees import WorkingTree


class Change(NamedTuple):
    path: str
    before: bytes
    after: bytes
    fixes: int


def sure_changes(tree: WorkingTree, findings: Iterable[Finding]) -> list[Change]:
    edits = defaultdict(list)
    for finding in findings:
        if finding.confidence == "sure" and finding.fix is not None:
            edits[finding.path].append(Edit(finding.line, finding.column, finding.text, finding.fix))
    changes = []
    for path, data in zip(edits, tree.read(list(edits)), strict=True):
        if isinstance(data, OSError):
            raise CheckError(f"{path} cannot be read: {data.strerror}. Nothing was changed.")
        edited = apply_edits(data, edits[path])
        if edited.applied:
            changes.append(Change(path, data, edited.data, len(edited.applied)))
    return changes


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


def write_changes(tree: WorkingTree, changes: Iterable[Change]) -> None:
    """Each file is replaced in one step, so that a full disk or an interrupt never leaves half of one."""
    for change in changes:
        path = tree.folder / change.path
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
