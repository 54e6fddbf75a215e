"""Making edits against a commit and checking the result, in the engine's process. No branch is changed."""

import json
import pickle
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.cache.backends.filebased import FileBasedCache

from docsreview.engine.edits import Edit
from docsreview.engine.fixing.drafting import Fix
from docsreview.engine.text import printable
from docsreview.git.clones import Head
from docsreview.git.commits import make_patch
from docsreview.models import Repository
from docsreview.models.stored_edit import StoredEdit, unquote_path
from docsreview.services import check_settings, identity, sources
from docsreview.services.engine_process import started_engine

# Long enough to read a preview, and then ask for its patch or its pull request.
_MEMORY = {"TIMEOUT": 1800, "OPTIONS": {"MAX_ENTRIES": 20}}


class Verification(NamedTuple):
    tree: str
    """The git tree with every fix that passed."""
    left_out: dict[int, str]
    """The reason for each fix that did not, by its id."""
    new_findings: list[dict[str, Any]]
    outside_prose: set[int]
    relinked: dict[int, int]
    """How many lines of links followed each fix's heading."""


class EditCheck(NamedTuple):
    problem: str
    """Why the edits cannot be made, such as a file that would no longer parse. Empty when they can."""
    new_findings: list[dict[str, Any]]
    """What they would bring, as the engine's JSON. A pull request leaves out a fix that brings any."""
    is_outside_prose: bool
    patch: bytes
    """With their consequences, such as the links that follow a changed heading."""


def as_edit(stored: StoredEdit) -> tuple[str, Edit]:
    edit = Edit(stored["line"], stored["column"], stored["old"], stored["new"], stored["source_line"] or None)
    return unquote_path(stored["path"]), edit


def check_edits(repository: Repository, commit: str, edits: Sequence[StoredEdit]) -> EditCheck:
    """For one fix that a person wrote. The commit must be in the clone."""
    head = Head(repository.last_scan.branch if repository.last_scan else "HEAD", commit)
    fix = Fix(0, [as_edit(each) for each in edits], may_change_program=True)
    result = verify(repository, head, [fix], allows_new_findings=True)
    patch = make_patch(sources.clone_of(repository).git_dir, commit, result.tree)
    return EditCheck(result.left_out.get(0, ""), result.new_findings, bool(result.outside_prose), patch)


def verify(
    repository: Repository, head: Head, fixes: Sequence[Fix], *, allows_new_findings: bool = False
) -> Verification:
    def key(some: Sequence[Fix]) -> str:
        settings = check_settings.as_toml(repository.check_settings)
        return identity.digest(*head, repository.web_url, settings, json.dumps([some, allows_new_findings]))

    # Beside the clone that has the tree, for every process on this machine.
    cache = FileBasedCache(str(repository.folder / "verified"), _MEMORY)
    try:
        reply = cache.get(key(fixes))
    except (zlib.error, pickle.UnpicklingError):
        reply = None
    if reply is None or not sources.clone_of(repository).has_tree(reply["tree"]):
        with started_engine(repository) as engine:
            _, reply = engine.ask(head, {"fixes": fixes, "allows_new_findings": allows_new_findings})
        cache.set(key(fixes), reply)
        if (failed := dict(reply["left_out"])) and not allows_new_findings:
            # The engine's last round was on just the others, which are what a pull request will bring.
            cache.set(key([fix for fix in fixes if fix.id not in failed]), reply | {"left_out": [], "new_findings": []})
    left_out = {owner: printable(reason) for owner, reason in reply["left_out"]}
    return Verification(
        reply["tree"], left_out, reply["new_findings"], set(reply["outside_prose"]), dict(reply["relinked"])
    )
