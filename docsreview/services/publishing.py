"""Turning the accepted findings into a commit on a new branch, and a pull request. Every step is safe to repeat."""

import secrets

from django.db import transaction
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import Proposal
from docsreview.git.commits import Author, write_commit
from docsreview.models import Account, Forge, JobState, PullRequest, Repository, Role, State, User
from docsreview.services import access, accounts, changes, jobs, listing, sources, wording


def _forge_of(repository: Repository) -> Forge:
    if repository.forge is None:
        raise UserError("This repository does not come from a forge. Download the patch instead.")
    return repository.forge


@transaction.atomic
def request_pull_request(repository: Repository, user: User) -> PullRequest:
    accounts.account_at(_forge_of(repository), user)
    repository.lock()
    accepted = listing.accepted(repository)
    if repository.last_scan is None or not accepted.exists():
        # The first click of a double click has taken them.
        if newest := repository.pull_requests.filter(findings__isnull=False).order_by("-id").first():
            return newest
        raise UserError("No fix is accepted yet. Accept some, then open the pull request.")
    pull_request = repository.pull_requests.create(
        author=user,
        base_branch=repository.last_scan.branch,
        # With a slash, it could not be pushed beside a branch named docsreview.
        branch=f"docsreview-{timezone.now():%Y%m%d}-{secrets.token_hex(3)}",
    )
    accepted.update(pull_request=pull_request)
    jobs.send(pull_request)
    return pull_request


@transaction.atomic
def retry(pull_request: PullRequest, user: User) -> None:
    accounts.account_at(_forge_of(pull_request.repository), user)
    failed = PullRequest.objects.filter(pk=pull_request.pk, state=JobState.FAILED)
    if failed.update(state=JobState.QUEUED, author=user, error="", tries=0, finished_at=None):
        jobs.send(pull_request)


@transaction.atomic
def abandon(pull_request: PullRequest) -> None:
    """Give up a pull request that failed to open. Its findings are accepted again."""
    pull_request.repository.lock()
    deleted, _ = PullRequest.objects.filter(pk=pull_request.pk, state=JobState.FAILED).delete()
    if not deleted:
        raise UserError("Only a pull request that failed can be given up. Reload the page to see how this one stands.")


def publish(pull_request_id: int) -> None:
    jobs.run(PullRequest, pull_request_id, _publish)


def _publish(claim: jobs.Claim[PullRequest]) -> None:
    job, repository = claim.job, claim.job.repository
    claim.report("Checking your access")
    if job.author is None or not access.has_role(job.author, repository, Role.REVIEWER):
        raise UserError("Whoever asked for this is no longer a reviewer here. Retry it under your own name.")
    account = accounts.account_at(_forge_of(repository), job.author)
    client = accounts.client_for(account)
    found = sources.look_up(repository, client)

    opened = client.find_pull_request(repository.name, job.branch, job.base_branch) if job.commit else None
    if opened is None:
        if found.is_archived:
            raise UserError(f"{repository} is archived, so it takes no pull requests. Unarchive it, then retry.")
        if not found.can_push:
            raise UserError(
                f"{account} may not push to {repository}. Ask for write access and retry, "
                "or put the fixes back and download the patch."
            )
        _push(claim, account, client)
        claim.report("Opening the pull request")
        opened = client.open_pull_request(repository.name, Proposal(job.branch, job.base_branch, job.title, job.body))

    with transaction.atomic():
        repository.lock()
        claim.finish(number=opened.number, url=opened.url)
        job.findings.filter(pk__in=[each["finding"] for each in job.left_out]).update(pull_request=None)


def _push(claim: jobs.Claim[PullRequest], account: Account, client: ForgeClient) -> None:
    job, repository = claim.job, claim.job.repository
    clone, remote = sources.clone_of(repository), sources.forge_remote(repository, client)
    if job.commit and clone.commit_at(remote, job.branch):
        # An earlier attempt got this far. Whatever is on the branch now is never overwritten.
        return

    claim.report("Fetching the newest commit")
    head = clone.fetch(remote, job.base_branch)
    claim.report("Applying the fixes")
    # Since the click, a scan may have found some of them fixed or no longer wanted.
    findings = job.findings.filter(state=State.PROPOSED).select_related("decision")
    change = changes.build_change(repository, head, findings)
    claim.save(
        left_out=[
            {"finding": finding.pk, "path": finding.path, "line": finding.line, "text": finding.text, "reason": reason}
            for finding, reason in change.left_out
        ]
    )
    if not change.applied:
        raise UserError(f"None of these fixes applies to {job.base_branch} any more. Put them back, then scan again.")
    # git refuses a name that has nothing but punctuation.
    author = Author(account.name if any(map(str.isalnum, account.name)) else account.login, account.commit_email)
    commit = write_commit(clone.git_dir, head.commit, change.tree, wording.commit_message(change.applied), author)
    claim.save(commit=commit, title=wording.title(change.applied), body=wording.body(change.applied))
    claim.report("Pushing the branch")
    clone.push_new_branch(remote, commit, job.branch)
