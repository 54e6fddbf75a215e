"""Slowing down whoever guesses passwords, without letting them lock anybody else out.

Failures are counted in the database, for all web processes, and against their source: a network, or a browser in
which that person has signed in before. Failures from elsewhere never cost a source its first try.
"""

import ipaddress
import logging
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from docsreview.errors import TryLaterError
from docsreview.models import SignInAttempt

WINDOW = timedelta(minutes=15)
TRIES_FOR_A_NAME = 5
TRIES_FOR_A_SOURCE = 50
# After so many failures from anywhere, each network has one try for that name.
FAILURES_OF_A_BESIEGED_NAME = 25

logger = logging.getLogger(__name__)


class ThrottledError(TryLaterError):
    pass


def _digest(text: str) -> str:
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()


def _network(address: str) -> str:
    # One subscriber has a whole IPv6 network to choose addresses from.
    return str(ipaddress.ip_network(f"{address}/64", strict=False)) if ":" in address else address


def attempt(address: str, name: str = "", browser: str = "") -> Callable[[], None]:
    """Counts as a failure, and returns what to call if it succeeds. `name` is empty for a token."""
    # Written before it is counted, so that attempts that arrive together cannot all pass.
    row = SignInAttempt.objects.create(source=_digest(browser or _network(address)), name=_digest(name.casefold()))
    earlier = SignInAttempt.objects.filter(created_at__gt=timezone.now() - WINDOW).exclude(pk=row.pk)
    own, limits = Q(source=row.source, name=row.name), [(Q(source=row.source), TRIES_FOR_A_SOURCE)]
    if name:
        is_besieged = not browser and earlier.filter(name=row.name).count() >= FAILURES_OF_A_BESIEGED_NAME
        limits.append((own, 1 if is_besieged else TRIES_FOR_A_NAME))
    times = earlier.order_by("-created_at").values_list("created_at", flat=True)
    if blocking := [moment for which, limit in limits for moment in times.filter(which)[limit - 1 : limit]]:
        row.delete()
        logger.warning("Sign-in throttled")
        seconds = (max(blocking) + WINDOW - timezone.now()).total_seconds()
        raise ThrottledError("Too many sign-ins have failed from here", max(1, round(seconds)))

    def forgive() -> None:
        # Only for this name, or somebody with an account could wipe their guesses at other people's.
        SignInAttempt.objects.filter(own if name else Q(pk=row.pk)).delete()

    return forgive
