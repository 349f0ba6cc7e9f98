"""Stands between a harness and the models. It alone holds the keys, and it counts and caps what is spent."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec

from benchmarks.runners.workspace import Model
from harnesslab.config import Endpoint
from harnesslab.jobs.kinds import Stopped

_PATHS = {"chat/completions", "completions", "embeddings", "responses"}
_MAX_BYTES = 64 << 20
_HEADERS_PASSED = ("Content-Type", "Retry-After", "Retry-After-Ms")

Admit = Callable[[str], AbstractContextManager[object]]


class Route(NamedTuple):
    endpoint: Endpoint
    model: str


class _Answer(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str] = {"Content-Type": "application/json"}


class _Usage(msgspec.Struct):
    total_tokens: int = 0


class _Reply(msgspec.Struct):
    usage: _Usage | None = None
    response: "_Reply | None" = None


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would carry the key to an address that the operator did not name."""

    def redirect_request(self, *_: Any) -> None:
        return None


def _error(status: int, sentence: str) -> _Answer:
    return _Answer(status, json.dumps({"error": {"message": sentence}}).encode())


def _tokens_in(body: bytes) -> int:
    """A streamed reply has its total in the last event that names one."""
    events = [line.removeprefix(b"data:") for line in body.splitlines() if line.startswith(b"data:")]
    for text in reversed(events or [body]):
        with suppress(msgspec.DecodeError, RecursionError):
            reply = msgspec.json.decode(text, type=_Reply)
            if usage := (reply.response or reply).usage:
                return max(usage.total_tokens, 0)
    return 0


class _Relay(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, routes: Mapping[str, Route], admit: Admit, spent: Callable[[int], None]) -> None:
        self.keys = {role: route.endpoint.key() for role, route in routes.items()}
        self.routes, self.admit, self.spent = routes, admit, spent
        self.token = secrets.token_urlsafe(24)
        self.opener = build_opener(_NoRedirects)
        super().__init__(("127.0.0.1", 0), _Handler)

    def forward(self, role: str, path: str, body: dict[str, Any]) -> _Answer:
        try:
            with self.admit(role):
                return self._call(role, path, body)
        except Stopped:
            return _error(402, "This job has stopped or has reached its cap.")

    def _call(self, role: str, path: str, body: dict[str, Any]) -> _Answer:
        (endpoint, model), key = self.routes[role], self.keys[role]
        body["model"] = model
        if body.get("stream") and path.endswith("completions"):
            body["stream_options"] = {"include_usage": True}
        headers = {"Content-Type": "application/json", "User-Agent": "harness-lab"}
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        request = Request(f"{endpoint.base_url.rstrip('/')}/{path}", json.dumps(body).encode(), headers)
        try:
            try:
                reply = self.opener.open(request, timeout=endpoint.timeout)
            except HTTPError as refused:
                reply = refused
            with reply:
                content = reply.read(_MAX_BYTES + 1)
        except (OSError, HTTPException) as error:
            return _error(502, f"The endpoint did not answer ({type(error).__name__}).")
        if len(content) > _MAX_BYTES:
            return _error(502, "The endpoint's reply is too large.")
        self.spent(_tokens_in(content))
        if key and (reply.status != 200 or len(key) >= 16):  # a short dummy key may be a word of the model's
            content = content.replace(key.encode(), b"[key]")
        return _Answer(reply.status, content, {n: reply.headers[n] for n in _HEADERS_PASSED if n in reply.headers})


class _Handler(BaseHTTPRequestHandler):
    server: _Relay
    disable_nagle_algorithm = True
    timeout = 60

    def do_POST(self) -> None:
        answer = self._answer()
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in {**answer.headers, "Content-Length": str(len(answer.body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body)

    do_GET = do_POST

    def _answer(self) -> _Answer:
        relay = self.server
        if not secrets.compare_digest(self.headers.get("Authorization", "").encode(), f"Bearer {relay.token}".encode()):
            return _error(401, "This relay accepts only its own token.")
        role, _, path = self.path.removeprefix("/").partition("/v1/")
        if role in relay.routes and path == "models":
            listed = {"object": "list", "data": [{"id": relay.routes[role].model, "object": "model"}]}
            return _Answer(200, json.dumps(listed).encode())
        if role not in relay.routes or path not in _PATHS:
            return _error(404, "This relay passes on only completions, responses and embeddings.")
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > _MAX_BYTES:
            return _error(413, "A request needs a Content-Length of at most 64 MB.")
        try:
            body = msgspec.json.decode(self.rfile.read(int(length)), type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError):
            return _error(400, "A request is one JSON object.")
        return relay.forward(role, path, body)

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


@contextmanager
def relayed(routes: Mapping[str, Route], admit: Admit, spent: Callable[[int], None]) -> Iterator[dict[str, Model]]:
    """Each call is made inside `admit(role)`, and `spent` is told its tokens. Yields each role's model."""
    with _Relay(routes, admit, spent) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.02], daemon=True).start()
        address = f"http://127.0.0.1:{relay.server_port}"
        try:
            yield {role: Model(route.model, f"{address}/{role}/v1", relay.token) for role, route in routes.items()}
        finally:
            relay.shutdown()
