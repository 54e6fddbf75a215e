"""A scan: fetch the repository, run the engine, record what it found."""

from collections.abc import Callable
from datetime import timedelta
from importlib.metadata import version

from django.db import transaction
from django.db.models import OuterRef, Q, Subquery
from django.utils import timezone

from docsreview.engine.rules import RULES
from docsreview.engine.settings import FILE_NAME
from docsreview.engine.text import printable
from docsreview.errors import UserError
from docsreview.git.clones import Head
from docsreview.git.commits import read_files
from docsreview.git.trees import CommitTree
from docsreview.models import JobState, Repository, Scan
from docsreview.outages import OutageError
from docsreview.services import (
    check_settings,
    external_links,
    habits,
    identity,
    jobs,
    overview,
    probing,
    recording,
    sources,
)
from docsreview.services.engine_child import with_context
from docsreview.services.engine_process import Outcome, started_engine

MAX_LISTED_SKIPS = 1000


@transaction.atomic
def request_scan(repository: Repository) -> Scan:
    """Requests that arrive while one is waiting, for a worker or for the forge, join it."""
    repository.lock()
    # The row's lock keeps a worker from starting on it before it can see what this transaction has changed.
    waiting = repository.scans.select_for_update().filter(Q(state=JobState.QUEUED) | Q(is_paused=True))
    scans = list(waiting.defer("skipped").order_by("id"))
    if not scans:
        scans = [repository.scans.create()]
        jobs.send(scans[0])
    elif scans[0].is_paused and scans[0].outage_since:
        # Whoever asks may know that the forge is back. A rate limit, though, must be waited out.
        Scan.objects.filter(pk=scans[0].pk).update(due_at=timezone.now())
        jobs.send(scans[0])
    return scans[-1]


def start_due_scans() -> None:
    """A scan that failed counts too, so that a broken repository is tried no oftener than a sound one."""
    newest = Scan.objects.filter(repository=OuterRef("pk")).order_by("-id").values("created_at")[:1]
    now = timezone.now()
    for repository in Repository.objects.filter(scan_every_hours__gt=0).annotate(asked_at=Subquery(newest)):
        if repository.asked_at is None or now - repository.asked_at >= timedelta(hours=repository.scan_every_hours):
            request_scan(repository)


def run_scan(scan_id: int, on_end: Callable[[Scan], None]) -> None:
    """`on_end` is called in the transaction that records a scan's success."""
    jobs.run(Scan, scan_id, lambda claim: sources.on_a_sound_clone(claim.job.repository, lambda: _scan(claim, on_end)))
    ended = Scan.objects.filter(pk=scan_id).exclude(state__in=jobs.ACTIVE)
    for waiting in Scan.objects.filter(repository__in=ended.values("repository"), state=JobState.QUEUED):
        jobs.send(waiting)


def _scan(claim: jobs.Claim[Scan], on_end: Callable[[Scan], None]) -> None:
    scan, repository = claim.job, claim.job.repository
    claim.report("Fetching the repository")
    with started_engine(repository) as engine:
        head = _fetch(repository)
        stamp = _settings_stamp(repository, head.commit)
        claim.save(branch=printable(head.branch), commit=head.commit, settings_stamp=stamp, stage="Starting the check")
        outcome = engine.check(head, claim.report)
    if external_links.is_on(repository):
        outcome = _with_probed_links(repository, head, outcome)
    recording.record(claim, outcome)
    skipped = [{"path": printable(path), "reason": printable(why)} for path, why in outcome.skipped[:MAX_LISTED_SKIPS]]
    uses_dco = bool(repository.forge_id) and habits.of(repository, head.commit).uses_dco
    added = repository.findings.filter(first_scan=scan).count()
    with claim.transaction():
        claim.finish(
            files=outcome.files,
            found=len(outcome.findings),
            added=added,
            open_by_kind=overview.open_by_kind(repository),
            skipped=skipped,
            skipped_count=len(outcome.skipped),
        )
        Repository.objects.filter(pk=repository.pk).update(last_scan=scan, uses_dco=uses_dco)
        on_end(scan)
    if not repository.is_local:
        sources.clone_of(repository).tidy()


def _fetch(repository: Repository) -> Head:
    try:
        return sources.fetch(repository, repository.branch)
    except OutageError as error:
        # An address that has never answered is more likely mistyped.
        is_doubtful = not repository.forge_id and not repository.last_scan_id
        if is_doubtful or repository.scans.filter(state=JobState.QUEUED).exists():
            raise UserError(str(error)) from None
        raise


def _with_probed_links(repository: Repository, head: Head, outcome: Outcome) -> Outcome:
    """Judges the external links by what is known of them, and has the others probed."""
    # A database takes only proper text.
    links = [link for link in outcome.web_links if printable(link.path + link.text) == link.path + link.text]
    known = external_links.known_probes(links)
    probing.follow_scan(repository, links, known)
    tree = CommitTree(sources.clone_of(repository).git_dir, head.commit, web_url=None, branch=None)
    found = list(with_context(tree, external_links.findings_from(links, known)))
    rules = [rule.name for rule in RULES.values() if rule.check is None]
    return outcome._replace(findings=outcome.findings + found, rules=outcome.rules + rules)


def _settings_stamp(repository: Repository, commit: str) -> str:
    files = read_files(sources.clone_of(repository).git_dir, commit, [FILE_NAME, "pyproject.toml"])
    own = [file.data.hex() for path, file in files.items() if path == FILE_NAME or b"tool.docsreview" in file.data]
    return identity.digest(version("docsreview"), check_settings.as_toml(repository.check_settings), *own)
