"""The figures of the home page, and of a repository's overview."""

import posixpath
import re
from collections import Counter
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce, Lower
from django.utils import timezone

from docsreview.models import JobState, PullRequest, Repository, Scan, State, Tally, User, Verdict
from docsreview.models.pull_request import Standing
from docsreview.services import access, writing

MAX_CHARTED_SCANS = 200
MAX_FOLDERS = 8


class Acceptance(NamedTuple):
    rule: str
    accepted: int
    dismissed: int
    open: int

    @property
    def percent(self) -> int | None:
        decided = self.accepted + self.dismissed
        return round(100 * self.accepted / decided) if decided else None


def _tallied(state: State) -> Coalesce:
    tallies = Tally.objects.filter(repository=OuterRef("pk"), state=state).values("repository")
    return Coalesce(Subquery(tallies.annotate(total=Sum("places")).values("total")), 0)


def ranked_ids(user: User, query: str) -> list[int]:
    """The repositories that the person may see and whose name has every word, with the most to review first."""
    repositories = access.visible_repositories(user).filter(*(Q(name__icontains=word) for word in query.split()))
    return list(repositories.order_by(_tallied(State.OPEN).desc(), Lower("name")).values_list("pk", flat=True))


def summaries(ids: list[int]) -> list[Repository]:
    newest_scan = Scan.objects.filter(repository=OuterRef("pk")).order_by("-id")
    opened = PullRequest.objects.filter(repository=OuterRef("pk"), standing=Standing.OPEN).values("repository")
    repositories = (
        Repository.objects.select_related("forge", "last_scan")
        .only("name", "source", "is_private", "forge__url", "last_scan__branch", "last_scan__finished_at")
        .annotate(
            open_count=_tallied(State.OPEN),
            accepted_count=_tallied(State.ACCEPTED),
            pull_request_count=Subquery(opened.annotate(total=Count("*")).values("total")),
            scan_state=Subquery(newest_scan.values("state")[:1]),
        )
        .in_bulk(ids)
    )
    return [repositories[number] for number in ids if number in repositories]


def open_by_kind(repository: Repository) -> dict[str, int]:
    return dict(repository.tallies.filter(state=State.OPEN).values_list("kind").annotate(Sum("places")))


def history(repository: Repository) -> list[tuple[datetime, dict[str, int]]]:
    """What was to review after each recent scan, oldest first, and what is now."""
    scans = repository.scans.filter(state=JobState.DONE).order_by("-id").values_list("finished_at", "open_by_kind")
    past = [(moment, counts) for moment, counts in scans[:MAX_CHARTED_SCANS] if moment]
    return [*reversed(past), (timezone.now(), open_by_kind(repository))]


def worst_folders(repository: Repository) -> list[tuple[str, int]]:
    """Each with all that is under it. The files at the top count as a folder with no name."""
    folders: Counter[str] = Counter()
    for path, count in repository.findings.filter(state=State.OPEN).values_list("path").annotate(Count("pk")):
        for folder in [path[: slash.end()] for slash in re.finditer("/", path)] or [""]:
            folders[folder] += count
    # A folder says nothing new when one of its own holds all of its findings.
    parents = {
        posixpath.dirname(folder[:-1]) + "/": count for folder, count in sorted(folders.items(), key=itemgetter(1))
    }
    telling = [(folder, count) for folder, count in folders.items() if parents.get(folder) != count]
    return sorted(telling, key=lambda item: (-item[1], item[0]))[:MAX_FOLDERS]


def acceptance(repository: Repository) -> list[Acceptance]:
    """A decision still counts when its fault has been fixed."""
    rules = (
        repository.tallies.exclude(kind=writing.KIND)
        .values_list("rule")
        .annotate(
            accepted=Sum("places", filter=Q(verdict=Verdict.ACCEPTED), default=0),
            dismissed=Sum("places", filter=Q(verdict=Verdict.DISMISSED), default=0),
            open=Sum("places", filter=Q(state=State.OPEN), default=0),
        )
    )
    return sorted((Acceptance(*row) for row in rules if any(row[1:])), key=lambda each: (-sum(each[1:]), each.rule))
