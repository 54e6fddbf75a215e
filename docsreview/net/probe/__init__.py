"""Probing external links.

report = check_tree(tree, cache_folder=..., with_web_links=True)
run = probe_urls((link.url for link in report.web_links), known=earlier_probes, policy=Policy(...))
findings, unverified = judge_links(report.web_links, run.probes)
"""

from docsreview.net.probe.findings import judge_links
from docsreview.net.probe.policy import Policy
from docsreview.net.probe.records import Probe, page_url
from docsreview.net.probe.runs import Run, probe_urls
from docsreview.net.probe_switch import is_offline

__all__ = ["Policy", "Probe", "Run", "is_offline", "judge_links", "page_url", "probe_urls"]
