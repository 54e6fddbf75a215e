"""Stopping a scan at a known point, where no timeout ends the wait."""

import contextlib
import fcntl
from pathlib import Path

from docsreview.services.batches import BATCH_SIZE
from tests.drills.projects import TYPOS, pages
from tests.support.tools import wait_for

_TRAP = """
CREATE OR REPLACE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN PERFORM pg_advisory_xact_lock_shared(9); RETURN NEW; END $$;
CREATE OR REPLACE TRIGGER stall BEFORE INSERT ON docsreview_finding
    FOR EACH ROW WHEN (NEW.path = 'docs/stall.md') EXECUTE FUNCTION stall();
SELECT pg_advisory_lock(9)
"""


@contextlib.contextmanager
def scan_stalled_while_saving(project):
    """With one batch committed and another under way. Yields its worker."""
    cluster, before = project.deployment, project.states().total()
    project.push(pages(100, 100 + BATCH_SIZE // len(TYPOS) + 10) | {"docs/stall.md": "You will recieve it.\n"})
    with contextlib.closing(cluster.database.connect()) as holder:
        holder.execute(_TRAP)
        project.scan()
        waiting = "SELECT client_port FROM pg_stat_activity WHERE wait_event = 'advisory'"
        ((port,),) = wait_for(lambda: cluster.rows(waiting), "the scan to reach its last batch")
        assert project.states().total() == before + BATCH_SIZE
        yield cluster.worker_at(port)


@contextlib.contextmanager
def scan_stalled_before_fetching(project):
    with contextlib.ExitStack() as stack:
        for data in {each.cwd() for each in project.deployment.workers}:
            folder = Path(data, "repositories", str(project.id))
            folder.mkdir(parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context((folder / "clone.lock").open("w")), fcntl.LOCK_EX)
        project.scan()
        wait_for(lambda: project.rows("id", "scan", "state = 'running'"), "the scan to start")
        yield
