import pytest

from tests.adjudication.support import audit_of, make_run
from tests.benchmarks.conftest import own_storage  # noqa: F401


@pytest.fixture
def run(db, scratch):
    """The evaluator passes cases 0 and 1, and fails 2 and 3."""
    return make_run(scratch, "ppff")


@pytest.fixture
def audit(lead, run, annotators):
    return audit_of(lead, [run], annotators)


@pytest.fixture
def as_lead(client, lead):
    client.force_login(lead)
    return client
