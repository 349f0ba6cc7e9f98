"""Reading much, in constant memory, from one moment of the database."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from django.db import connection, transaction
from django.db.models import QuerySet

from harnesslab import bulk

_CHUNK = 1 << 18


@contextmanager
def snapshot() -> Iterator[None]:
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost:
            bulk.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        bulk.execute("SET LOCAL jit = off")  # compiling takes longer than these queries do
        yield


@contextmanager
def streamed(rows: QuerySet[Any, Any]) -> Iterator[Iterator[tuple[Any, ...]]]:
    """A `values_list`, row by row and in binary. No other query can run meanwhile; leaving early cancels it."""
    statement, parameters = rows.query.sql_with_params()
    with psycopg.Cursor(connection.connection) as cursor:
        stream: Any = cursor.stream(statement.encode(), parameters, binary=True)
        with closing(stream):
            yield stream


def chunks(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Few large writes in place of many small ones."""
    held, size = [], 0
    for line in lines:
        held.append(line)
        size += len(line)
        if size >= _CHUNK:
            yield b"".join(held)
            held, size = [], 0
    if held:
        yield b"".join(held)
