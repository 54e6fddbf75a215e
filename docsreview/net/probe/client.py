"""One polite, guarded request at a time. Asynchronous, because thousands wait at once."""

import asyncio
import ipaddress
import logging
import socket
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime
from typing import NamedTuple, Self

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from docsreview.net.probe.policy import Policy

_HEADERS = {"User-Agent": "docsreview (link checker)", "Accept": "text/html,*/*;q=0.8"}
_LOOKUPS_AT_ONCE = 32
_SILENCES_TO_GIVE_UP = 8
_THROTTLES_TO_GIVE_UP = 20

# A refused address is part of the result here, and no cause for the guard to warn on standard error.
logging.getLogger("requests_hardened").addHandler(logging.NullHandler())


class Reply(NamedTuple):
    status: int
    location: str | None
    html: str | None
    """The whole page, when it was asked for, is HTML and is not too large."""


class RefusedError(Exception):
    """The address must not be requested."""


class NoAnswerError(Exception):
    """It may answer another time."""


class NoSuchHostError(NoAnswerError):
    pass


class NotAskedError(Exception):
    """Its host has throttled so much that it is left alone for the rest of the run."""


def is_public(address: str) -> bool:
    """By the same guard as every other request of the project. An address needs no look-up there."""
    from requests_hardened.ip_filter import InvalidIPAddress, filter_host

    try:
        filter_host(str(ipaddress.ip_address(address)), 0, allow_loopback=False)
    except (InvalidIPAddress, OSError, ValueError):
        return False
    return True


def seconds_to_wait(retry_after: str) -> float | None:
    try:
        return (
            float(int(retry_after))
            if retry_after.isdigit()
            else parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    except (ValueError, OverflowError):
        return None


class _Guard(AbstractResolver):
    """Looks each host up once, so a connection goes to the very addresses that were judged."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._threads = ThreadPoolExecutor(_LOOKUPS_AT_ONCE)
        self._lookups: dict[str, asyncio.Future[Sequence[str]]] = {}

    def _look_up(self, host: str) -> Sequence[str]:
        # The HTTP library connects to whatever looks like an address without asking its resolver.
        is_literal = ":" in host or host.replace(".", "").isdigit()
        try:
            addresses = [host] if is_literal else self._policy.resolve(host)
        except (OSError, UnicodeError) as error:
            if isinstance(error, socket.gaierror) and error.errno == socket.EAI_NONAME:
                raise NoSuchHostError("its host does not exist") from None
            raise NoAnswerError("its host could not be looked up") from None
        if host not in self._policy.allowed_hosts:
            addresses = list(filter(is_public, addresses))
        if not addresses:
            raise RefusedError("its host is on a private network")
        return addresses

    async def addresses(self, host: str) -> Sequence[str]:
        host = host.rstrip(".")
        if host not in self._lookups:
            self._lookups[host] = asyncio.get_running_loop().run_in_executor(self._threads, self._look_up, host)
        return await asyncio.shield(self._lookups[host])

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_UNSPEC) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self.addresses(host)
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class _Host:
    def __init__(self, limit: int) -> None:
        self.turns = asyncio.Semaphore(limit)
        self.quiet_until = 0.0
        self.silences = self.throttles = 0
        """Both count failures in a row."""


class Client:
    """Sends no cookie, no credentials from the environment and nothing through a proxy, and follows no redirect."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._guard = _Guard(policy)
        self._turns = asyncio.Semaphore(policy.at_once)
        self._hosts: dict[str, _Host] = defaultdict(lambda: _Host(policy.per_host))
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._guard, use_dns_cache=False, limit=0, keepalive_timeout=2),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=_HEADERS,
            timeout=aiohttp.ClientTimeout(total=policy.timeout),
            trust_env=False,
            max_field_size=2**16,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()
        await self._guard.close()

    async def request(self, method: str, url: str, *, wants_page: bool = False) -> Reply:
        if refusal := self.policy.refusal(url):
            raise RefusedError(refusal)
        try:
            target = URL(url)
        except ValueError:
            raise RefusedError("it is not a valid address") from None
        name = target.raw_host or ""
        await self._guard.addresses(name)
        host = self._hosts[name]
        async with host.turns:
            await self._wait_for(host)
            async with self._turns:
                try:
                    reply = await self._send(method, target, host, wants_page)
                except (aiohttp.ClientError, OSError, ValueError) as error:
                    host.silences += 1
                    raise NoAnswerError(_cause_of(error)) from None
        host.silences = 0
        return reply

    async def _wait_for(self, host: _Host) -> None:
        while True:
            wait = host.quiet_until - time.monotonic()
            if host.silences >= _SILENCES_TO_GIVE_UP:
                raise NoAnswerError("its host does not answer")
            if wait > self.policy.longest_wait or host.throttles >= _THROTTLES_TO_GIVE_UP:
                raise NotAskedError("its host asks for fewer requests")
            if wait <= 0:
                return
            await asyncio.sleep(wait)

    async def _send(self, method: str, url: URL, host: _Host, wants_page: bool) -> Reply:
        async with self._session.request(method, url, allow_redirects=False) as response:
            asked = seconds_to_wait(response.headers.get("Retry-After", "").strip()) if response.status >= 400 else None
            is_throttled = response.status == 429 or asked is not None
            host.throttles = host.throttles + 1 if is_throttled else 0
            if is_throttled:
                wait = self.policy.pause if asked is None else asked
                host.quiet_until = max(host.quiet_until, time.monotonic() + wait)
            is_page = wants_page and response.status == 200 and response.content_type == "text/html"
            html = await self._read(response) if is_page else None
            return Reply(response.status, response.headers.get("Location"), html)

    async def _read(self, response: aiohttp.ClientResponse) -> str | None:
        body = bytearray()
        try:
            async for chunk in response.content.iter_chunked(2**16):
                body += chunk
                if len(body) > self.policy.most_bytes:
                    return None
            return body.decode(response.charset or "utf-8", "replace")
        except (aiohttp.ClientError, TimeoutError, LookupError):  # It is there, though its anchors stay unknown.
            return None


def _cause_of(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it timed out"
    return (
        "its TLS certificate or set-up is faulty"
        if isinstance(error, aiohttp.ClientSSLError)
        else "the connection failed"
    )
