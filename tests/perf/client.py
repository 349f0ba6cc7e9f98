import gzip
import http.client
import json
import shutil
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit


class Client:
    """Asks one product over loopback, and adds up in `seconds` the time spent waiting for it."""

    def __init__(self, url, cookies=()):
        self.port = urlsplit(url).port
        self.cookies = {cookie["name"]: cookie["value"] for cookie in cookies}
        self.seconds = 0.0

    def ask(self, path, body=None, headers=None):
        """GETs, or POSTs `body` as JSON (bytes are JSON already), and returns the reply's text."""
        headers = {"Accept-Encoding": "gzip", **(headers or {})}
        if body is not None:
            headers["Content-Type"] = "application/json"
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
        with self._timed(path, body, headers) as reply:
            content = reply.read()
        text = (gzip.decompress(content) if reply.getheader("Content-Encoding") == "gzip" else content).decode()
        assert reply.status < 300, f"{path} answered {reply.status}: {text[:300]}"
        return text

    def download(self, path, file, headers):
        with file.open("wb") as out, self._timed(path, None, headers) as reply:
            assert reply.status == 200, f"{path} answered {reply.status}"
            shutil.copyfileobj(reply, out, 2**20)

    @contextmanager
    def _timed(self, path, body, headers):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            began = time.perf_counter()
            connection.request("GET" if body is None else "POST", path, body, {"Cookie": cookie, **headers})
            yield connection.getresponse()
            self.seconds += time.perf_counter() - began
