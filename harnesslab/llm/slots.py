"""An endpoint's limit on requests at once, over every process that shares the database.

A slot is a Postgres advisory lock, so a process that dies gives its slots back.
"""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import connection

from harnesslab.jobs.kinds import Live

_POLL_SECONDS = 0.01
_SLOT_LOCKS = 0x484D << 48


class Slots:
    def __init__(self, endpoint: str, count: int) -> None:
        first = _SLOT_LOCKS | zlib.crc32(endpoint.encode()) << 16
        self._not_mine = set(range(first, first + count))  # a session could take its own lock twice
        self._session: psycopg.Connection[Any] | None = None
        self._lock, self._front_of_queue = threading.Lock(), threading.Lock()

    @contextmanager
    def one(self, live: Live) -> Iterator[None]:
        while not self._front_of_queue.acquire(timeout=0.25):
            live.check()
        try:
            live.check()
            while (slot := self._take()) is None:
                live.stop.wait(_POLL_SECONDS)
                live.check()
        finally:
            self._front_of_queue.release()
        try:
            yield
        finally:
            self._give_back(slot)

    def close(self) -> None:
        with self._lock:
            if self._session:
                self._session.close()

    def _take(self) -> int | None:
        with self._lock:
            if not self._not_mine:
                return None
            if not self._session or self._session.closed:
                self._session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
            row = self._session.execute(
                "SELECT slot FROM unnest(%s::bigint[]) slot WHERE pg_try_advisory_lock(slot) LIMIT 1",
                ["{" + ",".join(map(str, self._not_mine)) + "}"],
            ).fetchone()
            if row:
                self._not_mine.remove(row[0])
            return row[0] if row else None

    def _give_back(self, slot: int) -> None:
        with self._lock, suppress(psycopg.OperationalError):  # a lost session holds no lock
            self._not_mine.add(slot)
            if self._session:
                self._session.execute("SELECT pg_advisory_unlock(%s)", [slot])
