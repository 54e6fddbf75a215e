"""What is known of a repository's external links. Nothing here uses the network."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from django.conf import settings

from docsreview.engine.findings import Finding, Unverified, WebLink
from docsreview.forges import CLIENTS
from docsreview.models import Forge, LinkCheck, ProbedAddress, Repository
from docsreview.net.probe import Policy, Probe, is_offline, judge_links, page_url
from docsreview.net.probe.policy import PUBLIC_FORGES
from docsreview.services import identity

_BATCH_SIZE = 500
_WITNESSES = 20


class Standing(NamedTuple):
    counts: Counter[str]
    """How many distinct addresses are alive, broken, unverified and skipped."""
    unverified: list[Unverified]


def is_wanted(repository: Repository) -> bool:
    """Probing tells other hosts what a repository mentions, so for a private one an admin must ask for it."""
    return not repository.is_private if repository.probes_links is None else repository.probes_links


def is_on(repository: Repository) -> bool:
    return is_wanted(repository) and not is_offline()


def policy() -> Policy:
    clients = (CLIENTS[forge.kind](forge.url) for forge in Forge.objects.all())
    forges = {client.host: client.api_url() + "/repos/{owner}/{name}" for client in clients}
    return Policy(allowed_hosts=frozenset(settings.INTERNAL_HOSTS), forges={**forges, **PUBLIC_FORGES})


def links_of(check: LinkCheck) -> list[WebLink]:
    return [WebLink(*row) for row in check.links]


def _probes(rows: Iterable[ProbedAddress]) -> dict[str, Probe]:
    return {row.url: Probe(**row.probe) for row in rows}


def known_probes(links: Iterable[WebLink]) -> dict[str, Probe]:
    return _probes(ProbedAddress.objects.in_bulk({identity.digest(page_url(link.url)) for link in links}).values())


def recently_alive() -> dict[str, Probe]:
    """When none of a repository's own links answers, these tell whether the network is up."""
    return _probes(ProbedAddress.objects.filter(is_alive=True).order_by("-checked_at")[:_WITNESSES])


def remember(probes: Mapping[str, Probe]) -> None:
    rows = [
        ProbedAddress(
            digest=identity.digest(url),
            url=url,
            probe=probe._asdict(),
            is_alive=probe.state == "alive",
            checked_at=datetime.fromtimestamp(probe.checked_at, UTC),
        )
        for url, probe in sorted(probes.items())
    ]
    ProbedAddress.objects.bulk_create(
        rows,
        batch_size=_BATCH_SIZE,
        update_conflicts=True,
        unique_fields=["digest"],
        update_fields=["probe", "is_alive", "checked_at"],
    )


def findings_from(links: Iterable[WebLink], probes: Mapping[str, Probe]) -> list[Finding]:
    return judge_links((link for link in links if page_url(link.url) in probes), probes)[0]


def standing(check: LinkCheck) -> Standing:
    links, refusal = links_of(check), policy().refusal
    probes = known_probes(links)
    for url in {page_url(link.url) for link in links}:
        if reason := refusal(url):
            probes[url] = Probe("skipped", reason)
        probes.setdefault(url, Probe("unverified", check.unreached.get(url, "it has not been probed yet")))
    return Standing(Counter(probe.state for probe in probes.values()), judge_links(links, probes)[1])


def as_rows(links: Sequence[WebLink]) -> list[list[object]]:
    return [[*link[:-1], list(link.rules)] for link in links]
