"""One attempt at one request, through the official SDK. Only `Client` imports this, since the SDK is slow to load."""

import json
import logging
from dataclasses import dataclass
from typing import Any

import httpx2
import openai

from harnesslab.config import Endpoint

_SHORTEST_KEY = 8
"""Anything shorter is a placeholder such as "none", and hiding it would damage replies."""

logging.getLogger("openai").setLevel(logging.WARNING)  # OPENAI_LOG would print bodies


@dataclass
class Attempt:
    status: int = 0
    """0 where nothing came back."""
    body: str = ""
    fault: str = ""
    retry_after: str = ""


TIMED_OUT = Attempt(fault="The endpoint did not answer in time.")


class Transport:
    def __init__(self, endpoint: Endpoint, key: str) -> None:
        self._key = key
        escaped = json.dumps(key)[1:-1]
        self._spellings = {key, escaped, escaped.replace("/", "\\/")} if len(key) >= _SHORTEST_KEY else set()
        http = httpx2.Client(
            trust_env=False,
            follow_redirects=False,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=endpoint.concurrency),
            event_hooks={"request": [self._set_headers]},
        )
        self._sdk = openai.OpenAI(
            api_key="unused", base_url=endpoint.base_url, timeout=endpoint.timeout, max_retries=0, http_client=http
        )

    def post(self, path: str, content: bytes) -> Attempt:
        try:
            response: Any = self._sdk.post(path, cast_to=httpx2.Response, content=content)
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            return TIMED_OUT
        except openai.APIConnectionError as error:
            return Attempt(fault=f"The endpoint could not be reached ({type(error.__cause__).__name__}).")
        status = response.status_code
        # A refused key is often quoted in part, which no search for it would find.
        body = "" if status == 401 else self.without_key(response.content.decode(errors="replace"))
        fault = "" if status == 200 else f"The endpoint answered with status {status}."
        return Attempt(status, body, fault, response.headers.get("retry-after", ""))

    def without_key(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, "[key]")
        return text

    def close(self) -> None:
        self._sdk.close()

    def _set_headers(self, request: httpx2.Request) -> None:
        """Replaces them all: the SDK adds some from OPENAI_* variables, which were meant for another endpoint."""
        request.headers = httpx2.Headers(
            {
                "Host": request.url.netloc.decode(),
                "User-Agent": "harness-lab",
                "Accept": "application/json",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
                **({"Authorization": f"Bearer {self._key}"} if self._key else {}),
            }
        )
