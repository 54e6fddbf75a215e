"""The job that opens a pull request, and later updates it. Every step is safe to repeat."""

from django.db.models import Q
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.forges.api import NotFoundError, RefusedError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import Proposal, RemotePullRequest
from docsreview.models import Act, PullRequest, Role, Standing
from docsreview.outages import OutageError
from docsreview.services import access, accounts, audit, branches, following, forking, jobs, proposing, sources, wording


def publish(pull_request_id: int) -> None:
    jobs.run(
        PullRequest,
        pull_request_id,
        lambda claim: sources.on_a_sound_clone(claim.job.repository, lambda: _publish(claim)),
    )


def _proposal(job: PullRequest, client: ForgeClient) -> Proposal:
    return Proposal(job.branch, job.base_branch, job.title, job.body[: client.max_body_length], job.is_draft, job.fork)


def _publish(claim: jobs.Claim[PullRequest]) -> None:
    job, repository = claim.job, claim.job.repository
    claim.report("Checking your access")
    if job.author is None or not access.has_role(job.author, repository, Role.REVIEWER):
        raise UserError("Whoever asked for this is no longer a reviewer here. Put the fixes back.")
    account = accounts.account_at(proposing.forge_of(repository), job.author)
    client = accounts.client_for(account)
    found = sources.look_up(repository, client)

    if job.number:
        remote: RemotePullRequest | None = client.pull_request(repository.name, job.number)
    else:
        remote = client.find_pull_request(repository.name, _proposal(job, client)) if job.commit else None
    if remote is None or (job.number and remote.state == "open"):
        if found.is_archived:
            raise UserError(f"{repository} is archived, so it takes no pull requests. Unarchive it, then retry.")
        branches.push(claim, account, client, forking.prepare(claim, account, client, found))
    if remote is None:
        claim.report("Opening the pull request")
        remote = _open(job, client)
    elif job.number and remote.state == "open":
        _reword(job, client, job.number)

    act = Act.PULL_REQUEST_UPDATED if job.number else Act.PULL_REQUEST_OPENED
    with claim.transaction():
        # A webhook or a scan has asked for a look meanwhile.
        is_due = PullRequest.objects.filter(pk=job.pk, poll_at__lte=timezone.now()).exists()
        claim.finish(
            number=remote.number,
            url=remote.url,
            standing=job.standing or Standing.OPEN,
            shown={"title": job.title, "fix_list": job.fix_list},
            poll_at=timezone.now() + following.POLL_INTERVAL,
        )
        job.findings.exclude(pk__in=job.included).update(pull_request=None)
        audit.record_pull_request(job.author, act, job)
        following.record(job.pk, remote)
        if is_due:
            following.look_soon(repository, Q(pk=job.pk))


def _open(job: PullRequest, client: ForgeClient) -> RemotePullRequest:
    try:
        return client.open_pull_request(job.repository.name, _proposal(job, client))
    except (NotFoundError, RefusedError):
        base, tip = branches.look(job, client)
        if tip is None or (tip == job.commit and not job.is_shared and branches.is_outdated(job, base, tip)):
            # The next attempt makes the branch anew.
            raise OutageError("The repository changed as the pull request was opening", "Retry") from None
        raise


def _reword(job: PullRequest, client: ForgeClient, number: int) -> None:
    """Only our own words are replaced: whatever people have written or ticked at the forge stays."""
    remote = client.pull_request(job.repository.name, number)
    old_title, old_list = job.shown.get("title", ""), job.shown.get("fix_list", "")
    # A forge may put a draft's mark before the title.
    is_ours = old_title and remote.title in (old_title, f"WIP: {old_title}")
    title = remote.title.removesuffix(old_title) + job.title if is_ours else remote.title
    body = remote.body if job.fix_list in remote.body else wording.with_new_list(remote.body, old_list, job.fix_list)
    if (title, body) != (remote.title, remote.body) and len(body) <= client.max_body_length:
        client.reword_pull_request(job.repository.name, number, title, body)
