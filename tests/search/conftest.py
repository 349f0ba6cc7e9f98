import pytest

from tests.benchmarks.conftest import own_storage  # noqa: F401


@pytest.fixture(autouse=True)
def database(db):
    """Every search asks the index."""
