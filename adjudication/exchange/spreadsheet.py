"""CSV that a spreadsheet shows as it was meant."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from io import StringIO
from typing import Any

LONGEST_CELL = 32_767
"""Excel's limit, in UTF-16 units."""
CUT = " [cut; the JSON Lines export has all of it]"
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# A spreadsheet that splits on semicolons or tabs starts a cell after each, and a row after each line break.
_FORMULA_WITHIN = re.compile(r'([;\t\r\n][ "]*)(?=[=@]|[+-]\S)')
_PLAIN_NUMBER = re.compile(r"0|[1-9]\d{0,10}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CONVERTED = re.compile(
    rf"[\d($.][\d\s.,:/%()$-]*(?:e[+-]?\d+|[ap]m?)?|{_MONTH}[\s/-]*\d+|\d+[\s/-]*{_MONTH}[\s\d/-]*|true|false",
    re.IGNORECASE,
)
_LONGEST_CONVERTED = 300


def cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S")
    if not isinstance(value, str):
        return value
    text = _FORMULA_WITHIN.sub(r"\1'", value[: LONGEST_CELL + 1].replace("\0", "\ufffd"))
    if _FORMULA.match(text):
        text = f"'{text}"
    elif len(text) <= _LONGEST_CONVERTED and _CONVERTED.fullmatch(text) and not _PLAIN_NUMBER.fullmatch(text):
        return f"{text}\t"  # keeps 007, 1e5 and 3-1 from becoming numbers and dates, and readers strip it
    if len(text) > LONGEST_CELL // 2 and len(units := text.encode("utf-16-le")) > 2 * LONGEST_CELL:
        return units[: 2 * (LONGEST_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT
    return text


def csv_lines(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    yield f"\ufeff{','.join(headings)}\r\n".encode()
    line = StringIO()
    writer = csv.writer(line)
    for row in rows:
        writer.writerow(map(cell, row))
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()
