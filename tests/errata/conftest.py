from tests.benchmarks.conftest import own_storage  # noqa: F401
