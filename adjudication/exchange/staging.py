"""Reads an export into temporary tables, one for each record type. Nothing of the site changes until it is whole."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from typing import Any, Union

import msgspec

from adjudication.exchange.catalogue import BY_MODEL, RECORD_TYPES
from adjudication.exchange.record_type import RecordType, is_person, target_of
from adjudication.exchange.schema import column_type, converters, line_struct
from benchmarks.formats.export import MARK, VERSION
from benchmarks.formats.json_stream import MAX_BRACKETS, too_crowded
from benchmarks.formats.reading import BadFile, SourceFile
from harnesslab import bulk

LONGEST_LINE = 200_000_000
_MOST_BRACKETS = 3 * MAX_BRACKETS  # a stored record can have more than its source had
_CUT_OFF = "this export is cut off, so none of it was imported; export it again."


class _End(msgspec.Struct, tag="end", tag_field="type"):
    records: dict[str, int]


def staged(kind: RecordType) -> str:
    """The table of its lines. Their numbers are still the file's."""
    return f"export_{kind.name}"


def matched(kind: RecordType) -> str:
    """The table that gives each line (`source`) its row on this site (`here`), which is `fresh` if yet to be made."""
    return f"export_{kind.name}_here"


def resolved(kind: RecordType) -> str:
    """A subquery of its lines as rows of this site. A reference to something outside the export is null."""
    columns, joins = ["m.source", "m.here", "m.fresh", "m.gained"], [f"LEFT JOIN {matched(kind)} m ON m.source = s.id"]
    for number, one in enumerate(kind.fields):
        if target := target_of(one):
            if target in BY_MODEL:
                joins.append(f'LEFT JOIN {matched(BY_MODEL[target])} m{number} ON m{number}.source = s."{one.column}"')
            columns.append(f'{f"m{number}.here" if target in BY_MODEL else "NULL::bigint"} AS "{one.column}"')
        else:
            columns.append(f'{"NULL::bigint" if is_person(one) else f"s.{kind.column(one.name)}"} AS "{one.column}"')
    return f"(SELECT s.id, {', '.join(columns)} FROM {staged(kind)} s {' '.join(joins)})"


@cache
def _structs() -> dict[type, RecordType]:
    return {line_struct(kind): kind for kind in RECORD_TYPES}


def _columns(kind: RecordType) -> dict[str, str]:
    return {"id": "bigint"} | {str(one.column): column_type(one) for one in kind.fields}


def stage(file: SourceFile) -> None:
    for kind in RECORD_TYPES:
        declared = ", ".join(f'"{name}" {sort}' for name, sort in _columns(kind).items())
        bulk.execute(
            f"""DROP TABLE IF EXISTS pg_temp.{staged(kind)}, pg_temp.{matched(kind)};
                CREATE TEMP TABLE {staged(kind)} ({declared}, PRIMARY KEY (id)) ON COMMIT DROP;
                CREATE TEMP TABLE {matched(kind)} (source bigint PRIMARY KEY, here bigint, fresh boolean,
                    gained boolean DEFAULT false, ahead boolean DEFAULT false) ON COMMIT DROP"""
        )
    for kind, rows in groupby(_rows(file), key=lambda pair: pair[0]):
        bulk.copy_rows(staged(kind), _columns(kind), (row for _, row in rows))
    bulk.execute(f"ANALYZE {', '.join(map(staged, RECORD_TYPES))}")
    _refuse_loose_ends(file)


def _lines(file: SourceFile) -> Iterator[tuple[int, str]]:
    with file.path.open("rb") as start:
        encoding = json.detect_encoding(start.read(4))
    with file.path.open(encoding=encoding) as text:
        try:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
                if len(line) == LONGEST_LINE:
                    raise BadFile(file, f"line {number:,} is longer than {LONGEST_LINE:,} characters.")
                if too_crowded(line, _MOST_BRACKETS):
                    raise BadFile(file, f"line {number:,} has more than {_MOST_BRACKETS:,} opening brackets.")
                file.on_read(len(line))
                if not line.isspace():
                    yield number, line
        except UnicodeError as error:
            raise BadFile(file, "this export is cut off or is not UTF-8, so none of it was imported.") from error


def _rows(file: SourceFile) -> Iterator[tuple[RecordType, list[Any]]]:
    kinds, counts, lines = _structs(), Counter[str](), _lines(file)
    decoder: Any = msgspec.json.Decoder(Union[(*kinds, _End)])
    converting = {kind: converters(kind).items() for kind in RECORD_TYPES}
    number, line = next(lines)
    try:
        if (version := msgspec.json.decode(line, type=dict).get(MARK)) != VERSION:
            raise BadFile(file, f"it is an export of version {version!r:.20}, and this site reads version {VERSION}.")
        for number, line in lines:
            record = decoder.decode(line)
            if isinstance(record, _End):
                if Counter(record.records) != counts:
                    raise BadFile(file, "its last line counts other records than it holds, so none was imported.")
                if next(lines, None):
                    raise BadFile(
                        file, f"it goes on after its end in line {number:,}; keep each export in its own file."
                    )
                return
            kind, row = kinds[type(record)], list(msgspec.structs.astuple(record))
            for place, convert in converting[kind]:
                row[place] = None if row[place] is None else convert(row[place])
            counts[kind.name] += 1
            yield kind, row
    except (msgspec.DecodeError, RecursionError) as error:
        if line.endswith("\n"):
            raise BadFile(file, f"line {number:,} is damaged or from a newer version ({error!s:.200}).") from error
    raise BadFile(file, _CUT_OFF)


def _refuse_loose_ends(file: SourceFile) -> None:
    for kind in RECORD_TYPES:
        for one in kind.fields:
            if (target := BY_MODEL.get(target_of(one))) and not one.null:
                loose = f'NOT EXISTS (SELECT FROM {staged(target)} t WHERE t.id = s."{one.column}")'
                if found := bulk.query(f"SELECT id FROM {staged(kind)} s WHERE {loose} LIMIT 1"):
                    raise BadFile(file, f"{kind.name} {found[0][0]} names a {one.name} that the export does not hold.")
