import gzip
import http.client
import json
import time
from urllib.parse import urlsplit


class Client:
    """Asks one product over loopback, and adds up in `seconds` the time spent waiting for it."""

    def __init__(self, url, cookies=()):
        self.port = urlsplit(url).port
        self.cookies = {cookie["name"]: cookie["value"] for cookie in cookies}
        self.seconds = 0.0

    def ask(self, path, body=None, headers=None):
        """GETs, or POSTs `body` as JSON, and returns the reply's text."""
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Cookie": cookie, "Accept-Encoding": "gzip", **(headers or {})}
        if body is not None:
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=900)
        try:
            began = time.perf_counter()
            connection.request("GET" if body is None else "POST", path, body, headers)
            reply = connection.getresponse()
            content = reply.read()
            self.seconds += time.perf_counter() - began
        finally:
            connection.close()
        text = (gzip.decompress(content) if reply.getheader("Content-Encoding") == "gzip" else content).decode()
        assert reply.status < 300, f"{path} answered {reply.status}: {text[:300]}"
        return text
