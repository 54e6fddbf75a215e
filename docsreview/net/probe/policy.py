"""Which addresses may be requested, and how patiently."""

import re
import socket
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

LONGEST_URL = 2000
_PLACEHOLDER = "its host is an example or a placeholder"

# The address at which a forge's API tells anyone that a repository is public.
PUBLIC_FORGES = {
    "github.com": "https://api.github.com/repos/{owner}/{name}",
    "www.github.com": "https://api.github.com/repos/{owner}/{name}",
    "raw.githubusercontent.com": "https://api.github.com/repos/{owner}/{name}",
    "gist.github.com": "",
    "gitlab.com": "https://gitlab.com/api/v4/projects/{owner}%2F{name}",
    "bitbucket.org": "https://api.bitbucket.org/2.0/repositories/{owner}/{name}",
    "codeberg.org": "https://codeberg.org/api/v1/repos/{owner}/{name}",
    "gitea.com": "https://gitea.com/api/v1/repos/{owner}/{name}",
}

_PLACEHOLDER_HOST = re.compile(
    r"""(?:^|\.)(?:
          example(?:\.\w+){0,2} | test | invalid | localhost | local | localdomain | internal | lan | home\.arpa
        | svc | corp | tld | (?:foo|bar|baz|acme|domain|host|server|site|company|somewhere|x{3,})\.\w+
        | (?:my|your|some)[-_]?(?:domain|site|host|server|company|org|app|api|website|url|service|project)\.[\w.]+
    )$ | ^(?:your|my)[-_] | ^[^.:]*$""",
    re.VERBOSE,
)
# Names of XML vocabularies and licence schemes, which need not lead anywhere.
_IDENTIFIER = re.compile(r"https?://(?:schemas?\.|xmlns\.|ns\.|(?:www\.)?w3\.org/\d{4}/|maven\.apache\.org/POM/)")
_SECRET_PARAMETER = re.compile(
    r"""[?&;](?:
          [\w.-]{0,40}(?:token|secret|signature|password|passwd|credential|(?:api|access)[-_]?key|sess(?:ion)?[-_]?id)
          [\w.-]{0,40}
        | key | sig | auth | authorization | code | jwt | otp | pass | pwd | sid | hmac | ticket | nonce | invite
    )=""",
    re.VERBOSE | re.IGNORECASE,
)
_SECRET_IN_PATH = re.compile(
    r"""\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA)[\w-]{16} | \beyJ[\w-]{10,}+\.[\w-]{10} | /bot\d+:
    | hooks\.slack\.com/ | /webhook(?:s|b2)?/[^/]*\d{5} | /(?:unsubscribe|reset[-_]?password|magic[-_]?link)[/?]""",
    re.VERBOSE,
)


def system_addresses(host: str) -> Sequence[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class Policy(NamedTuple):
    allowed_hosts: Collection[str] = ()
    """In lower case. Only these may have a private, loopback or link-local address."""
    forges: Mapping[str, str] = PUBLIC_FORGES
    """For each host, the address in its API of the repository `{owner}/{name}`, or "" when none is known."""
    per_host: int = 4
    at_once: int = 200
    timeout: float = 20
    """For one request, in seconds, as are the three below."""
    longest_wait: float = 30
    """A host that asks for a longer pause is left for the next run."""
    pause: float = 1
    """Before a failed request is tried again."""
    time_limit: float = 600
    most_redirects: int = 8
    most_bytes: int = 3 * 2**20
    resolve: Callable[[str], Sequence[str]] = system_addresses
    """Raises `socket.gaierror` as `getaddrinfo` does."""

    def refusal(self, url: str) -> str | None:
        """Why `url` must not be requested, as far as that shows without a look-up."""
        host, reason = _judged(url)
        return None if reason == _PLACEHOLDER and host in self.allowed_hosts else reason


# Each address is judged when a run is planned, and again before every request for it.
@lru_cache(maxsize=2**15)
def _judged(url: str) -> tuple[str, str | None]:
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        return "", "it is not a valid address"
    if parts.scheme not in ("http", "https") or not host or len(url) > LONGEST_URL:
        return host, "it is not a web address"
    if "@" in parts.netloc or _SECRET_PARAMETER.search(unquote(url)) or _SECRET_IN_PATH.search(unquote(url)):
        return host, "it carries a login, a token or a signature"
    return host, _PLACEHOLDER if _PLACEHOLDER_HOST.search(host) or _IDENTIFIER.match(url) else None


def host_of(url: str) -> str:
    return _judged(url)[0]
