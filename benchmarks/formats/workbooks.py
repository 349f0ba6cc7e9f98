"""The cells of an xlsx workbook, as text."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any
from xml.parsers import expat

from benchmarks.formats.json_stream import MAX_NESTING
from benchmarks.formats.reading import BadFile, SourceFile

MAX_UNPACKED_BYTES = 200_000_000
_MAX_ROWS = 1_048_576
_MAX_COLUMNS = 500
_MAX_PARTS_OF_ROW = 100_000  # Excel's widest row has 16,384 cells, each of a few elements
_TOO_WIDE = f"has more than {_MAX_ROWS:,} rows or {_MAX_COLUMNS} columns."


@contextmanager
def open_sheets(file: SourceFile) -> Iterator[dict[str, Iterator[list[str]]]]:
    """Each sheet's rows, by the sheet's name. A formula gives its saved value."""
    import openpyxl

    with file.path.open("rb") as source:
        with _faults_refused(file), warnings.catch_warnings(action="ignore"):
            # zipfile never unpacks more than a member declares
            archive = zipfile.ZipFile(source)
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise BadFile(file, f"unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV.")
            for name in archive.namelist():
                with archive.open(name) as member:
                    _check_shape(file, member)
            book = openpyxl.load_workbook(source, read_only=True, data_only=True, keep_links=False)
        yield {sheet.title: _rows(file, sheet) for sheet in book.worksheets}


def _check_shape(file: SourceFile, member: IO[bytes]) -> None:
    """openpyxl builds a whole row, however deep or wide, before any of it can be looked at."""
    limits: list[int] = [0]  # for each open element, the count of elements at which its row is too wide
    count = 0

    def opened(name: str, _: object) -> None:
        nonlocal count
        count += 1
        limit = limits[-1] or (count + _MAX_PARTS_OF_ROW if name.rpartition(":")[2] == "row" else 0)
        limits.append(limit)
        if len(limits) > MAX_NESTING:
            raise BadFile(file, f"is nested more than {MAX_NESTING} levels deep.")
        if 0 < limit < count:
            raise BadFile(file, _TOO_WIDE)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = opened, lambda _: limits.pop()
    with suppress(expat.ExpatError):  # a picture, or damage that openpyxl will find
        parser.ParseFile(member)


def _rows(file: SourceFile, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs declare them wrongly
    with _faults_refused(file):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _MAX_ROWS or any(cell is not None for cell in row[_MAX_COLUMNS:]):
                raise BadFile(file, _TOO_WIDE)
            yield ["" if cell is None else str(cell) for cell in row[:_MAX_COLUMNS]]


@contextmanager
def _faults_refused(file: SourceFile) -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip, XML and value parsers raise
        raise BadFile(file, "is damaged or is not an xlsx workbook; save it again as xlsx or CSV.") from error
