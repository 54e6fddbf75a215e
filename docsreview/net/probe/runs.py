"""One run over many addresses: what is still known, what to ask, and whether to believe a silence."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from docsreview.net.probe.policy import Policy, host_of
from docsreview.net.probe.records import Probe, fragment_of, page_url
from docsreview.net.probe_switch import is_offline

_NETWORK_DOWN = Probe("unverified", "no other host answers either, so the network may be down")
_OUT_OF_TIME = Probe("unverified", "the run reached its time limit first")
_OFFLINE = Probe("unverified", "probing is off")


class Run(NamedTuple):
    probes: dict[str, Probe]
    """One for each address, by `page_url`."""
    learnt: dict[str, Probe]
    """Those to store, and to pass as `known` to later runs."""
    is_complete: bool
    """False when probing is off, the network is down or time ran out. Then mark no finding as fixed."""


def due_urls(urls: Iterable[str], known: Mapping[str, Probe], policy: Policy, now: float) -> dict[str, set[str]]:
    """The pages that may be asked and are not known well enough, each with the fragments to look for."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for url in urls:
        wanted[page_url(url)].update(filter(None, [fragment_of(url)]))
    return {
        # Another repository's fragments stay in the record, so that the two do not displace each other.
        url: fragments.union(known[url].fragments if url in known else ())
        for url, fragments in wanted.items()
        if not policy.refusal(url) and not (url in known and known[url].is_fresh(fragments, now))
    }


def probe_urls(
    urls: Iterable[str],
    *,
    known: Mapping[str, Probe],
    policy: Policy,
    progress: Callable[[int, int], None] | None = None,
    now: float | None = None,
) -> Run:
    """Blocks until done. `progress` is called inside an event loop with the counts done and due."""
    now = time.time() if now is None else now
    urls = list(urls)
    if is_offline():
        return Run(dict.fromkeys(map(page_url, urls), _OFFLINE), {}, is_complete=False)

    due = due_urls(urls, known, policy, now)
    settled = (url for url in map(page_url, urls) if url not in due)
    probes = {url: Probe("skipped", reason) if (reason := policy.refusal(url)) else known[url] for url in settled}
    if not due:
        return Run(probes, {}, is_complete=True)

    import asyncio

    from docsreview.net.probe.prober import any_answers, probe_all

    outcomes = asyncio.run(probe_all(due, policy, progress))
    alive = [url for url, outcome in outcomes.items() if outcome.probe.state == "alive"]
    alive += (url for url, probe in known.items() if probe.state == "alive" and url not in outcomes)
    # A host inside the network proves nothing about the way out of it.
    outside = [url for url in alive if host_of(url) not in policy.allowed_hosts]
    silent = {outcome.silent_host in policy.allowed_hosts for outcome in outcomes.values() if outcome.silent_host}
    is_up = {is_inside: asyncio.run(any_answers(alive if is_inside else outside, policy)) for is_inside in silent}

    learnt: dict[str, Probe] = {}
    for url, (probe, is_failure, silent_host) in outcomes.items():
        if silent_host and not is_up[silent_host in policy.allowed_hosts]:
            probes[url] = _NETWORK_DOWN
        else:
            learnt[url] = probe.after(known.get(url), now, is_failure=is_failure)
    probes = dict.fromkeys(due, _OUT_OF_TIME) | probes | learnt
    return Run(probes, learnt, is_complete=len(learnt) == len(due))
