"""What a process makes sure of before it starts, so that a mistake in the set-up is named at once."""

import contextlib
import os
from collections.abc import Iterator

import django
from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from docsreview import outages, priority
from docsreview.errors import UserError

_MIGRATION_LOCK = 0x646F6373


@contextlib.contextmanager
def application() -> Iterator[None]:
    """Models and services can be imported only inside this."""
    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = "docsreview.settings"
        django.setup()
    try:
        yield
    except OperationalError as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"The database cannot be used ({cause}). Check that it runs, and DATABASE_URL.") from None
    finally:
        connection.close()


def _pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if any(key[0] == "docsreview" and key not in graph.nodes for key in executor.loader.applied_migrations):
        raise UserError("A newer docsreview has migrated this database. Run that release, or restore a backup.")
    return len(executor.migration_plan(graph.leaf_nodes()))


def migrate() -> int:
    """Returns how many migrations were applied."""
    if connection.vendor == "postgresql":
        # Machines that migrate together take turns. The lock ends with the connection.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    count = _pending_migrations()
    call_command("migrate", verbosity=0, interactive=False)
    connection.close()
    return count


def check_migrated() -> None:
    if _pending_migrations():
        raise UserError("The database is not up to date. Run docsreview migrate, then try again.")


def check() -> None:
    from docsreview.services import forge_setup, jobs, keys

    # These read a variable each, and raise for a bad value.
    outages.silence_seconds()
    priority.scan_niceness()
    check_migrated()
    keys.check()
    jobs.check_queue()
    forge_setup.configured_forges()


def check_key_if_possible() -> None:
    """For a process that gunicorn or celery has started directly, perhaps with a key that it generated itself."""
    from docsreview.services import keys

    try:
        # One that comes up while the database is away must wait for it like the others.
        with contextlib.suppress(DatabaseError):
            keys.check()
    finally:
        connection.close()
