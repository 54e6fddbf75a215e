"""Probing a report's external links from the command line."""

import json
import os
import sys
import time
from pathlib import Path

from docsreview.engine.cache import write_atomically
from docsreview.engine.findings import Report
from docsreview.net.probe import Policy, Probe, judge_links, probe_urls
from docsreview.net.probe.policy import PUBLIC_FORGES
from docsreview.net.probe.records import DAY

_FILE_NAME = "probes.json"
_KEPT_SECONDS = 30 * DAY
_MOST_KEPT = 100_000


def _load(folder: Path | None) -> dict[str, Probe]:
    try:
        stored = json.loads((folder / _FILE_NAME).read_bytes()) if folder else {}
        probes = {url: Probe(*fields) for url, fields in stored.items()}
        return {url: probe for url, probe in probes.items() if time.time() - probe.checked_at < _KEPT_SECONDS}
    except (OSError, ValueError, TypeError, AttributeError):  # Absent or damaged: everything is asked again.
        return {}


def _store(folder: Path, learnt: dict[str, Probe]) -> None:
    # Read again, as a check of another repository may have written meanwhile.
    newest = sorted((_load(folder) | learnt).items(), key=lambda item: -item[1].checked_at)[:_MOST_KEPT]
    write_atomically(folder / _FILE_NAME, lambda file: file.write(json.dumps(dict(newest)).encode()))


def _policy(web_url: str | None) -> Policy:
    allowed = os.environ.get("DOCSREVIEW_INTERNAL_HOSTS", "").lower().replace(",", " ").split()
    own_forge = {web_url.split("/")[2].partition(":")[0].lower(): ""} if web_url else {}
    return Policy(allowed_hosts=frozenset(allowed), forges=own_forge | PUBLIC_FORGES)


def _show_progress(done: int, due: int) -> None:
    print(f"\rProbing external links: {done:,} of {due:,}", end="", file=sys.stderr, flush=True)


def with_probes(report: Report, web_url: str | None, cache_folder: Path | None) -> Report:
    """The report with the findings of probing after its own."""
    progress = _show_progress if sys.stderr.isatty() else None
    urls = (link.url for link in report.web_links)
    run = probe_urls(urls, known=_load(cache_folder), policy=_policy(web_url), progress=progress)
    if progress:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    if cache_folder and run.learnt:
        _store(cache_folder, run.learnt)
    findings, unverified = judge_links(report.web_links, run.probes)
    return report._replace(findings=report.findings + findings, unverified=unverified)
