"""The job that probes a repository's external links after its scan.

It only stores what the hosts answered. Where that changes a finding it asks for another scan, which judges the links
by those answers; so scans stay the one writer of findings.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from docsreview.engine.findings import WebLink
from docsreview.models import JobState, LinkCheck, Repository
from docsreview.net.probe import Probe, Run, probe_urls
from docsreview.net.probe.runs import due_urls
from docsreview.services import external_links, jobs

# A link that keeps failing becomes a finding only after some days, also in a repository that never changes.
PROBE_AGAIN_AFTER = timedelta(days=1)
_STAGE = "Probing external links"


@transaction.atomic
def follow_scan(repository: Repository, links: Sequence[WebLink], known: Mapping[str, Probe]) -> None:
    check, _ = LinkCheck.objects.get_or_create(repository=repository, defaults={"state": JobState.DONE})
    if check.links != (rows := external_links.as_rows(links)):
        LinkCheck.objects.filter(pk=check.pk).update(links=rows)
    if due_urls((link.url for link in links), known, external_links.policy(), time.time()):
        queue(check)


def queue(check: LinkCheck) -> None:
    idle = LinkCheck.objects.filter(pk=check.pk).exclude(state__in=jobs.ACTIVE)
    if idle.update(state=JobState.QUEUED, error="", tries=0, steps=0):
        jobs.send(check)


def probe_overdue() -> None:
    overdue = LinkCheck.objects.exclude(finished_at__gt=timezone.now() - PROBE_AGAIN_AFTER)
    for check in overdue.select_related("repository").defer("links", "unreached"):
        if external_links.is_on(check.repository):
            queue(check)


def run_link_check(check_id: int, on_news: Callable[[Repository], object]) -> None:
    def work(claim: jobs.Claim[LinkCheck]) -> None:
        check = claim.job
        links = external_links.links_of(check) if external_links.is_on(check.repository) else []
        known = external_links.known_probes(links)
        run = _probe(claim, links, external_links.recently_alive() | known)
        has_news = _verdicts(links, known) != _verdicts(links, known | run.learnt)
        unreached = {url: probe.reason for url, probe in run.probes.items() if not probe.checked_at}
        with claim.transaction():
            claim.finish(unreached=unreached)
            external_links.remember(run.learnt)
            if has_news:
                on_news(check.repository)
            if LinkCheck.objects.get(pk=check.pk).links != check.links:
                queue(check)  # A scan has ended meanwhile.

    jobs.run(LinkCheck, check_id, work)


def _verdicts(links: Sequence[WebLink], probes: Mapping[str, Probe]) -> list[object]:
    return [finding._replace(evidence=(), message="") for finding in external_links.findings_from(links, probes)]


def _probe(claim: jobs.Claim[LinkCheck], links: Sequence[WebLink], known: Mapping[str, Probe]) -> Run:
    counts = [0, 0]

    def count(done: int, due: int) -> None:
        counts[:] = done, due

    # In a thread of its own, because Django refuses the database to one that runs an event loop.
    with ThreadPoolExecutor(1) as thread:
        urls, policy = [link.url for link in links], external_links.policy()
        running = thread.submit(probe_urls, urls, known=known, policy=policy, progress=count)
        while not running.done():
            claim.report(_STAGE, *counts)
            wait([running], timeout=0.5)
        return running.result()
