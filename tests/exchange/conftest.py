from tests.adjudication.conftest import as_lead, audit, own_storage, run  # noqa: F401
