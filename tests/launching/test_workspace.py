import json
import subprocess
import sys
import threading
from contextlib import nullcontext
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from benchmarks.runners.relay import Route, relayed
from benchmarks.runners.workspace import Workspace
from harnesslab.config import Endpoint
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live, Stopped
from harnesslab.local.processes import PidFile
from tests.llm_server import LLMServer, Reply
from tests.site import eventually

# The grandchild holds a lock for as long as it lives.
FAMILY = """
import fcntl, os, time
if not os.fork():
    held = open("child", "w"); fcntl.flock(held, fcntl.LOCK_EX); open("started", "w").close()
time.sleep(60)
"""


@pytest.mark.parametrize("ending", [Stopped, Refusal])
def test_a_cancel_or_the_time_limit_ends_the_whole_group(tmp_path, ending):
    live = Live()
    if ending is Stopped:
        threading.Thread(target=lambda: (eventually((tmp_path / "started").exists), live.stop.set())).start()
    with pytest.raises(ending):
        Workspace(tmp_path, live, seconds=60 if ending is Stopped else 3).run([sys.executable, "-S", "-c", FAMILY])
    assert (tmp_path / "started").exists()
    eventually(lambda: not PidFile(tmp_path / "child").alive, 5)


def test_kill_9_of_the_worker_ends_the_whole_group(tmp_path):
    code = f"""
import django, pathlib, sys; django.setup()
from benchmarks.runners.workspace import Live, Workspace
Workspace(pathlib.Path({str(tmp_path)!r}), Live()).run([sys.executable, "-c", {FAMILY!r}])"""
    with subprocess.Popen([sys.executable, "-c", code]) as worker:
        eventually((tmp_path / "started").exists)
        assert PidFile(tmp_path / "child").alive
        worker.kill()
    eventually(lambda: not PidFile(tmp_path / "child").alive, 5)


def test_a_failure_quotes_the_last_line(tmp_path):
    with pytest.raises(Refusal, match=r"status 1: \$HOME; no data"):
        Workspace(tmp_path, Live()).run([sys.executable, "-c", "import sys; sys.exit(sys.argv[1])", "$HOME; no data"])


def test_the_relay_takes_only_its_token_and_hides_the_key(monkeypatch):
    monkeypatch.setenv("RELAY_KEY", "secret")
    stream = b'data: {"usage": null}\n\ndata: {"usage": {"total_tokens": 9}}\n\ndata: [DONE]\n\n'
    replies, tokens = [Reply("secret is throttled", status=429, headers={"Retry-After": 3}), Reply(raw=stream)], []
    with LLMServer(lambda request: replies[request.number]) as server:
        routes = {"agent": Route(Endpoint(server.url, "RELAY_KEY"), "chosen")}
        with relayed(routes, nullcontext, tokens.append) as models:
            agent = models["agent"]

            def ask(path="chat/completions", token=agent.api_key):
                try:
                    return urlopen(Request(f"{agent.base_url}/{path}", b"{}", {"Authorization": f"Bearer {token}"}))
                except HTTPError as error:
                    return error

            assert (ask(token="secret").status, ask("files").status, server.requests) == (401, 404, [])
            throttled = ask()
            assert (throttled.status, throttled.headers["Retry-After"]) == (429, "3")
            assert json.load(throttled)["error"]["message"] == "[key] is throttled"
            assert (ask().read(), tokens) == (stream, [0, 9])
