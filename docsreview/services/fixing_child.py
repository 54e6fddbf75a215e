"""What the engine's process does when it is sent fixes: it makes them, checks the result, and writes a git tree."""

from pathlib import Path
from typing import Any

from docsreview.engine.edits import Edit
from docsreview.engine.fixing.drafting import Fix
from docsreview.engine.fixing.mending import mend
from docsreview.engine.tree import Tree
from docsreview.git.commits import write_tree
from docsreview.services import reports


def _edit(fields: list[Any]) -> Edit:
    return Edit._make(tuple(each) if isinstance(each, list) else each for each in fields)


def answer(tree: Tree, request: dict[str, Any]) -> dict[str, Any]:
    fixes = [Fix._make(each) for each in request["fixes"]]
    mended = mend(
        tree,
        [fix._replace(edits=[(path, _edit(list(edit))) for path, edit in fix.edits]) for fix in fixes],
        cache_folder=Path(request["cache_folder"]),
        extra_settings=request["extra_settings"],
        before=reports.kept(request),
        allows_new_findings=request["allows_new_findings"],
    )
    return {
        "tree": write_tree(Path(request["git_dir"]), request["commit"], mended.files),
        "left_out": list(mended.left_out.items()),
        "new_findings": [each.as_json() for found in mended.new_findings.values() for each in found],
        "outside_prose": mended.outside_prose,
        "relinked": list(mended.relinked.items()),
    }
