"""A whole site for a benchmark: the product's own processes, a real Gitea, and people who use HTTP."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.support.deployments import Cluster, Embedded
from tests.support.gitea import running_gitea
from tests.support.tools import wait_for

TYPOS = ("recieve", "seperate", "occured", "definately", "accomodate")


def git(folder, *arguments):
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    done = subprocess.run(["git", "-C", folder, *identity, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def write_pages(folder, findings):
    """A new repository with that many typos, twenty on a page."""
    folder.mkdir()
    for number in range(0, findings, 20):
        lines = (f"Step {row} will {TYPOS[row % 5]} item {number}.\n\n" for row in range(min(20, findings - number)))
        (folder / f"page{number // 20}.md").write_text("".join(lines))
    for command in (("init", "-q"), ("add", "."), ("commit", "-qm", "Write pages")):
        git(folder, *command)
    return folder


class Stage:
    def __init__(self, folder, gitea, site):
        self.folder, self.gitea, self.site = folder, gitea, site

    def host(self, checkout):
        """Pushes the checkout's history to a new private repository, and returns its name."""
        name = self.gitea.create_repository()
        git(checkout, "push", "--quiet", self.gitea.git_url(name), "HEAD:refs/heads/main")
        wait_for(lambda: not self.gitea.api("GET", f"/repos/{name}").json()["empty"], "Gitea to notice the push")
        return name

    def settle(self):
        """However long it takes. Asking often would take time from the work."""
        while not self.site.is_idle():
            time.sleep(0.1)
        for kind in ("scan", "pullrequest"):
            assert not (errors := self.site.rows(f"SELECT error FROM docsreview_{kind} WHERE error <> ''")), errors


@contextlib.contextmanager
def stage(*, is_cluster, reviewers=0, **options):
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        gitea = stack.enter_context(running_gitea())
        # Empty for the product's defaults, where the tests would choose their own.
        variables = {
            name: os.environ.get(name, "") for name in ("DOCSREVIEW_LEASE_SECONDS", "DOCSREVIEW_SCAN_NICENESS")
        }
        site = (Cluster if is_cluster else Embedded)(folder / "site", variables)
        site.start(stack, gitea.url, gitea.token("owner"), reviewers, **options)
        print(f"{'PostgreSQL and Redis' if is_cluster else 'SQLite'}; load {os.getloadavg()[0]:.1f}", flush=True)
        yield Stage(folder, gitea, site)
        assert "Traceback" not in site.output, site.output
