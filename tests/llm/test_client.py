import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec import Struct

from harnesslab.config import load_config
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live, Stopped
from harnesslab.llm.client import ATTEMPTS, BadEndpoint, Client
from harnesslab.llm.messages import NoAnswer
from tests.llm.conftest import KEY
from tests.llm_server import LLMServer, Reply, bag_of_words

pytestmark = pytest.mark.django_db
HELLO = [{"role": "user", "content": "hello"}]


class Answer(Struct):
    number: int


def ask(live=None, record=None):
    with Client("scripted", "scripted") as client:
        return client.ask(HELLO, Answer, live or Live(), record)


def test_tools_structured_output_and_embeddings(server):
    live, tools = Live(), [{"type": "function", "function": {"name": "look"}}]
    server.script = lambda request: (
        Reply(tool_calls=[("look", {"id": 1})]) if "tools" in request.body else {"number": 4}
    )
    with Client("scripted", "scripted") as client:
        (call,) = client.chat(HELLO, live, tools=tools).message["tool_calls"]
        assert call == {"id": "call_0_0", "type": "function", "function": {"name": "look", "arguments": '{"id": 1}'}}
        assert client.ask(HELLO, Answer, live) == Answer(4)
        assert client.embed(["a b", "c"], live) == [bag_of_words("a b"), bag_of_words("c")]
    schema = server.requests[1].body["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["number"], False)
    assert live.drain() == ([], 3, 40)


@pytest.mark.parametrize(
    ("reply", "problem", "calls"),
    [
        (Reply("four"), "unparseable_reply", 1),
        (Reply('{"number": "four"}'), "unparseable_reply", 1),
        (Reply(raw=b"<html>\xff"), "unparseable_reply", 1),
        (Reply(raw=b'{"choices": []}'), "unparseable_reply", 1),
        (Reply('{"number": 4}', finish_reason="length"), "cut_off_reply", 1),
        (Reply(finish_reason="content_filter"), "model_refused", 1),
        (Reply(status=400), "endpoint_error", 1),
        (Reply(status=429, headers={"Retry-After": 86400}), "endpoint_error", 1),
        (Reply(status=500), "endpoint_error", ATTEMPTS),
        (Reply(drop=True), "endpoint_error", ATTEMPTS),
    ],
)
def test_a_bad_reply_is_no_answer(server, reply, problem, calls):
    server.script = lambda request: reply
    with pytest.raises(NoAnswer) as caught:
        ask()
    assert (caught.value.problem, len(server.requests)) == (problem, calls)


def test_silence_times_out(server):
    server.configure(timeout=0.1)
    server.script = lambda request: Reply(hang=True)
    with pytest.raises(NoAnswer, match="in time. It was tried 5 times"):  # noqa: RUF043
        ask()


def test_retry_after_is_honoured(server):
    server.script = lambda request: {"number": 1} if request.number else Reply(status=429, headers={"Retry-After": 1})
    assert ask() == Answer(1)
    assert server.requests[1].at - server.requests[0].at >= 1


@pytest.mark.parametrize("reply", [Reply(hang=True), Reply(status=429, headers={"Retry-After": 100})])
def test_a_stop_ends_the_wait(server, reply):
    live = Live()
    server.script = lambda request: threading.Timer(0.1, live.stop.set).start() or reply
    with pytest.raises(Stopped):
        ask(live)
    assert time.monotonic() - server.requests[0].at < 20


def test_the_limit_holds_across_clients_that_share_only_the_database(server):
    server.configure(concurrency=3)
    server.delay = 0.2
    with Client("scripted", "scripted") as one, Client("scripted", "scripted") as two, ThreadPoolExecutor(12) as pool:
        assert len(list(pool.map(lambda client: client.chat(HELLO, Live()), [one, two] * 6))) == 12
    assert server.most_in_flight == 3


def test_neither_the_environment_nor_a_redirect_sends_it_elsewhere(server, monkeypatch):
    with LLMServer() as other:
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: ambient")
        server.script = lambda request: Reply(status=307, headers={"Location": f"{other.url}/chat/completions"})
        with pytest.raises(BadEndpoint):
            ask()
    (request,) = server.requests
    assert other.requests == []
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert "ambient" not in str(request.headers)


def test_an_echoed_key_is_not_kept(server, caplog):
    caplog.set_level("DEBUG")
    server.script = lambda request: Reply(request.headers["authorization"], status=500)
    live, record = Live(), []
    with pytest.raises(NoAnswer) as caught:
        ask(live, record)
    assert "Bearer [key]" in record[0].reply
    assert KEY not in f"{record} {live.drain()} {caught.value} {caplog.text}"


@pytest.mark.parametrize("setting", [{"api_key": KEY}, {"key_env": KEY}, {"base_url": f"http://a:{KEY}@127.0.0.1/"}])
def test_a_key_in_the_file_is_refused_and_not_repeated(server, setting):
    server.configure(**setting)
    with pytest.raises(Refusal) as caught:
        load_config()
    assert KEY not in str(caught.value)


def test_pages_and_workers_start_without_the_sdk():
    code = (
        "import django, sys; django.setup(); import harnesslab.urls, benchmarks.tasks; print('openai' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
