"""Requests to a forge's API, and what their failures mean."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import requests

from docsreview.errors import TryLaterError, UserError
from docsreview.net.client import open_session, origin_of
from docsreview.outages import OutageError, silence_seconds

T = TypeVar("T")
_MAX_REDIRECTS = 3
_MAX_PAGES = 100
# Limits are reset every hour, so a longer wait comes from a wrong clock.
_LONGEST_WAIT_SECONDS = 3600


class ForgeError(UserError):
    pass


class UnavailableError(ForgeError):
    """The forge did not answer the question, so this says nothing about anyone's access."""


class DownError(OutageError, UnavailableError):
    pass


class RateLimitedError(TryLaterError, UnavailableError):
    def __init__(self, host: str, seconds: int) -> None:
        super().__init__(f"{host} is limiting our requests", seconds)


class TokenRefusedError(ForgeError):
    pass


class NotFoundError(ForgeError):
    pass


class RefusedError(ForgeError):
    pass


class Api:
    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._url = url
        self._headers = headers
        self._host = urlsplit(url).netloc

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        url = self._url + path
        # An admin chose this host, and a forge is often on a private network.
        with open_session(allow_private=True) as session:
            for _ in range(_MAX_REDIRECTS):
                response = self._send_once(session, method, url, options)
                if not response.is_redirect:
                    self._raise_for_status(response)
                    return response
                # A renamed repository redirects, but the token goes to its own host only.
                url = urljoin(url, response.headers["Location"])
                if origin_of(url) != origin_of(self._url):
                    break
        raise UnavailableError(f"{self._host} redirects its API elsewhere. Check the forge's address.")

    def read(self, response: requests.Response, parse: Callable[[Any], T]) -> T:
        try:
            return parse(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UnavailableError(
                f"{self._host} gave an answer that makes no sense here. Check the forge's address and kind."
            ) from None

    def call(self, method: str, path: str, parse: Callable[[Any], T], **options: Any) -> T:
        return self.read(self.send(method, path, **options), parse)

    def each(self, path: str, parse: Callable[[Any], T], parameters: Mapping[str, str]) -> Iterator[T]:
        """Every item of a list, page after page."""
        for page in range(1, _MAX_PAGES + 1):
            response = self.send("GET", path, params={**parameters, "page": page})
            yield from self.read(response, lambda reply: [parse(item) for item in reply])
            if "next" not in response.links:
                return

    def _send_once(
        self, session: requests.Session, method: str, url: str, options: dict[str, Any]
    ) -> requests.Response:
        try:
            response = session.request(method, url, headers=dict(self._headers), stream=True, **options)
            _read_in_time(response)
            return response
        except requests.exceptions.SSLError:
            raise UnavailableError(
                f"No secure connection to {self._host} could be made. Check its certificate, or REQUESTS_CA_BUNDLE."
            ) from None
        except requests.RequestException:
            raise DownError(f"{self._host} is not answering") from None

    def _raise_for_status(self, response: requests.Response) -> None:
        status = response.status_code
        if status < 400:
            return
        if status >= 500:
            raise DownError(f"{self._host} is having trouble (HTTP {status})", "Try again when it has recovered")
        if status == 401:
            raise TokenRefusedError(f"{self._host} refused the token. Reconnect your account, then try again.")
        if status == 404:
            raise NotFoundError(f"{self._host} does not show this repository. Check that it exists, and your access.")
        complaint = _complaint(response)
        is_spent = response.headers.get("X-RateLimit-Remaining") == "0"
        is_limited = is_spent or "Retry-After" in response.headers or "rate limit" in complaint.lower()
        if status == 429 or (status == 403 and is_limited):
            raise RateLimitedError(self._host, min(_LONGEST_WAIT_SECONDS, _seconds_to_wait(response, is_spent)))
        raise RefusedError(f"{self._host} refused (HTTP {status}: {complaint}). Put that right there, then try again.")


def _read_in_time(response: requests.Response) -> None:
    """requests limits each silence, but would wait for ever for an answer that trickles in."""
    is_late = threading.Event()

    def cut_off() -> None:
        is_late.set()
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            response.raw.shutdown()

    timer = threading.Timer(silence_seconds(), cut_off)
    timer.start()
    try:
        _ = response.content
    finally:
        timer.cancel()
    if is_late.is_set():
        raise requests.Timeout


def _complaint(response: requests.Response) -> str:
    try:
        reply = response.json()
        details = [each.get("message", "") if isinstance(each, dict) else each for each in reply.get("errors") or []]
        return " ".join([reply.get("message") or reply.get("error_description") or "", *details]).strip()[:300]
    except (ValueError, AttributeError, TypeError):
        return response.reason


def _seconds_to_wait(response: requests.Response, is_spent: bool) -> int:
    retry_after, reset = response.headers.get("Retry-After", ""), response.headers.get("X-RateLimit-Reset", "")
    if retry_after.isdecimal():
        return max(1, int(retry_after))
    if is_spent and reset.isdecimal():
        return max(1, int(reset) - int(time.time()))
    return 60
