"""The lossless export: a header, one record a line, and a last line that counts them."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import Any

import msgspec
from django.db.models import BinaryField, F, Field, Func, QuerySet, TextField, Value
from django.utils import timezone

from adjudication.exchange.catalogue import RECORD_TYPES, rows_of
from adjudication.exchange.models import person_name
from adjudication.exchange.record_type import RecordType, is_person
from adjudication.exchange.snapshot import chunks, snapshot, streamed
from benchmarks import codec
from benchmarks.formats.export import MARK, VERSION
from benchmarks.models import Run

_encoder = msgspec.json.Encoder()


def json_lines(runs: QuerySet[Run] | None) -> Generator[bytes, None, None]:
    with snapshot():
        yield _line({"type": "header", MARK: VERSION, "exported_at": timezone.now()})
        counts = {}
        for kind in RECORD_TYPES:
            columns = [_exported(kind, one, Run.objects.all() if runs is None else runs) for one in kind.fields]
            counts[kind.name] = 0
            with streamed(rows_of(kind, runs).values_list("pk", *columns)) as rows:
                yield from chunks(_lines(kind, rows, counts))
        yield _line({"type": "end", "records": counts})


def _exported(kind: RecordType, one: Field[Any, Any], runs: QuerySet[Run]) -> Any:
    if one.name in kind.instead:
        return kind.instead[one.name](runs)
    if is_person(one):
        return person_name(kind.model, one.name)
    if isinstance(one, BinaryField) and not kind.is_packed(one):
        return Func(F(one.name), Value("hex"), function="encode", output_field=TextField())
    return one.attname


def _lines(kind: RecordType, rows: Iterator[tuple[Any, ...]], counts: dict[str, int]) -> Iterator[bytes]:
    names = ["type", "id", *map(kind.name_of, kind.fields)]
    for row in rows:
        record: dict[str, Any] = dict(zip(names, (kind.name, *row), strict=True))
        if kind.packed:  # spliced in as stored, never parsed
            record[kind.packed[0]] = msgspec.Raw(codec.decompress(record[kind.packed[0]]))
        counts[kind.name] += 1
        yield _line(record)


def _line(record: dict[str, Any]) -> bytes:
    return _encoder.encode(record) + b"\n"
