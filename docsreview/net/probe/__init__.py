"""Probing external links: `probe_urls` asks the network, and `judge_links` turns its answers into findings."""

from docsreview.net.probe.findings import judge_links
from docsreview.net.probe.policy import Policy
from docsreview.net.probe.records import Probe, page_url
from docsreview.net.probe.runs import Run, probe_urls
from docsreview.net.probe_switch import is_offline

__all__ = ["Policy", "Probe", "Run", "is_offline", "judge_links", "page_url", "probe_urls"]
