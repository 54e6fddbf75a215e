"""Where a request comes from, when proxies stand in between."""

import ipaddress

from django.conf import settings
from django.http import HttpRequest


def _parsed(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    text = text.strip()
    # Some proxies add the port.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ipaddress.ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def client_address(request: HttpRequest) -> str:
    """Each proxy appends whom it heard from to X-Forwarded-For. Whatever stands before those, the client wrote."""
    peer = _parsed(request.META.get("REMOTE_ADDR", ""))
    proxies = settings.PROXY_COUNT
    if proxies is None:
        # We speak no TLS ourselves, and nobody from elsewhere reaches the loopback address.
        is_local = peer is None or peer.is_loopback
        proxies = int(settings.PUBLIC_URL.startswith("https:") or (bool(settings.PUBLIC_URL) and is_local))
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")[-proxies:]
    return str((proxies and _parsed(forwarded[0])) or peer or "")
