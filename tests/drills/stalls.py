"""Stopping a scan at a known point: in the middle of saving, with some batches committed and one under way."""

import contextlib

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
    """Yields the scan's worker. The scan goes on, if it still can, when the block ends."""
    cluster, before = project.deployment, project.states().total()
    project.push(pages(100, 100 + BATCH_SIZE // len(TYPOS) + 10) | {"docs/stall.md": "You will recieve it.\n"})
    with contextlib.closing(cluster.database.connect()) as holder:
        holder.execute(_TRAP)
        project.scan()
        waiting = "SELECT client_port FROM pg_stat_activity WHERE wait_event = 'advisory'"
        ((port,),) = wait_for(lambda: cluster.rows(waiting), "the scan to reach its last batch")
        assert project.states().total() == before + BATCH_SIZE
        yield cluster.worker_at(port)
