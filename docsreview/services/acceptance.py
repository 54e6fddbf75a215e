"""How maintainers have received our pull requests."""

from typing import NamedTuple

from django.db.models import Count, QuerySet

from docsreview.models import PullRequest, Standing


class Acceptance(NamedTuple):
    opened: int
    open: int
    landed: int
    """Merged, or closed and landed by another route."""
    declined: int

    @property
    def percent(self) -> int | None:
        """Of those that were decided."""
        decided = self.landed + self.declined
        return round(100 * self.landed / decided) if decided else None


def of(pull_requests: QuerySet[PullRequest]) -> Acceptance:
    counts = dict(pull_requests.exclude(standing="").order_by().values_list("standing").annotate(Count("pk")))
    still_open, merged, landed, declined = (counts.get(standing, 0) for standing in Standing.values)
    return Acceptance(sum(counts.values()), still_open, merged + landed, declined)
