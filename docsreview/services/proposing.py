"""What a reviewer asks of publishing: a new pull request, more fixes in an open one, a retry. Nobody signs unseen."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.models import Act, Finding, Forge, JobState, PullRequest, Repository, Standing, State, User
from docsreview.services import accounts, audit, changes, jobs, listing, wording

# Each is a field of the preview's form.
MAX_FIXES = 5000


class PreviewNeededError(UserError):
    pass


class Wishes(NamedTuple):
    """What a reviewer may choose in the preview. Empty words are written for them."""

    is_draft: bool
    is_split: bool
    title: str = ""
    body: str = ""
    fix_list: str = ""
    """The list that `body` was given with."""
    joins: int | None = None
    """The id of an open pull request that takes the fixes instead."""


def forge_of(repository: Repository) -> Forge:
    if repository.forge is None:
        raise UserError("This repository does not come from a forge. Download the patch instead.")
    return repository.forge


def with_writers(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    return findings.select_related("decision__user", "writer").order_by("path", "line", "column", "pk")


def batch(repository: Repository) -> list[Finding]:
    """The accepted fixes that the next pull request would take."""
    return list(with_writers(listing.accepted(repository))[:MAX_FIXES])


def writer_of(finding: Finding) -> User | None:
    """Of a hand-written fix: who wrote the passage, or typed over the rule's suggestion."""
    return finding.writer or (finding.decision.user if finding.decision else None)


def _needs_preview(repository: Repository, findings: Iterable[Finding], user: User) -> bool:
    own = []
    for finding in findings:
        if finding.may_change_behaviour:
            return True
        if changes.has_persons_text(finding):
            if writer_of(finding) != user:
                return True
            own += [] if finding.is_hand_written else [finding]
    # Only the engine can tell whether what they typed over a suggestion stays within the prose.
    return bool(own) and bool(changes.build_change(repository, changes.scanned_head(repository), own).outside_prose)


def open_in_one_click(repository: Repository, user: User) -> list[PullRequest]:
    accounts.account_at(forge_of(repository), user)
    findings = batch(repository)
    if _needs_preview(repository, findings, user):
        raise PreviewNeededError("This batch holds text by somebody else, or a change outside prose. Look at it first.")
    revisions = {finding.pk: finding.revision for finding in findings}
    return open_as_seen(repository, user, revisions, Wishes(repository.opens_drafts, repository.splits_by_kind))


@transaction.atomic
def open_as_seen(repository: Repository, user: User, revisions: Mapping[int, int], wishes: Wishes) -> list[PullRequest]:
    """Proposes exactly the findings whose ids are given, each as it was at that revision."""
    accounts.account_at(forge_of(repository), user)
    repository.lock()
    found = Finding.objects.filter(pk__in=revisions).only("repository", "state", "revision", "kind", "pull_request")
    findings = [each for each in found if each.repository_id == repository.pk]
    if all(each.state == State.PROPOSED for each in findings):
        # The first click of a double click has taken them.
        taken = repository.pull_requests.filter(author=user).order_by("-id")
        ids = {each.pull_request_id for each in findings}
        if earlier := list(taken.filter(pk__in=ids) if revisions else taken.filter(findings__state=State.PROPOSED)[:1]):
            return earlier
    if not findings or repository.last_scan is None:
        raise UserError("No fix is accepted yet. Accept some, then open the pull request.")
    if len(findings) < len(revisions) or any(
        f.state != State.ACCEPTED or f.revision != revisions[f.pk] for f in findings
    ):
        raise PreviewNeededError("Some of these fixes have changed meanwhile. Look at them again.")
    if wishes.joins:
        return [_join(repository, user, wishes.joins, findings)]

    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[wording.noun_of(finding) if wishes.is_split else ""].append(finding)
    made = []
    for noun, group in groups.items():
        pull_request = repository.pull_requests.create(
            author=user,
            base_branch=repository.last_scan.branch,
            # With a slash, it could not be pushed beside a branch named docsreview.
            branch=f"docsreview-{timezone.now():%Y%m%d}-{secrets.token_hex(3)}",
            is_draft=wishes.is_draft,
            is_signed_off=repository.signs_off,
            title=f"{wishes.title} ({noun}s)" if wishes.title and len(groups) > 1 else wishes.title,
            has_own_title=bool(wishes.title),
            body=wishes.body,
            fix_list=wishes.fix_list if wishes.body else "",
        )
        _attach(pull_request, group, user)
        made.append(pull_request)
    return made


def _attach(pull_request: PullRequest, findings: list[Finding], user: User) -> None:
    audit.record_pull_request(user, Act.PULL_REQUEST_ASKED, pull_request)
    Finding.objects.filter(pk__in=[each.pk for each in findings]).update(pull_request=pull_request, is_declined=False)
    jobs.send(pull_request)


def joinable(repository: Repository, user: User) -> QuerySet[PullRequest]:
    """Only its author adds to a pull request: the branch and the sign-off are theirs."""
    base_branch = repository.last_scan.branch if repository.last_scan else ""
    own = repository.pull_requests.filter(author=user, standing=Standing.OPEN, base_branch=base_branch)
    return own.exclude(state__in=jobs.ACTIVE).order_by("-id")


def _join(repository: Repository, user: User, pull_request_id: int, findings: list[Finding]) -> PullRequest:
    pull_request = joinable(repository, user).filter(pk=pull_request_id).first()
    if pull_request is None:
        raise UserError("That pull request has closed, or is being updated. Wait a moment, or open a new one.")
    # One that left and comes back may have another fix by now.
    included = sorted(set(pull_request.included) - {each.pk for each in findings})
    queue(PullRequest.objects.filter(pk=pull_request.pk), included=included, is_signed_off=repository.signs_off)
    _attach(pull_request, findings, user)
    return pull_request


def queue(rows: QuerySet[PullRequest], **fields: object) -> int:
    return rows.update(state=JobState.QUEUED, error="", tries=0, finished_at=None, forked_at=None, **fields)


def retry(pull_request: PullRequest, user: User) -> None:
    repository = pull_request.repository
    accounts.account_at(forge_of(repository), user)
    fields: dict[str, object] = {}
    if pull_request.author != user:
        if pull_request.number or pull_request.commit or pull_request.staged:
            raise UserError("Its branch is somebody else's. Ask them to retry, or put the fixes back.")
        if pull_request.body or _needs_preview(repository, with_writers(pull_request.findings.all()), user):
            raise UserError("This holds text that you have not seen. Put the fixes back, then look at the preview.")
        fields = {"author": user, "fork": "", "is_signed_off": repository.signs_off}
    with transaction.atomic():
        if queue(PullRequest.objects.filter(pk=pull_request.pk, state=JobState.FAILED), **fields):
            jobs.send(pull_request)


@transaction.atomic
def abandon(pull_request: PullRequest) -> None:
    """Give up what failed. The fixes that did not get into an open pull request are accepted again."""
    pull_request.repository.lock()
    failed = PullRequest.objects.filter(pk=pull_request.pk, state=JobState.FAILED).first()
    if failed is None:
        raise UserError("Only a pull request that failed can be given up. Reload the page to see how this one stands.")
    if failed.number is None:
        failed.delete()
    else:
        failed.findings.exclude(pk__in=failed.included).update(pull_request=None)
        PullRequest.objects.filter(pk=failed.pk).update(state=JobState.DONE, error="")
