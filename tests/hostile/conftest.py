import resource
import subprocess
import sys

import pytest

from tests.checkouts import Outcome

MOST_MEMORY = 2**30
MOST_CPU_SECONDS = 60


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


@pytest.fixture
def check():
    """The real command, which is killed when it blows up."""

    def check(*arguments, **limits):
        lowered = "".join(f"limits.{name} = {value}; " for name, value in limits.items())
        program = f"from docsreview.engine import limits; {lowered}from docsreview.cli import main; exit(main())"
        command = [sys.executable, "-c", program, "check", "--offline", "--no-cache", "--format=json", *arguments]
        done = subprocess.run(command, capture_output=True, preexec_fn=_cap, timeout=5 * MOST_CPU_SECONDS, check=False)
        assert done.returncode >= 0
        return Outcome(done.returncode, done.stdout.decode(errors="surrogateescape"), done.stderr.decode())

    return check


@pytest.fixture(autouse=True)
def _remove_deep_folders(tmp_path):
    """Python's own removal of a tree recurses, and fails on them."""
    yield
    subprocess.run(["rm", "-rf", *tmp_path.glob("*/d")], check=True)
