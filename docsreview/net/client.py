"""The one guarded HTTP client, and the same guard for addresses that git fetches."""

from urllib.parse import urlsplit

import requests
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress, filter_host

from docsreview.errors import UserError
from docsreview.outages import OutageError, silence_seconds

_CONNECT_SECONDS = 10


def open_session(*, allow_private: bool = False) -> requests.Session:
    """A session that has timeouts, follows no redirect, and reaches only public addresses unless told otherwise."""
    config = Config(
        ip_filter_enable=not allow_private,
        ip_filter_allow_loopback_ips=False,
        never_redirect=True,
        default_timeout=(_CONNECT_SECONDS, silence_seconds()),
        user_agent_override="docsreview",
    )
    session: requests.Session = HTTPSession(config)
    # Without an `auth` of its own, requests would put the password from ~/.netrc in place of our token.
    session.auth = lambda request: request
    return session


def origin_of(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


def public_address(url: str) -> str:
    """The IP address to reach `url` at. Connect to this one: a second look-up could give another."""
    _, host, port = origin_of(url)
    try:
        return str(filter_host(host, port, allow_loopback=False))
    except InvalidIPAddress:
        raise UserError(
            f"{host} is on a private network. Set it up as a forge, or add it to DOCSREVIEW_INTERNAL_HOSTS."
        ) from None
    except (requests.RequestException, UnicodeError):
        raise OutageError(f"No host named {host} was found", "Check the address and this server's network") from None
