"""Where a pull request's branch lives: in the repository itself, or in its author's fork."""

import contextlib
import time
from datetime import timedelta

from django.utils import timezone

from docsreview.errors import TryLaterError, UserError
from docsreview.forges.api import NotFoundError, RefusedError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import RemoteRepository
from docsreview.git.remotes import NoRepositoryError, Remote
from docsreview.models import Account, PullRequest
from docsreview.services import sources
from docsreview.services.jobs import Claim

# GitHub promises a fork within five minutes, and nearly always takes a few seconds.
PATIENCE = timedelta(minutes=10)
PAUSES_SECONDS = (0.0, 1.0, 2.0)


def branch_remote(pull_request: PullRequest, client: ForgeClient) -> Remote:
    return Remote(client.clone_url(pull_request.fork or pull_request.repository.name), client.git_authorization())


def prepare(
    claim: Claim[PullRequest], account: Account, client: ForgeClient, found: RemoteRepository
) -> RemoteRepository | None:
    """The fork to push to, once it is ready; None for a push to the repository itself."""
    job, repository = claim.job, claim.job.repository
    has_branch = job.commit or job.staged
    if found.can_push and not (job.fork and has_branch):
        claim.save(fork="")
        return None
    if not job.fork and has_branch:
        raise UserError(f"{account} may no longer push to {repository}. Ask for write access, or put the fixes back.")
    if found.is_private and not repository.may_fork_private:
        raise UserError(
            f"{account} may not push to {repository}, and a private repository is not forked unless an admin allows "
            "that in its pull request options. Ask for either, then retry."
        )
    claim.report("Preparing your fork")
    try:
        fork = client.repository(job.fork) if job.number else client.fork(found, account.login)
    except RefusedError as error:
        raise UserError(f"{repository} could not be forked. {error}") from None
    except NotFoundError:
        raise UserError(f"Your fork of {repository} cannot be reached. Check it, or put the fixes back.") from None
    asked_at = job.forked_at or timezone.now()
    claim.save(fork=fork.name, forked_at=asked_at)
    for pause in PAUSES_SECONDS:
        time.sleep(pause)
        with contextlib.suppress(NoRepositoryError):
            if sources.clone_of(repository).has_branches(branch_remote(job, client)):
                return fork
    if timezone.now() > asked_at + PATIENCE:
        raise UserError(f"Your fork {fork.name} is still empty. Look at it on {account.forge}, then retry.")
    raise TryLaterError(f"{account.forge} is still making your fork", 5)
