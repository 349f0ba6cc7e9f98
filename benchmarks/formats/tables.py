"""Rows from CSV, TSV, xlsx or JSON Lines, as people and spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from benchmarks.formats.head import read_head
from benchmarks.formats.json_lines import numbered_lines
from benchmarks.formats.json_stream import MAX_RECORD_CHARACTERS, records
from benchmarks.formats.messages import as_text
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.text_lines import text_lines
from benchmarks.formats.workbooks import open_sheets

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_MAX_SEPARATORS = 4_000_000  # in one row; a short cell takes twenty times its text in memory
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_Numbered = Iterator[tuple[int, list[str]]]

csv.field_size_limit(MAX_RECORD_CHARACTERS)


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it; in JSON Lines, the line."""
    cells: dict[str, str]
    """Every wanted column under the name it was asked by, "" where the file lacks it. Cells are not stripped."""


def rows(file: SourceFile, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows that are not empty, below the first row that has all the required headers."""
    try:
        head = read_head(file)
    except OSError as error:
        raise BadFile(file, f"cannot be read ({error.strerror}).") from error
    if not head.text.strip():
        raise BadFile(file, "is empty.")
    if head.data.startswith(_OLD_EXCEL):
        raise BadFile(file, "is an xls or password-protected workbook; save it as plain xlsx or CSV.")
    if head.data.startswith(_ZIP):
        return _workbook_rows(file, required, optional)
    if head.object_keys:
        return _json_rows(file, numbered_lines(file, dict[str, Any]), required, optional)
    if head.record_keys:
        return _json_rows(file, enumerate(records(file, dict[str, Any]), 1), required, optional)
    separator, header = _nearest_header(head.text, required)
    if _lacking(header, required):
        raise _no_header(file, header, required)
    table = _csv_rows(file, separator)
    return _below(file, _find_header(table, required), table, [*required, *optional], ragged_is_fault=True)


def has_columns(text: str, required: Sequence[str]) -> bool:
    """Whether the start of a file is a CSV or TSV table with these headers."""
    return not _lacking(_nearest_header(text, required)[1], required)


def _plain(header: str) -> str:
    return header.strip().casefold()


def _lacking(header: Iterable[str], required: Sequence[str]) -> list[str]:
    present = set(map(_plain, header))
    return [name for name in required if _plain(name) not in present]


def _find_header(table: _Numbered, required: Sequence[str]) -> list[str]:
    """Reads up to the header. Without one, returns the row that is most like it."""
    nearest: list[str] = []
    for _, cells in islice(table, _HEADER_WITHIN):
        if not _lacking(cells, required):
            return cells
        nearest = min(nearest, cells, key=lambda row: _distance(row, required))
    return nearest


def _distance(header: list[str], required: Sequence[str]) -> tuple[int, int]:
    return len(_lacking(header, required)), -len(header)


def _nearest_header(text: str, required: Sequence[str]) -> tuple[str, list[str]]:
    headers = {}
    for separator in _SEPARATORS:
        table = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        headers[separator] = _find_header(enumerate(table), required)
        if not _lacking(headers[separator], required):
            break
    return min(headers.items(), key=lambda pair: _distance(pair[1], required))


def _no_header(file: SourceFile, nearest: Iterable[str], required: Sequence[str], place: str = "") -> BadFile:
    lacking = " or ".join(map(repr, _lacking(nearest, required)))
    return BadFile(file, f"has no column {lacking}{place}; it needs the columns {', '.join(required)}.")


def _positions(file: SourceFile, header: Sequence[str], wanted: Sequence[str]) -> dict[str, int]:
    """Letter case counts only between headers, or wanted names, that differ in nothing else."""
    exact = {name.strip() for name in header} & set(wanted)
    positions = {}
    for name in wanted:
        found = [n for n, cell in enumerate(header) if cell.strip() == name] or [
            n for n, cell in enumerate(header) if _plain(cell) == _plain(name) and cell.strip() not in exact
        ]
        if len(found) > 1:
            raise BadFile(file, f"has {len(found)} columns named {name!r}; keep one.")
        if found:
            positions[name] = found[0]
    return positions


def _below(
    file: SourceFile, header: list[str], table: _Numbered, wanted: list[str], *, ragged_is_fault: bool = False
) -> Iterator[Row]:
    positions = _positions(file, header, wanted).items()
    absent, width = dict.fromkeys(wanted, ""), len(header)
    for number, cells in table:
        if cells == header or not any(map(str.strip, cells)):  # joined files repeat the header
            continue
        if ragged_is_fault and any(map(str.strip, cells[width:])):
            raise BadFile(file, f"has more cells in row {number} than headers; quote a cell that holds the separator.")
        cells += [""] * (width - len(cells))
        yield Row(number, absent | {name: cells[position] for name, position in positions})


def _csv_rows(file: SourceFile, separator: str) -> _Numbered:
    number = separators = 0

    def lines() -> Iterator[str]:
        nonlocal separators
        for line in text_lines(file, newline=""):
            separators += line.count(separator)
            if separators > _MAX_SEPARATORS:
                raise BadFile(file, f"is over the limit of {_MAX_SEPARATORS:,} separators in row {number + 1}.")
            yield line

    table = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(table, 1):
            separators = 0
            yield number, cells
    except csv.Error as error:
        raise BadFile(file, f"is cut off or wrongly quoted in row {number + 1} ({error}).") from error


def _workbook_rows(file: SourceFile, required: Sequence[str], optional: Sequence[str]) -> Iterator[Row]:
    with open_sheets(file) as sheets:
        tables = {name: enumerate(sheet, 1) for name, sheet in sheets.items()}
        headers = {name: _find_header(table, required) for name, table in tables.items()}
        fitting = [name for name, header in headers.items() if not _lacking(header, required)]
        if not fitting:
            raise _no_header(file, min(headers.values(), key=lambda h: _distance(h, required), default=[]), required)
        if len(fitting) > 1:
            raise BadFile(file, f"has such a table in both {fitting[0]!r} and {fitting[1]!r}; keep one sheet.")
        yield from _below(file, headers[fitting[0]], tables[fitting[0]], [*required, *optional])
    file.on_read(file.path.stat().st_size)


def _json_rows(
    file: SourceFile, numbered: Iterable[tuple[int, dict[str, Any]]], required: Sequence[str], optional: Sequence[str]
) -> Iterator[Row]:
    wanted = [*required, *optional]
    absent = dict.fromkeys(wanted, "")
    header: list[str] = []
    keys: dict[str, str] = {}
    for number, record in numbered:
        if not record:
            continue
        if header != list(record):
            header = list(record)
            if _lacking(header, required):
                raise _no_header(file, header, required, f" in row {number}")
            keys = {name: header[position] for name, position in _positions(file, header, wanted).items()}
        yield Row(number, absent | {name: as_text(record[key]) for name, key in keys.items()})
