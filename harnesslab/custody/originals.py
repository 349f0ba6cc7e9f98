"""The stored originals, and the lock that keeps them in place while they are read."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.storage import default_storage
from django.db import connection

from harnesslab import bulk
from harnesslab.custody.archive import CHUNK, Content
from harnesslab.storage import original_name

_TABLE = "benchmarks_artifact"
_READING_LOCK = 0x484C_0B0C


def listed() -> list[Content]:
    if _TABLE not in connection.introspection.table_names():
        return []
    return [Content(*row) for row in bulk.query(f"SELECT sha256, size FROM {_TABLE} ORDER BY 1")]


def chunks(original: Content) -> Iterator[bytes]:
    with default_storage.open(original_name(original.sha256)) as stored:
        yield from stored.chunks(CHUNK)


def fault(original: Content) -> str:
    """What is wrong with the stored file, or nothing."""
    digest, size = hashlib.sha256(), 0
    try:
        for chunk in chunks(original):
            digest.update(chunk)
            size += len(chunk)
    except FileNotFoundError:
        return "it is missing"
    except OSError as error:
        return f"it cannot be read ({error.strerror})"
    if size != original.size:
        return f"it has {size:,} bytes and should have {original.size:,}"
    return "" if digest.hexdigest() == original.sha256 else "its content has changed"


@contextmanager
def held_in_place() -> Iterator[None]:
    """Enter before taking a snapshot, and every original that the snapshot lists stays in storage."""
    bulk.execute("SELECT pg_advisory_lock_shared(%s)", [_READING_LOCK])
    try:
        yield
    finally:
        if connection.is_usable():
            bulk.execute("SELECT pg_advisory_unlock_shared(%s)", [_READING_LOCK])


def wait_for_readers() -> None:
    """Call in the transaction that removes originals from storage."""
    bulk.execute("SELECT pg_advisory_xact_lock(%s)", [_READING_LOCK])
