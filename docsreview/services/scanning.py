"""A scan: fetch the repository, run the engine, record what it found."""

from importlib.metadata import version

from django.db import transaction

from docsreview.engine.settings import FILE_NAME
from docsreview.engine.text import printable
from docsreview.git.commits import read_files
from docsreview.models import JobState, Repository, Scan
from docsreview.services import check_settings, identity, jobs, recording, sources
from docsreview.services.engine_process import run_engine

MAX_LISTED_SKIPS = 1000


@transaction.atomic
def request_scan(repository: Repository) -> Scan:
    """Requests that arrive while one is waiting join it."""
    repository.lock()
    scan, is_new = repository.scans.get_or_create(state=JobState.QUEUED)
    if is_new:
        jobs.send(scan)
    return scan


def run_scan(scan_id: int) -> None:
    jobs.run(Scan, scan_id, _scan)
    ended = Scan.objects.filter(pk=scan_id).exclude(state__in=jobs.ACTIVE)
    for waiting in Scan.objects.filter(repository__in=ended.values("repository"), state=JobState.QUEUED):
        jobs.send(waiting)


def _scan(claim: jobs.Claim[Scan]) -> None:
    scan, repository = claim.job, claim.job.repository
    claim.report("Fetching the repository")
    head = sources.fetch(repository, repository.branch)
    claim.save(
        branch=printable(head.branch), commit=head.commit, settings_stamp=_settings_stamp(repository, head.commit)
    )
    claim.report("Starting the check")
    outcome = run_engine(repository, head, claim.report)
    recording.record(claim, outcome)
    skipped = [{"path": printable(path), "reason": printable(why)} for path, why in outcome.skipped[:MAX_LISTED_SKIPS]]
    added = repository.findings.filter(first_scan=scan).count()
    with transaction.atomic():
        repository.lock()
        claim.finish(
            files=outcome.files,
            found=len(outcome.findings),
            added=added,
            skipped=skipped,
            skipped_count=len(outcome.skipped),
        )
        Repository.objects.filter(pk=repository.pk).update(last_scan=scan)


def _settings_stamp(repository: Repository, commit: str) -> str:
    files = read_files(sources.clone_of(repository).git_dir, commit, [FILE_NAME, "pyproject.toml"])
    own = [file.data.hex() for path, file in files.items() if path == FILE_NAME or b"tool.docsreview" in file.data]
    return identity.digest(version("docsreview"), check_settings.as_toml(repository.check_settings), *own)
