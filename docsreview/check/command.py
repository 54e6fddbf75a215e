"""Checking a folder from the command line."""

import argparse
import gc
import os
import sys

from docsreview.check.reports import FORMATTERS, for_terminal, text_of_findings
from docsreview.engine.cache import user_cache_folder
from docsreview.engine.checker import check_tree
from docsreview.engine.findings import CheckError, Report
from docsreview.git.runner import GitError
from docsreview.git.trees import WorkingTree
from docsreview.net.probe_switch import is_offline

CLEAN, FINDINGS, ERROR = 0, 1, 2


def _check(options: argparse.Namespace) -> tuple[WorkingTree, Report]:
    tree = WorkingTree(options.path)
    # Probing gives no sure fix.
    probes = not (options.offline or options.diff or options.fix or is_offline())
    return tree, check_tree(tree, cache_folder=None if options.no_cache else user_cache_folder(), with_web_links=probes)


def _in_scope(tree: WorkingTree, report: Report) -> Report:
    return report._replace(
        findings=[finding for finding in report.findings if tree.is_in_scope(finding.path)],
        skipped=[notice for notice in report.skipped if tree.is_in_scope(notice.path)],
        web_links=[link for link in report.web_links if tree.is_in_scope(link.path)],
    )


def _write(output: bytes) -> None:
    try:
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. Python would try to flush once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _probe_and_write(options: argparse.Namespace, tree: WorkingTree, report: Report) -> int:
    from docsreview.check.probing import with_probes

    gc.freeze()
    gc.enable()  # Unlike the engine, requests leave cycles behind.
    # A person can read the offline findings while the network is asked.
    early = text_of_findings(report.findings) if options.format == "text" else ""
    _write(early.encode())
    report = with_probes(report, tree.web_url, None if options.no_cache else user_cache_folder())
    _write(FORMATTERS[options.format](report).removeprefix(early).encode())
    return FINDINGS if report.findings else CLEAN


def run_check(options: argparse.Namespace) -> int:
    gc.disable()  # The engine makes millions of small objects and next to no cycles.
    try:
        tree, report = _check(options)
        if options.diff or options.fix:
            from docsreview.check import fixing

            fixed = fixing.sure_changes(tree, report, None if options.no_cache else user_cache_folder())
            for finding, reason in fixed.left_out:
                print(for_terminal(f"Left out {finding.path}:{finding.line}: {reason}."), file=sys.stderr)
            if options.diff:
                _write(b"".join(map(fixing.as_patch, fixed.changes)))
                return FINDINGS if _in_scope(tree, report).findings else CLEAN
            fixing.write_changes(tree, fixed.changes)
            print(f"Fixed {fixed.fixes} in {len(fixed.changes)} files.", file=sys.stderr)
            report = fixed.report
        report = _in_scope(tree, report)
    except (CheckError, GitError) as error:
        print(f"docsreview: {for_terminal(str(error))}", file=sys.stderr)
        return ERROR
    except Exception:  # Python would exit with 1, which says that there are findings.
        import traceback

        traceback.print_exc()
        return ERROR
    if report.web_links:
        return _probe_and_write(options, tree, report)
    _write(FORMATTERS[options.format](report).encode())
    return FINDINGS if report.findings else CLEAN
