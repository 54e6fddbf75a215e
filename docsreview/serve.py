"""`docsreview serve`: migrate, then run the web server, the workers and the scheduler until Ctrl-C."""

import contextlib

from django.conf import settings
from django.db import connection

from docsreview import data_folder
from docsreview.hosting import processes, readiness

HOST = "127.0.0.1"


def serve(port: int, repositories: list[str]) -> int:
    with (
        contextlib.suppress(KeyboardInterrupt),
        readiness.application(),
        processes.listen(HOST, port, "--port") as listener,
        data_folder.sole_use(settings.DATA_FOLDER, "Stop it, or set DOCSREVIEW_DATA."),
    ):
        greeting = _prepare(repositories, settings.PUBLIC_URL or f"http://{HOST}:{port}")
        workers = {f"{kind} worker": processes.worker(kind) for kind in processes.WORKERS}
        commands = {"web server": processes.web_server(listener), **workers, "scheduler": processes.SCHEDULER}
        return processes.supervise(commands, greeting)
    return 0


def _prepare(sources: list[str], address: str) -> str:
    """Bring the database up to date, and return what to tell whoever started us."""
    from docsreview.models import Act, Process, Repository
    from docsreview.services import admin_links, audit, jobs, repositories

    readiness.migrate()
    readiness.check()
    if connection.vendor == "sqlite":
        jobs.expire_leases()
        Process.objects.all().delete()
    lines = [f"docsreview is running at {address}/ (Ctrl-C stops it)"]
    known = set(Repository.objects.values_list("pk", flat=True))
    for repository in repositories.add_from_command_line(sources):
        if repository.pk not in known:
            audit.record(None, Act.REPOSITORY_ADDED, repository, repository.source)
        lines.append(f"Scanning {repository.name}: {address}{repository.get_absolute_url()}")
    if not admin_links.has_admin():
        lines += ["", "Open this one-time link to create the first admin:", f"  {address}{admin_links.issue()}"]
    jobs.sweep()
    connection.close()
    return "\n".join(lines)
