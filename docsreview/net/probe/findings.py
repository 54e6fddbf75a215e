"""From probes to findings."""

import time
from collections.abc import Iterable, Mapping

from docsreview.engine.findings import Evidence, Finding, Unverified, WebLink
from docsreview.engine.rules import dead_link, moved_link
from docsreview.net.probe.records import Probe, fragment_of, page_url


def judge_links(links: Iterable[WebLink], probes: Mapping[str, Probe]) -> tuple[list[Finding], list[Unverified]]:
    """The findings, and apart from them the links of which nothing can be said yet."""
    findings, unverified = [], []
    for link in links:
        probe = probes[page_url(link.url)]
        finding = _finding(link, probe)
        if finding and finding.rule in link.rules:
            findings.append(finding)
        elif probe.state == "unverified" and dead_link.RULE.name in link.rules:
            unverified.append(Unverified(link.path, link.line, link.column, link.url, probe.reason))
    return findings, unverified


def _finding(link: WebLink, probe: Probe) -> Finding | None:
    rule, fix, cause = dead_link.RULE, None, page_url(link.url)
    page, mark, written_fragment = link.text.partition("#")
    nearest = probe.fragments.get(fragment_of(link.url))
    if probe.state == "broken":
        message = f"The address is gone: {probe.reason}"
    elif probe.keeps_failing:
        message = f"The address has failed on {probe.failed_days} days, last because: {probe.reason}"
    elif nearest is not None:
        message, cause = f"The page has no anchor #{written_fragment}", link.url
        fix = f"{page}#{nearest}" if nearest else None
    elif probe.moved_to:
        rule, message = moved_link.RULE, "The address has moved for good"
        fix = probe.moved_to + mark + written_fragment
    else:
        return None
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(probe.checked_at))
    position = link.path, link.line, link.column
    evidence = (Evidence("Probed", f"{when}: {probe.reason}"),)
    return Finding("link", rule.name, *position, link.text, fix, "likely", message, cause, link.place, (), evidence)
