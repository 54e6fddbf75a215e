"""What the workers run. Each task takes ids, and is safe to run twice."""

from docsreview.celery import app
from docsreview.services import access, following, invitations, jobs, probing, publishing, purging, retention, scanning


@app.task(name="scan")
def scan(scan_id: int) -> None:
    scanning.run_scan(scan_id, on_end=following.after_scan)


@app.task(name="start_due_scans")
def start_due_scans() -> None:
    scanning.start_due_scans()


@app.task(name="probe_links")
def probe_links(check_id: int) -> None:
    probing.run_link_check(check_id, on_news=scanning.request_scan)


@app.task(name="probe_overdue")
def probe_overdue() -> None:
    probing.probe_overdue()


@app.task(name="publish")
def publish(pull_request_id: int) -> None:
    publishing.publish(pull_request_id)


@app.task(name="follow_pull_requests")
def follow_pull_requests(repository_id: int) -> None:
    following.follow_due(repository_id)


@app.task(name="poll_pull_requests")
def poll_pull_requests() -> None:
    following.poll()


@app.task(name="sweep")
def sweep() -> None:
    jobs.sweep()
    purging.resume()


@app.task(name="purge")
def purge(repository_id: int) -> None:
    purging.purge(repository_id)


@app.task(name="sync_organisations")
def sync_organisations() -> None:
    invitations.sync_everyone()


@app.task(name="recheck_access")
def recheck_access() -> None:
    access.recheck_overdue()


@app.task(name="prune")
def prune() -> None:
    retention.prune()
