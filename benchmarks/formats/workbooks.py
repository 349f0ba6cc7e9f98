"""The cells of an xlsx workbook, as text."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.formats.reading import BadFile, SourceFile

MAX_UNPACKED_BYTES = 200_000_000
_MAX_ROWS = 1_048_576
_MAX_COLUMNS = 500


@contextmanager
def open_sheets(file: SourceFile) -> Iterator[dict[str, Iterator[list[str]]]]:
    """Each sheet's rows, by the sheet's name. A formula gives its saved value."""
    import openpyxl

    with file.path.open("rb") as source:
        with _faults_refused(file), warnings.catch_warnings(action="ignore"):
            # zipfile never unpacks more than a member declares
            if sum(member.file_size for member in zipfile.ZipFile(source).infolist()) > MAX_UNPACKED_BYTES:
                raise BadFile(file, f"unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV.")
            book = openpyxl.load_workbook(source, read_only=True, data_only=True, keep_links=False)
        yield {sheet.title: _rows(file, sheet) for sheet in book.worksheets}


def _rows(file: SourceFile, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs declare them wrongly
    with _faults_refused(file):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _MAX_ROWS or any(cell is not None for cell in row[_MAX_COLUMNS:]):
                raise BadFile(file, f"has more than {_MAX_ROWS:,} rows or {_MAX_COLUMNS} columns.")
            yield ["" if cell is None else str(cell) for cell in row[:_MAX_COLUMNS]]


@contextmanager
def _faults_refused(file: SourceFile) -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip, XML and value parsers raise
        raise BadFile(file, "is damaged or is not an xlsx workbook; save it again as xlsx or CSV.") from error
