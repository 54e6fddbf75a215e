"""The process that runs the engine for a scan. It reads one line of JSON, and writes a line for each event.

It knows nothing of Django, so that the engine can fork safely.
"""

import gc
import importlib
import json
import os
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from docsreview.engine.cache import Cache
from docsreview.engine.checker import check_tree
from docsreview.engine.contexts import MAX_SOURCE_LINE_LENGTH, Context, with_contexts
from docsreview.engine.findings import CheckError, Finding
from docsreview.engine.tree import Tree
from docsreview.errors import UserError
from docsreview.git.runner import GitError
from docsreview.git.trees import CommitTree
from docsreview.lifeline import when_parent_ends
from docsreview.services import reports

_FINDINGS_IN_AN_EVENT = 200
# Most scans come to need these, which the engine imports late.
_LATE_IMPORTS = ("pathspec", "pyromark", "rapidfuzz.process", "docsreview.git.moves", "docsreview.git.removals")


def with_context(tree: Tree, findings: list[Finding], cache_folder: Path | None = None) -> Iterator[dict[str, Any]]:
    """In order of place. Only the files that have changed, or have findings on other lines now, are read."""
    ordered = sorted(findings, key=lambda finding: (finding.path, finding.line, finding.column))
    keys = [(tree.entries[finding.path].stamp, finding.line) for finding in ordered]
    by_key = dict(zip(keys, ordered, strict=True))

    def read(new: list[tuple[str, int]]) -> list[Context]:
        found = dict(with_contexts(tree, map(by_key.__getitem__, new)))
        return [found[by_key[key]] for key in new]

    cache = Cache(cache_folder, f"{tree.name} contexts")
    contexts = cache.remembered("contexts", list(by_key), read)
    cache.save()
    # Each finding keeps its own copy of its line, so thousands on one line could fill a database.
    for key, count in Counter(keys).items():
        if count * len(contexts[key].source_line) > 10 * MAX_SOURCE_LINE_LENGTH:
            contexts[key] = contexts[key]._replace(source_line="")
    return ({**finding.as_json(), **contexts[key]._asdict()} for key, finding in zip(keys, ordered, strict=True))


def main() -> None:
    gc.disable()  # The engine makes millions of small objects and next to no cycles.
    for module in _LATE_IMPORTS:  # The request comes only after the fetch, so this time is free.
        importlib.import_module(module)
    if not (line := sys.stdin.buffer.readline()):
        return  # The worker died first.
    request = json.loads(line)
    when_parent_ends(lambda: os.killpg(os.getpid(), signal.SIGKILL))
    # Whatever else is printed must not get among the events.
    events = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    def emit(event: str, value: object) -> None:
        events.write(json.dumps([event, value]) + "\n")

    try:
        tree = CommitTree(
            Path(request["git_dir"]), request["commit"], web_url=request["web_url"], branch=request["branch"]
        )
        if request["has_every_file"] and not all(each.stamp or each.opaque for each in tree.entries.values()):
            raise GitError("a file is missing")
        if "fixes" in request:
            from docsreview.services.fixing_child import answer

            emit("mended", answer(tree, request))
            return
        report = check_tree(
            tree,
            cache_folder=Path(request["cache_folder"]),
            extra_settings=request["extra_settings"],
            with_web_links=request["with_web_links"],
            progress=lambda *progress: emit("progress", progress),
        )
        findings = with_context(tree, report.findings, Path(request["cache_folder"]))
        while some := list(islice(findings, _FINDINGS_IN_AN_EVENT)):
            emit("findings", some)
        reports.keep(request, report)
        emit(
            "report",
            {"skipped": report.skipped, "rules": report.rules, "files": report.files, "links": report.web_links},
        )
    except (CheckError, UserError) as error:
        emit("error", str(error))
    except GitError as error:
        emit("git error", str(error))


if __name__ == "__main__":
    main()
