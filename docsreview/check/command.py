"""Checking a folder from the command line."""

import argparse
import contextlib
import gc
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from docsreview.check.reports import FORMATTERS, counted, for_terminal, summary_of, text_of_findings
from docsreview.check.scope import Scope
from docsreview.engine import limits
from docsreview.engine.cache import user_cache_folder
from docsreview.engine.findings import CheckError, Report
from docsreview.engine.tree import Tree
from docsreview.engine.workers import in_parallel
from docsreview.git.runner import GitError
from docsreview.git.trees import WorkingTree
from docsreview.net.probe_switch import is_offline

CLEAN, FINDINGS, ERROR = 0, 1, 2

Choice = Callable[[Tree, Report], Report]
"""Gives the part of a tree's report that was asked for."""


def _write(output: bytes) -> None:
    try:
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. Python would try to flush once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _say(message: str) -> None:
    print(for_terminal(message), file=sys.stderr)


@contextlib.contextmanager
def _cache_folder(options: argparse.Namespace) -> Iterator[Path | None]:
    if not options.no_cache:
        yield user_cache_folder()
    elif options.since is not None:
        import tempfile

        # The earlier state shares nearly every file with this one.
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    else:
        yield None


def _subject(options: argparse.Namespace, scope: Scope, cache_folder: Path | None) -> tuple[Tree, Choice]:
    tree: Tree = scope.tree
    if options.staged or options.since is not None:
        from docsreview.git.snapshots import Checkout

        checkout = Checkout(scope.tree, "--staged" if options.staged else "--since")
        tree = checkout.staged() if options.staged else tree
    if options.since is None:
        return tree, lambda _, report: scope.narrowed(report)

    from docsreview.check.since import Baseline

    baseline = Baseline(checkout, options.since, tree, cache_folder)
    return tree, lambda tree, report: scope.narrowed(baseline.new_in(tree, report))


def _fix(
    options: argparse.Namespace, root: Path, tree: Tree, report: Report, choose: Choice, cache: Path | None
) -> Report:
    from docsreview.check import fixing

    fixed = fixing.sure_changes(tree, report, choose, cache)
    for finding, reason in fixed.left_out:
        _say(f"Left out {finding.path}:{finding.line}: {reason}.")
    if options.diff:
        _write(b"".join(map(fixing.as_patch, fixed.changes)))
        return choose(tree, report)
    fixing.write_changes(root, fixed.changes)
    _say(f"Fixed {fixed.fixes:,} in {counted(len(fixed.changes), 'file')}.")
    return fixed.report


def _load_engine() -> None:
    import docsreview.engine.checker  # noqa: F401


def _list_while_loading(tree: WorkingTree) -> None:
    """Importing the engine and looking at every file each take a tenth of a recheck, so they share the cores."""
    steps: list[Callable[[], Any]] = [_load_engine, lambda: tree.entries]
    tree.entries = in_parallel(lambda step: step(), steps)[1]


def _check(options: argparse.Namespace, scope: Scope) -> Report:
    _list_while_loading(scope.tree)

    from docsreview.engine.checker import check_tree

    with _cache_folder(options) as cache_folder:
        tree, choose = _subject(options, scope, cache_folder)
        if options.diff or options.fix:  # Probing gives no sure fix.
            return _fix(
                options, scope.tree.folder, tree, check_tree(tree, cache_folder=cache_folder), choose, cache_folder
            )
        probes = not (options.offline or is_offline())
        return choose(tree, check_tree(tree, cache_folder=cache_folder, with_web_links=probes))


def _probed(options: argparse.Namespace, report: Report, web_url: str | None) -> Report:
    from docsreview.check.probing import with_probes

    gc.freeze()
    gc.enable()  # Unlike the engine, requests leave cycles behind.
    return with_probes(report, web_url, None if options.no_cache else user_cache_folder())


def _run(options: argparse.Namespace) -> int:
    with limits.timing_the_check():
        scope = Scope(options.paths)
        report = _check(options, scope)
    early = ""
    if report.web_links:
        # A person can read the offline findings while the network is asked.
        early = text_of_findings(report.findings) if options.format == "text" else ""
        _write(early.encode())
        report = _probed(options, report, scope.tree.web_url)
    if not options.diff:
        summary = summary_of(report, options.since) if options.format in ("text", "github") else ""
        _write((FORMATTERS[options.format](report).removeprefix(early) + summary).encode())
    return FINDINGS if report.findings else CLEAN


def run_check(options: argparse.Namespace) -> int:
    gc.disable()  # The engine makes millions of small objects and next to no cycles.
    try:
        return _run(options)
    except (CheckError, GitError) as error:
        _say(f"docsreview: {error}")
    except limits.OutOfTime:
        _say(f"docsreview: The check took more than {limits.MOST_SECONDS // 60} minutes. List paths under `exclude`.")
    except MemoryError:
        _say("docsreview: The check ran out of memory. Free some, or list the largest files under `exclude`.")
    except Exception:  # Python would exit with 1, which says that there are findings.
        import traceback

        traceback.print_exc()
    finally:
        gc.freeze()  # Python would otherwise go through them all once as it exits.
    return ERROR
