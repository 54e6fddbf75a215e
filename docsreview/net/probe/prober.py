"""From an address to a verdict."""

import asyncio
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from docsreview.net.probe.client import Client, NoAnswerError, NoSuchHostError, NotAskedError, RefusedError, Reply
from docsreview.net.probe.pages import is_same_content, missing_fragments
from docsreview.net.probe.policy import Policy, host_of
from docsreview.net.probe.records import Probe, page_url

_GONE = (404, 410)
_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_ATTEMPTS = 3
_WITNESSES = 3
# Other pages of a public repository, such as its settings, answer 404 to a stranger though they are there.
_PUBLIC_PAGE = re.compile(
    r"/([\w.-]+)/([\w.-]+)/(?:-/)?(?:blob|tree|raw|src|commit|pulls?/\d|issues/\d|releases/(?:tag|download))"
)
_RAW_FILE = re.compile(r"/([\w.-]+)/([\w.-]+)/.")


class Outcome(NamedTuple):
    probe: Probe
    is_failure: bool = False
    """Whether it counts towards the days on which the address has failed."""
    silent_host: str = ""
    """The host that gave no answer at all, which may be the fault of our own network."""


class _Arrival(NamedTuple):
    url: str
    reply: Reply
    is_permanent: bool


class _DeadEndError(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Prober:
    def __init__(self, client: Client) -> None:
        self._client, self._policy = client, client.policy
        self._is_public: dict[str, asyncio.Task[bool]] = {}

    async def probe(self, url: str, fragments: set[str]) -> Outcome:
        # A forge's pages make their anchors by script.
        wanted = set() if host_of(url) in self._policy.forges else fragments
        outcome = await self._attempt("GET" if wanted else "HEAD", url, wanted)
        # Some hosts answer HEAD wrongly, and some fail now and then: a bad answer stands when GET gives it twice.
        for attempt in range(1, _ATTEMPTS):
            if outcome.probe.state in ("alive", "skipped"):
                break
            await asyncio.sleep(self._policy.pause * (attempt - 1))
            earlier, outcome = outcome, await self._attempt("GET", url, wanted)
            if attempt > 1 and outcome.probe.state == "broken" and earlier.probe.state != "broken":
                outcome = Outcome(Probe("unverified", "its host gives changing answers"), is_failure=True)
        if outcome.probe.state != "alive":
            return outcome
        return Outcome(outcome.probe._replace(fragments=dict.fromkeys(fragments) | dict(outcome.probe.fragments)))

    async def _attempt(self, method: str, url: str, fragments: set[str]) -> Outcome:
        try:
            end, reply, is_permanent = await self._follow(method, url, wants_page=bool(fragments))
        except _DeadEndError as dead_end:
            return dead_end.outcome
        reason = f"HTTP {reply.status}"
        if 200 <= reply.status < 300:
            moved_to = end if is_permanent and end != url and is_same_content(url, end) else None
            # A redirect's own fragment replaces the link's.
            missing = missing_fragments(reply.html, fragments) if reply.html and "#" not in end else {}
            return Outcome(Probe("alive", reason, moved_to=moved_to, fragments=missing))
        if reply.status not in _GONE:
            return Outcome(Probe("unverified", reason), is_failure=True)
        if host_of(end) in self._policy.forges and not await self._forge_confirms(end):
            return Outcome(Probe("unverified", f"{reason}, which a forge also answers for what is private"))
        return Outcome(Probe("broken", reason))

    async def _follow(self, method: str, start: str, *, wants_page: bool) -> _Arrival:
        url, is_permanent = start, True
        for _ in range(self._policy.most_redirects + 1):
            try:
                reply = await self._client.request(method, page_url(url), wants_page=wants_page)
            except RefusedError as refusal:
                reason = str(refusal) if url == start else f"it redirects, and {refusal}"
                raise _DeadEndError(Outcome(Probe("skipped", reason))) from None
            except NotAskedError as error:
                raise _DeadEndError(Outcome(Probe("unverified", str(error)))) from None
            except NoAnswerError as error:
                probe = Probe("broken" if isinstance(error, NoSuchHostError) else "unverified", str(error))
                raise _DeadEndError(Outcome(probe, True, host_of(url))) from None
            if reply.status not in _REDIRECTS or not reply.location:
                return _Arrival(url, reply, is_permanent)
            is_permanent &= reply.status in _PERMANENT
            try:
                url = urljoin(url, reply.location)
            except ValueError:
                break
        # A site that wants a cookie redirects for ever, and works in a browser.
        raise _DeadEndError(Outcome(Probe("unverified", "its redirects lead nowhere")))

    async def _forge_confirms(self, url: str) -> bool:
        host = host_of(url)
        found = (_RAW_FILE if host.startswith("raw.") else _PUBLIC_PAGE).match(urlsplit(url).path)
        if not found or not self._policy.forges[host]:
            return False
        question = self._policy.forges[host].format(owner=found[1], name=found[2])
        if question not in self._is_public:
            self._is_public[question] = asyncio.create_task(self.answers(question, "GET"))
        return await self._is_public[question]

    async def answers(self, url: str, method: str) -> bool:
        try:
            return 200 <= (await self._follow(method, url, wants_page=False)).reply.status < 300
        except _DeadEndError:
            return False


async def probe_all(
    wanted: Mapping[str, set[str]], policy: Policy, progress: Callable[[int, int], None] | None
) -> dict[str, Outcome]:
    """Those that the time limit cut off are left out."""
    outcomes: dict[str, Outcome] = {}
    async with Client(policy) as client:
        prober = Prober(client)

        async def probe(url: str) -> None:
            outcomes[url] = await prober.probe(url, wanted[url])
            if progress:
                progress(len(outcomes), len(wanted))

        try:
            async with asyncio.timeout(policy.time_limit):
                await asyncio.gather(*map(probe, wanted))
        except TimeoutError:
            pass
    return outcomes


async def any_answers(urls: Iterable[str], policy: Policy) -> bool:
    """Asks a few hosts afresh, look-ups included."""
    witnesses = list({host_of(url): url for url in urls}.values())[:_WITNESSES]
    async with Client(policy) as client:
        return any(await asyncio.gather(*(Prober(client).answers(url, "GET") for url in witnesses)))
