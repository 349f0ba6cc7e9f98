"""A scripted OpenAI-compatible server on loopback.

    with LLMServer(lambda request: Reply(tool_calls=[("lookup", {"id": 1})])) as server:
        config.write_text(server.toml("scripted"))

A script takes a `Request` and returns a `Reply`, a text, or a dict to be sent as JSON text. It runs on the request's
own thread. As a program, it prints its URL: `python -m tests.llm_server [--script module:function] [--delay 0.2]`.
"""

import argparse
import json
import pkgutil
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted"
USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}


@dataclass
class Request:
    number: int
    """From 0, in order of arrival."""
    path: str
    headers: dict
    """Names in lower case."""
    body: dict
    at: float

    @property
    def messages(self):
        return self.body.get("messages", [])

    @property
    def text(self):
        return "\n".join(str(message.get("content") or "") for message in self.messages)


@dataclass
class Reply:
    text: str | None = None
    tool_calls: list = field(default_factory=list)
    """Pairs of a name and arguments: a dict, or a text sent as it is."""
    finish_reason: str | None = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    raw: bytes | None = None
    """The whole body, for garbage."""
    vectors: list | None = None
    delay: float = 0
    hang: bool = False
    """Says nothing until the server stops."""
    drop: bool = False
    """Closes the connection without a word."""


def bag_of_words(text, size=64):
    vector = [0.0] * size
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % size] += 1
    return vector


def body_of(request, reply):
    if reply.status != 200:
        return {"error": {"message": reply.text or "scripted failure"}}
    model = request.body.get("model", MODEL)
    if request.path.endswith("/models"):
        return {"object": "list", "data": [{"id": MODEL, "object": "model"}]}
    if request.path.endswith("/embeddings"):
        texts = request.body["input"]
        vectors = reply.vectors or map(bag_of_words, [texts] if isinstance(texts, str) else texts)
        data = [{"object": "embedding", "index": index, "embedding": each} for index, each in enumerate(vectors)]
        return {"object": "list", "model": model, "data": data, "usage": {"prompt_tokens": 10, "total_tokens": 10}}
    message = {"role": "assistant", "content": reply.text}
    for index, (name, arguments) in enumerate(reply.tool_calls):
        function = {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
        call = {"id": f"call_{request.number}_{index}", "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(call)
    reason = reply.finish_reason or ("tool_calls" if reply.tool_calls else "stop")
    return {
        "id": f"chatcmpl-{request.number}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": USAGE,
    }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        with server.lock:
            request = Request(len(server.requests), self.path, headers, body, time.monotonic())
            server.requests.append(request)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        try:
            reply = Reply() if self.command == "GET" else server.script(request)
            if not isinstance(reply, Reply):
                reply = Reply(json.dumps(reply) if isinstance(reply, dict) else reply)
            server.stopping.wait(None if reply.hang else reply.delay + server.delay)
        finally:
            with server.lock:
                server.in_flight -= 1
        if reply.hang or reply.drop:
            self.close_connection = True
            return
        content = json.dumps(body_of(request, reply)).encode() if reply.raw is None else reply.raw
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def finish(self):
        with suppress(ConnectionError):
            super().finish()

    def log_message(self, *arguments):
        pass


class LLMServer(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, script=lambda request: "OK", *, delay=0, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.script, self.delay = script, delay
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.in_flight = self.most_in_flight = 0
        self.lock, self.stopping = threading.Lock(), threading.Event()

    def toml(self, name="scripted", **settings):
        """Its section of the configuration file."""
        settings = {"base_url": self.url, "models": [MODEL], "concurrency": 32, **settings}
        return f"[endpoints.{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        self.shutdown()
        self.server_close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves scripted chat completions and embeddings on loopback.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--delay", type=float, default=0)
    parser.add_argument("--text", default="OK")
    parser.add_argument("--script", type=pkgutil.resolve_name, help="module:function")
    options = parser.parse_args()
    with LLMServer(options.script or (lambda request: options.text), delay=options.delay, port=options.port) as running:
        print(running.url, flush=True)
        with suppress(KeyboardInterrupt):
            running.stopping.wait()
