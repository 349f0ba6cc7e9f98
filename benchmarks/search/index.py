"""Writes and reads the index: for each span of trajectory ids, sorted keys with a bitmap each."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import psycopg
from django.db import connection, transaction

from benchmarks import codec
from benchmarks.models import SearchBacklog, SearchBlock, SearchSegment
from benchmarks.models.search import SPAN
from benchmarks.search.keys import keys_of
from benchmarks.search.query import Probe
from benchmarks.search.text import JOINERS, Transcript
from harnesslab import bulk

Bitmaps = dict[int, int]
"""A set of trajectories: for each span, a number with one bit for each of its ids."""

_SPAN_LOCK = 0x484C_0002
_BITMAP_BYTES = SPAN // 8
_BLOCK_KEYS = 96
_SEGMENT_KEYS = 300_000
_RECORDS_AT_ONCE = 32
_AFTER_ALL = b"\xff"  # never part of UTF-8


@transaction.atomic
def rebuild(span: int, progress: Callable[[float], None] = lambda fraction: None) -> None:
    """Does nothing if the span is up to date. A change that arrives meanwhile stays in the backlog."""
    bulk.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_SPAN_LOCK, span])
    if not SearchBacklog.objects.filter(span=span).delete()[0]:
        return
    SearchSegment.objects.filter(span=span).delete()
    holders: defaultdict[bytes, int] = defaultdict(int)
    for first in range(span * SPAN, (span + 1) * SPAN, _RECORDS_AT_ONCE):
        progress(first % SPAN / SPAN)
        for pk, packed in packed_records(range(first, first + _RECORDS_AT_ONCE)).items():
            bit = 1 << pk % SPAN
            for key in keys_of(codec.unpack(packed, Transcript)):
                holders[key] |= bit
            if len(holders) > _SEGMENT_KEYS:
                _write_segment(span, holders)
                holders.clear()
    if holders:
        _write_segment(span, holders)


def packed_records(ids: Sequence[int]) -> dict[int, bytes]:
    """In binary: Django's cursors would have Postgres spell each record in hexadecimal."""
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        statement = "SELECT id, packed FROM benchmarks_trajectory WHERE id = ANY(%s::bigint[])"
        return dict(cursor.execute(statement, [list(ids)], binary=True).fetchall())


def _write_segment(span: int, holders: dict[bytes, int]) -> None:
    segment = SearchSegment.objects.create(span=span)
    ordered = sorted(holders)

    def blocks() -> Iterator[tuple[int, bytes, bytes]]:
        for start in range(0, len(ordered), _BLOCK_KEYS):
            keys = ordered[start : start + _BLOCK_KEYS]
            bitmaps = b"".join([holders[key].to_bytes(_BITMAP_BYTES) for key in keys])
            yield segment.pk, keys[0], codec.compress(b" ".join(keys) + b"\n" + bitmaps)

    bulk.insert(SearchBlock, ("segment_id", "first", "packed"), blocks())


def holding(probes: Iterable[Probe]) -> Bitmaps:
    """The trajectories that answer every probe."""
    asked = list(dict.fromkeys(probes))
    found: list[Bitmaps] = [defaultdict(int) for _ in asked]
    # OFFSET 0 keeps this an index lookup for each segment, whatever the planner believes of a new table.
    for number, span, packed in bulk.query(
        """SELECT p.number, s.span, b.packed
           FROM unnest(%s::bytea[], %s::bytea[]) WITH ORDINALITY p(low, high, number), benchmarks_searchsegment s,
           LATERAL (
               SELECT packed FROM benchmarks_searchblock
               WHERE segment_id = s.id AND first < p.high AND first >= coalesce(
                   (SELECT first FROM benchmarks_searchblock
                    WHERE segment_id = s.id AND first <= p.low ORDER BY first DESC LIMIT 1), '')
               OFFSET 0) b""",
        [[probe.start for probe in asked], [probe.start + _AFTER_ALL for probe in asked]],
    ):
        found[number - 1][span] |= _answer(packed, asked[number - 1])
    common = found.pop()
    for other in found:
        common = {span: bits & other[span] for span, bits in common.items()}
    return {span: bits for span, bits in common.items() if bits}


def _answer(packed: bytes, probe: Probe) -> int:
    listed, _, bitmaps = codec.decompress(packed).partition(b"\n")
    keys = listed.split()
    bits = 0
    for at in range(bisect_left(keys, probe.start), bisect_left(keys, probe.start + _AFTER_ALL)):
        if not probe.whole or keys[at][len(probe.start) : len(probe.start) + 1] in JOINERS.encode():
            bits |= int.from_bytes(bitmaps[at * _BITMAP_BYTES : (at + 1) * _BITMAP_BYTES])
    return bits


def newest_first(bitmaps: Bitmaps) -> Iterator[int]:
    for span, bits in sorted(bitmaps.items(), reverse=True):
        while bits:
            offset = bits.bit_length() - 1
            yield span * SPAN + offset
            bits ^= 1 << offset


def among(bitmaps: Bitmaps, ids: Iterable[int]) -> list[int]:
    return [pk for pk in ids if bitmaps.get(pk // SPAN, 0) >> pk % SPAN & 1]
