"""What the workers run. Each task takes ids, and is safe to run twice."""

from docsreview.celery import app
from docsreview.services import access, jobs, publishing, scanning


@app.task(name="scan")
def scan(scan_id: int) -> None:
    scanning.run_scan(scan_id)


@app.task(name="publish")
def publish(pull_request_id: int) -> None:
    publishing.publish(pull_request_id)


@app.task(name="sweep")
def sweep() -> None:
    jobs.sweep()


@app.task(name="recheck_access")
def recheck_access() -> None:
    access.recheck_overdue()
