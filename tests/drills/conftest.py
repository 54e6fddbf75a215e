import contextlib
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.checkouts import Checkout
from tests.drills.gate import gate_to
from tests.drills.projects import Project, pages
from tests.support.daemons import postgresql_programs
from tests.support.deployments import Cluster, Embedded

# What takes a minute by default takes seconds here.
HASTE = {"DOCSREVIEW_LEASE_SECONDS": "3", "DOCSREVIEW_FORGE_TIMEOUT_SECONDS": "3", "DOCSREVIEW_SCAN_NICENESS": "0"}
REVIEWERS = 8
WORKERS = ("scans", "scans", "publishing")


@pytest.fixture(scope="package")
def shared_gate(gitea):
    with gate_to(gitea.url) as gate:
        yield gate


@pytest.fixture(scope="package")
def deployments(tmp_path_factory, gitea, shared_gate):
    if not postgresql_programs() or not shutil.which("redis-server"):
        pytest.skip("PostgreSQL or Redis is not installed. Install both, or run .ci/tools.")
    folder = tmp_path_factory.mktemp("drills")
    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
        shared = stack, shared_gate.url, gitea.token("owner"), REVIEWERS
        embedded = pool.submit(Embedded(folder / "embedded", HASTE).start, *shared)
        # The server crashes, but the machine does not, so what it has written need not reach the disk.
        cluster = Cluster(folder / "cluster", HASTE).start(*shared, WORKERS, "-c fsync=off")
        yield {"cluster": cluster, "embedded": embedded.result()}


@pytest.fixture
def gate(shared_gate):
    yield shared_gate
    shared_gate.release_all()


@pytest.fixture
def deployment(request, deployments, gate):
    """The cluster, unless the test is parametrized with "embedded"."""
    deployment = deployments[getattr(request, "param", "cluster")]
    start = len(deployment.output)
    yield deployment
    print(deployment.output[start:])
    assert "A job failed" not in deployment.output[start:]


@pytest.fixture
def project(deployment, gitea, tmp_path):
    """Scanned, with a fault of two places accepted and another dismissed."""
    checkout = Checkout(tmp_path / "checkout")
    checkout.git("remote", "remove", "origin")
    project = Project(deployment, gitea, checkout, pages(0, 2)).add()
    project.wait_until_scanned()
    project.decide_all("recieve", "accepted")
    project.decide_all("seperate", "dismissed")
    return project
