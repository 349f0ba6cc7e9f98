import pytest

from tests.benchmarks.conftest import own_storage  # noqa: F401
from tests.launching.support import install_stand_in
from tests.llm_server import LLMServer


@pytest.fixture
def model(transactional_db, scratch, monkeypatch):
    """A scripted endpoint with a key, and the stand-in harness."""
    with LLMServer(lambda request: "right") as server:
        server.key = "sk-launch-0123456789abcdef"
        config = scratch / "config.toml"
        config.write_text(server.toml(key_env="LAUNCH_KEY") + install_stand_in(scratch / "bfcl"))
        monkeypatch.setenv("HARNESSLAB_CONFIG", str(config))
        monkeypatch.setenv("LAUNCH_KEY", server.key)
        yield server
