import pytest

from tests.llm_server import LLMServer

KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The endpoint "scripted". Set its `script`; `configure(**settings)` rewrites its section."""
    config = tmp_path / "config.toml"
    monkeypatch.setenv("HARNESSLAB_CONFIG", str(config))
    monkeypatch.setenv("SCRIPTED_KEY", KEY)
    monkeypatch.setattr("harnesslab.llm.client.FIRST_BACKOFF", 0.001)
    with LLMServer() as server:
        server.configure = lambda **settings: config.write_text(server.toml(**{"key_env": "SCRIPTED_KEY"} | settings))
        server.configure()
        yield server
