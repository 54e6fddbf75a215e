import pytest

from tests.checkouts import Checkout


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "project")
