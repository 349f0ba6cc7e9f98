import pytest

from tests.api.support import Caller
from tests.benchmarks.conftest import own_storage  # noqa: F401


@pytest.fixture
def api(lead):
    return Caller(lead)
