"""What becomes of a pull request after it opens. A webhook only says when to look; the forge's answer is the truth."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from docsreview.errors import TryLaterError, UserError
from docsreview.forges.api import NotFoundError, TokenRefusedError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import RemotePullRequest
from docsreview.git.runner import GitError
from docsreview.models import Account, Act, Delivery, JobState, Presence, PullRequest, Repository, Scan, Standing
from docsreview.services import accounts, audit, branches, jobs, proposing, scanning, sources

POLL_INTERVAL = timedelta(minutes=5)
# For one that is closed, or whose forge has lately reached us by webhook.
_SLOW_POLL_INTERVAL = timedelta(hours=1)
# So long, a closed pull request is watched for being opened again, and a delivery for being repeated.
_MEMORY = timedelta(days=14)

logger = logging.getLogger(__name__)


def look_soon(repository: Repository, which: Q) -> None:
    if repository.pull_requests.filter(which, number__isnull=False).update(poll_at=timezone.now()):
        jobs.send_task("follow_pull_requests", repository.pk)


def poll() -> None:
    due = PullRequest.objects.filter(poll_at__lte=timezone.now())
    for repository_id in set(due.values_list("repository", flat=True)):
        jobs.send_task("follow_pull_requests", repository_id)
    Delivery.objects.filter(created_at__lt=timezone.now() - _MEMORY).delete()


def follow_due(repository_id: int) -> None:
    due = PullRequest.objects.filter(repository=repository_id, poll_at__lte=timezone.now())
    # One that is being updated stays due until that is over.
    for each in due.exclude(state__in=jobs.ACTIVE).select_related("repository__forge", "repository__last_scan"):
        row = PullRequest.objects.filter(pk=each.pk)
        if not row.filter(poll_at=each.poll_at).update(poll_at=timezone.now() + _interval(each)):
            continue
        try:
            _follow(each)
        except TryLaterError as error:
            due.update(poll_at=timezone.now() + timedelta(seconds=error.seconds))
            row.update(poll_at=timezone.now() + timedelta(seconds=error.seconds))
            return
        except (UserError, GitError) as error:
            # An outage says nothing about the pull request, so it stands as it did.
            logger.warning("Pull request %s of %s could not be followed: %s", each.number, each.repository, error)


def _interval(pull_request: PullRequest) -> timedelta:
    heard_at = pull_request.repository.webhook_heard_at
    is_heard = heard_at and heard_at > timezone.now() - timedelta(days=1)
    return POLL_INTERVAL if pull_request.is_open and not is_heard else _SLOW_POLL_INTERVAL


def _ask(pull_request: PullRequest) -> tuple[ForgeClient, RemotePullRequest]:
    """With the author's token, which also reaches their fork, or else with the one that scans use."""
    repository = pull_request.repository
    own = Account.objects.filter(forge=repository.forge, user=pull_request.author, user__is_active=True).first()
    refusal: UserError = TokenRefusedError("Nobody's token is left to ask with.")
    for account in filter(None, (own, repository.credential)):
        try:
            client = accounts.client_for(account)
            # Under an old name, the same number may be another repository's pull request.
            sources.look_up(repository, client)
            return client, client.pull_request(repository.name, pull_request.number or 0)
        except (TokenRefusedError, NotFoundError) as error:
            refusal = error
    raise refusal


def _follow(pull_request: PullRequest) -> None:
    client, remote = _ask(pull_request)
    record(pull_request.pk, remote)
    if remote.state != "open":
        return
    # A forge works out conflicts in its own time, and Gitea calls no draft mergeable, so git is asked instead.
    repository = pull_request.repository
    base, tip = branches.look(pull_request, client)
    is_in_conflict = tip is not None and branches.is_outdated(pull_request, base, tip)
    is_shared = pull_request.is_shared or tip not in (None, *branches.own_commits(pull_request))
    with transaction.atomic():
        repository.lock()
        unchanged = PullRequest.objects.filter(pk=pull_request.pk, attempt=pull_request.attempt)
        unchanged.update(is_shared=is_shared, conflicts_with=base.commit if is_in_conflict else "")
        is_news = is_in_conflict and pull_request.conflicts_with != base.commit
        if is_news and not is_shared and proposing.queue(unchanged.filter(state=JobState.DONE)):
            jobs.send(pull_request)


@transaction.atomic
def record(pull_request_id: int, remote: RemotePullRequest) -> None:
    row = PullRequest.objects.filter(pk=pull_request_id)
    repository = Repository.objects.get(pull_requests=pull_request_id)
    repository.lock()
    known = row.get()
    if known.url != remote.url:
        row.update(url=remote.url)
    if remote.state == "open":
        if not known.is_open:
            row.update(standing=Standing.OPEN, closed_at=None, settling_scan=None)
            known.findings.update(is_declined=False)
    elif known.is_open or (remote.state == "merged" and known.standing != Standing.MERGED):
        is_merged = remote.state == "merged"
        row.update(
            standing=Standing.MERGED if is_merged else Standing.DECLINED,
            closed_at=timezone.now(),
            conflicts_with="",
            settling_scan=scanning.request_scan(repository).pk,
            poll_at=None if is_merged else timezone.now() + _SLOW_POLL_INTERVAL,
        )
        audit.record_pull_request(None, Act.PULL_REQUEST_MERGED if is_merged else Act.PULL_REQUEST_CLOSED, known)
        # An update that failed has nothing left to update.
        row.filter(state=JobState.FAILED).update(state=JobState.DONE, error="")
        known.findings.exclude(pk__in=known.included).update(pull_request=None)
        known.findings.update(is_declined=not is_merged)
    elif remote.state == "merged" or (known.closed_at and known.closed_at < timezone.now() - _MEMORY):
        row.update(poll_at=None)


def after_scan(scan: Scan) -> None:
    """Only a scan can tell which fixes arrived: projects close a pull request and land it by another route."""
    repository = scan.repository
    ended = repository.pull_requests.filter(base_branch=scan.branch).only("standing", "included")
    for merged in ended.filter(standing=Standing.MERGED, settling_scan__lte=scan.pk):
        # What still stands was taken out before the merge.
        merged.findings.filter(presence=Presence.PRESENT).update(is_declined=True)
        PullRequest.objects.filter(pk=merged.pk).update(settling_scan=None)
    for closed in ended.filter(standing=Standing.DECLINED, findings__presence=Presence.FIXED).distinct():
        if 2 * closed.findings.filter(presence=Presence.FIXED).count() >= len(closed.included):
            PullRequest.objects.filter(pk=closed.pk).update(standing=Standing.LANDED)
    previous = repository.last_scan
    if previous is None or previous.commit != scan.commit:
        look_soon(repository, Q(standing=Standing.OPEN))
