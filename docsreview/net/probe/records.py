"""What is known of one address."""

from collections.abc import Mapping
from typing import Literal, NamedTuple
from urllib.parse import unquote

DAY = 24 * 60 * 60
DAYS_TO_A_FINDING = 3

State = Literal["alive", "broken", "unverified", "skipped"]
_LIFETIMES: dict[State, int] = {"alive": 7 * DAY, "broken": DAY, "unverified": 60 * 60, "skipped": 0}


class Probe(NamedTuple):
    """Every field is plain JSON: store `probe._asdict()`, and get it back with `Probe(**stored)`."""

    state: State
    reason: str
    """Such as "HTTP 404"."""
    checked_at: float = 0
    """In seconds since the epoch."""
    failed_days: int = 0
    """On how many days it has been unverified by a fault of its host, with no answer in between."""
    last_failed_day: int = 0
    moved_to: str | None = None
    """Where a permanent redirect leads to the same content."""
    fragments: Mapping[str, str | None] = {}
    """Each that was looked for: None when it is there or nobody can tell, else the nearest anchor or ""."""

    @property
    def keeps_failing(self) -> bool:
        return self.state == "unverified" and self.failed_days >= DAYS_TO_A_FINDING

    def is_fresh(self, fragments: set[str], now: float) -> bool:
        lacks_fragment = self.state == "alive" and not fragments <= self.fragments.keys()
        lifetime = _LIFETIMES["broken" if any(near is not None for near in self.fragments.values()) else self.state]
        return 0 <= now - self.checked_at < lifetime and not lacks_fragment

    def after(self, earlier: "Probe | None", now: float, *, is_failure: bool) -> "Probe":
        """This new result, with what must carry over from the one before."""
        if self.state != "unverified":
            return self._replace(checked_at=now)
        if earlier and earlier.state == "broken":
            # No answer is no sign that it was mended.
            return earlier
        days, last = (earlier.failed_days, earlier.last_failed_day) if earlier else (0, 0)
        if is_failure and int(now // DAY) != last:
            days, last = days + 1, int(now // DAY)
        result = self._replace(checked_at=now, failed_days=days, last_failed_day=last)
        return result._replace(moved_to=earlier.moved_to, fragments=earlier.fragments) if earlier else result


def page_url(url: str) -> str:
    """The key of a probe. Links that differ only in their fragment share one."""
    return url.partition("#")[0]


def fragment_of(url: str) -> str:
    return unquote(url.partition("#")[2])
