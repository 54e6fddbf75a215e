"""Bringing a pull request's branch in line with its fixes. A commit that somebody else pushed is never overwritten."""

from typing import Any

from docsreview.errors import UserError
from docsreview.forges.api import NotFoundError, RefusedError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import RemoteRepository
from docsreview.git.clones import Head
from docsreview.git.commits import check_listable, conflicts, write_commit
from docsreview.git.remotes import WorkflowScopeError
from docsreview.models import Account, Finding, PullRequest, State
from docsreview.services import changes, forking, habits, sources, wording
from docsreview.services.jobs import Claim

_REMEMBERED_PUSHES = 5


def push(claim: Claim[PullRequest], account: Account, client: ForgeClient, fork: RemoteRepository | None) -> None:
    job, repository = claim.job, claim.job.repository
    clone, remote = sources.clone_of(repository), forking.branch_remote(job, client)
    claim.report("Fetching the newest commit")
    base, tip = look(job, client)
    arrived = next((each for each in _unconfirmed(job) if tip and clone.descends_from(tip, each["commit"])), None)
    if arrived:
        claim.save(**arrived, staged={})
    if tip and tip != job.commit:
        claim.save(is_shared=True)
    if job.number and tip is None:
        raise UserError(f"Its branch {job.branch} has been deleted. Close the pull request, and open a new one.")

    # Since the click, a scan may have found some of them fixed or no longer wanted.
    findings = list(job.findings.filter(state=State.PROPOSED).select_related("decision"))
    pushed = set(job.included) if tip else set()
    joining = [each for each in findings if each.pk not in pushed]
    if tip and not (job.number and joining) and (job.is_shared or not is_outdated(job, base, tip)):
        return
    parent = Head(base.branch, tip) if tip and job.is_shared else base
    kept = [each for each in findings if each.pk in pushed] if parent is not base else []
    claim.report("Making and checking the fixes")
    change = changes.build_change(repository, parent, joining if parent is not base else findings)
    left_out = [
        {"finding": finding.pk, "path": finding.path, "line": finding.line, "text": finding.text[:200], "reason": why}
        for finding, why in change.left_out
    ]
    if not change.applied:
        claim.save(left_out=left_out)
        advice = "Put them back, then scan again" if joining else "Close the pull request"
        raise UserError(f"None of these fixes applies to {job.base_branch} any more. {advice}.")

    style = habits.of(repository, base.commit)
    words = _words(job, [*kept, *change.applied], bool(change.relinked), style)
    subject = words["title"] if parent is base else wording.title(change.applied, style)
    message = wording.commit_message(subject, change.applied, account.author if job.is_signed_off else None)
    commit = write_commit(clone.git_dir, parent.commit, change.tree, message, account.author)
    included = [each.pk for each in (*kept, *change.applied)]
    staged = {"commit": commit, "included": included, "left_out": left_out, **words}
    claim.save(staged={**staged, "earlier": _unconfirmed(job)[:_REMEMBERED_PUSHES]})
    claim.report("Pushing the branch")
    try:
        clone.push(remote, commit, job.branch, replacing=tip)
    except WorkflowScopeError as refusal:
        if fork is None:
            raise
        try:
            client.catch_up(fork, job.base_branch)
        except (RefusedError, NotFoundError):
            raise refusal from None
        clone.push(remote, commit, job.branch, replacing=tip)
    claim.save(**staged, staged={}, conflicts_with=job.conflicts_with if job.is_shared else "")


def _unconfirmed(job: PullRequest) -> list[dict[str, Any]]:
    """The pushes of earlier attempts, newest first. One that seemed lost can still arrive, even after a later one."""
    newest = {name: value for name, value in job.staged.items() if name != "earlier"}
    return [newest, *job.staged.get("earlier", [])] if newest else []


def own_commits(job: PullRequest) -> list[str]:
    return [job.commit, *(each["commit"] for each in _unconfirmed(job))]


def is_outdated(job: PullRequest, base: Head, tip: str) -> bool:
    """The branch conflicts with the base, or would bring back commits that a force-push has taken from it."""
    clone = sources.clone_of(job.repository)
    is_ours = not job.is_shared and tip in own_commits(job)
    return (is_ours and not clone.descends_from(base.commit, f"{tip}^")) or conflicts(clone.git_dir, base.commit, tip)


def look(job: PullRequest, client: ForgeClient) -> tuple[Head, str | None]:
    """The newest commit of the base branch, and that of the pull request's own, if it is there."""
    clone = sources.clone_of(job.repository)
    base = clone.fetch(sources.forge_remote(job.repository, client), job.base_branch)
    check_listable(clone.git_dir, base.commit)
    is_pushed = job.commit or job.staged
    return base, clone.fetch_proposed(forking.branch_remote(job, client), job.branch) if is_pushed else None


def _words(job: PullRequest, findings: list[Finding], has_relinked: bool, style: habits.Habits) -> dict[str, Any]:
    listed = wording.fix_list(findings, has_relinked=has_relinked)
    return {
        "title": job.title if job.has_own_title else wording.title(findings, style),
        "body": wording.with_new_list(job.body, job.fix_list, listed) if job.body else wording.body(listed, style),
        "fix_list": listed,
    }
