import pytest

from docsreview.cli import main
from tests.checkouts import Checkout, Outcome


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "project")


@pytest.fixture(autouse=True)
def _keep_collecting_garbage(monkeypatch):
    for name in ("gc.disable", "gc.freeze"):
        monkeypatch.setattr(name, lambda: None)


@pytest.fixture
def run(capfdbinary):
    """The command inside the test's process, which is several times quicker than starting it."""

    def run(*arguments):
        status = main(["check", "--offline", "--no-cache", *map(str, arguments)])
        return Outcome(status, *(stream.decode() for stream in capfdbinary.readouterr()))

    return run
