import pytest

from docsreview.cli import main
from tests.checkouts import Checkout, Outcome


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "project")


@pytest.fixture
def run(capfdbinary, monkeypatch):
    """The command inside the test's process, which is several times quicker than starting it."""
    monkeypatch.setattr("gc.disable", lambda: None)

    def run(*arguments):
        status = main(["check", "--offline", "--no-cache", *map(str, arguments)])
        return Outcome(status, *(stream.decode() for stream in capfdbinary.readouterr()))

    return run
