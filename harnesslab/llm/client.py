import json
import random
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import nullcontext, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, Self, TypeVar

from msgspec import Struct

from harnesslab.config import Endpoint, endpoint_named
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live, Stopped
from harnesslab.llm.messages import Exchange, Message, NoAnswer, Reply, chat_request, decoded, read_reply
from harnesslab.llm.slots import Slots

if TYPE_CHECKING:
    from harnesslab.llm.transport import Attempt

T = TypeVar("T")
Record = list[Exchange] | None
ATTEMPTS = 5
FIRST_BACKOFF = 0.5
LONGEST_WAIT = 600
RELAY_PATIENCE = 3600


class BadEndpoint(Refusal):
    """Its address, key or model is wrong, so no other request would fare better."""


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Billed(Struct):
    usage: _Usage | None = None


class _Vector(Struct):
    index: int
    embedding: list[float]


class _Vectors(Struct):
    data: list[_Vector]


class Client:
    """One for a job's spell of work, shared by its threads.

    Each call raises `NoAnswer`, `BadEndpoint` or `Stopped`, and appends its `Exchange` to `record` however it ends.
    """

    def __init__(self, endpoint: str, model: str, *, relay: tuple[str, str] | None = None) -> None:
        """`relay` is the address and token of a job's relay, which does the queueing and counting itself."""
        from harnesslab.llm.transport import Transport

        self.endpoint = Endpoint(relay[0], timeout=RELAY_PATIENCE) if relay else endpoint_named(endpoint, model)
        self.model = model
        self._transport = Transport(self.endpoint, relay[1] if relay else self.endpoint.key())
        self._slots = None if relay else Slots(endpoint, self.endpoint.concurrency)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._slots:
            self._slots.close()
        self._transport.close()

    def chat(self, messages: Sequence[Message], live: Live, record: Record = None, **options: Any) -> Reply:
        """`options` are those of `chat_request`: tools, temperature and so on."""
        return self.complete(chat_request(self.model, messages, **options), live, record)

    def ask(self, messages: Sequence[Message], shape: type[T], live: Live, record: Record = None, **options: Any) -> T:
        return self.chat(messages, live, record, shape=shape, **options).parsed(shape)

    def complete(self, request: dict[str, Any], live: Live, record: Record = None) -> Reply:
        return read_reply(self._post("/chat/completions", request, live, record))

    def embed(self, texts: Sequence[str], live: Live, record: Record = None) -> list[list[float]]:
        if not texts:
            return []
        request = {"model": self.model, "input": list(texts), "encoding_format": "float"}
        found = decoded(self._post("/embeddings", request, live, record), _Vectors, "The reply holds no embeddings")
        vectors = sorted(found.data, key=lambda vector: vector.index)
        if [one.index for one in vectors] != list(range(len(texts))) or len({len(v.embedding) for v in vectors}) > 1:
            raise NoAnswer("unparseable_reply", "The reply does not hold one embedding of equal size for each text.")
        return [vector.embedding for vector in vectors]

    def _post(self, path: str, request: dict[str, Any], live: Live, record: Record) -> str:
        text = json.dumps(request)
        keyless = self._transport.without_key(text)
        exchange = Exchange(request if keyless == text else json.loads(keyless))
        if record is not None:
            record.append(exchange)
        for number in range(1, ATTEMPTS + 1):
            with self._slots.one(live) if self._slots else nullcontext():
                attempt = self._attempt(path, text.encode(), live)
            exchange.reply = attempt.body
            if not attempt.fault:
                return attempt.body
            exchange.faults.append(attempt.fault)
            if attempt.status in (401, 404) or 300 <= attempt.status < 400:
                raise BadEndpoint(f"{attempt.fault[:-1]}; check its base_url, key and models.")
            passing = attempt.status in (0, 408, 409, 429) or attempt.status >= 500
            pause = max(_seconds(attempt.retry_after), FIRST_BACKOFF * 2 ** (number - 1) * random.uniform(1, 1.5))
            if not passing or number == ATTEMPTS or pause > LONGEST_WAIT:
                break
            live.log(f"{attempt.fault} Trying again in {pause:.1f} s.")
            live.stop.wait(pause)
        raise NoAnswer("endpoint_error", attempt.fault + (f" It was tried {number} times." if number > 1 else ""))

    def _attempt(self, path: str, content: bytes, live: Live) -> "Attempt":
        """On a thread of its own, so that neither a cancel nor the time-out waits for a silent or trickling server."""
        from harnesslab.llm.transport import TIMED_OUT

        future: Future[Attempt] = Future()

        def send() -> None:
            try:
                future.set_result(self._transport.post(path, content))
            except Exception as error:
                future.set_exception(error)

        deadline = time.monotonic() + self.endpoint.timeout
        threading.Thread(target=send, daemon=True).start()
        while not (wait([future], 0.25).done or live.stop.is_set() or time.monotonic() > deadline):
            pass
        attempt = future.result() if future.done() else TIMED_OUT
        if self._slots:
            live.spend(calls=1, tokens=tokens_in(attempt.body))
        if attempt is TIMED_OUT and live.stop.is_set():
            raise Stopped
        return attempt


def tokens_in(body: str) -> int:
    with suppress(NoAnswer):
        if usage := decoded(body, _Billed, "").usage:
            return min(max((usage.prompt_tokens or 0) + (usage.completion_tokens or 0), 0), 10**9)
    return 0


def _seconds(retry_after: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return max(0, float(retry_after))
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
