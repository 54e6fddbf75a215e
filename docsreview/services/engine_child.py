"""The process that runs the engine for a scan. It reads one line of JSON, and writes a line for each event.

It knows nothing of Django, so that the engine can fork safely.
"""

import gc
import itertools
import json
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docsreview.engine.checker import check_tree
from docsreview.engine.findings import CheckError, Finding
from docsreview.engine.text import LINE_END, decode, printable
from docsreview.engine.tree import Tree
from docsreview.git.runner import GitError
from docsreview.git.trees import CommitTree
from docsreview.lifeline import when_parent_ends

CONTEXT_LINES = 3
MAX_CONTEXT_LENGTH = 300
# A longer line is not stored. Its findings can still be fixed, as long as they do not move.
MAX_SOURCE_LINE_LENGTH = 20_000


def with_context(tree: Tree, findings: list[Finding]) -> Iterator[dict[str, Any]]:
    ordered = sorted(findings, key=lambda finding: (finding.path, finding.line, finding.column))
    by_path = {path: list(group) for path, group in itertools.groupby(ordered, lambda finding: finding.path)}
    for group, data in zip(by_path.values(), tree.read(list(by_path)), strict=True):
        if isinstance(data, OSError):
            raise data
        lines = LINE_END.split(printable(decode(data).text))
        if not lines[-1]:
            lines.pop()
        for finding in group:
            row = finding.line - 1
            own = "".join(lines[row : row + 1])
            yield {
                **finding.as_json(),
                "source_line": own if len(own) <= MAX_SOURCE_LINE_LENGTH else "",
                "lines_before": [line[:MAX_CONTEXT_LENGTH] for line in lines[max(0, row - CONTEXT_LINES) : row]],
                "lines_after": [line[:MAX_CONTEXT_LENGTH] for line in lines[row + 1 : row + 1 + CONTEXT_LINES]],
            }


def main() -> None:
    gc.disable()  # The engine makes millions of small objects and next to no cycles.
    request = json.loads(sys.stdin.buffer.readline())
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
        for finding in with_context(tree, report.findings):
            emit("finding", finding)
        emit(
            "report",
            {"skipped": report.skipped, "rules": report.rules, "files": report.files, "links": report.web_links},
        )
    except CheckError as error:
        emit("error", str(error))
    except GitError as error:
        emit("error", f"The clone could not be read ({error}). Scan again.")


if __name__ == "__main__":
    main()
