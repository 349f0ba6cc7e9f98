"""The CSV files that the harness is given: a few cases, from files as the importer reads them."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.formats.head import read_head
from benchmarks.formats.mcp_atlas.sheets import HISTORY, TASK_COLUMNS, Row, header_of, kind_of, rows_of
from benchmarks.formats.reading import SourceFile
from harnesslab.errors import Refusal

Cells = dict[str, str]
_PADDING = "ERROR: padding"


def cases_in(path: Path) -> tuple[str, ...]:
    return tuple(dict.fromkeys(row.case for row in rows_of(SourceFile(path, path.name))))


def chosen(paths: Sequence[Path], cases: Sequence[str], *kinds: str) -> list[Row]:
    """Each case's first row in the files of these kinds."""
    found: dict[str, Row] = {}
    for row in _rows(paths, kinds):
        if row.case in cases:
            found.setdefault(row.case, row)
            if len(found) == len(cases):
                return [found[case] for case in cases]
    missing = next(case for case in cases if case not in found)
    raise Refusal(f"The harness's {' and '.join(kinds)} files hold no row for {missing}.")


def write(path: Path, tasks: list[Row]) -> None:
    _write(path, [_task(row) for row in tasks])


def write_for_scorer(paths: Sequence[Path], cases: Sequence[str], claims: Path, answers: Path) -> None:
    """Adds a row of padding, which the scorer takes for a failed task and asks no judge about.

    Without it, pandas reads a column of empty or numeric answers as numbers, and the scorer fails.
    """
    attempts = chosen(paths, cases, "scored", "output")
    defined = [row if row.cells["GTFA_CLAIMS"] else chosen(paths, [row.case], "tasks")[0] for row in attempts]
    for path, table in (claims, list(map(_task, defined))), (answers, list(map(_answer, attempts))):
        _write(path, [*table, {column: _PADDING for row in table for column in row}])


def copy_without_padding(scored: Path, copy: Path) -> None:
    with scored.open(newline="", encoding="utf-8") as source:
        _write(copy, [row for row in csv.DictReader(source) if row["TASK"] != _PADDING])


def _rows(paths: Sequence[Path], kinds: Sequence[str]) -> Iterator[Row]:
    for path in paths:
        file = SourceFile(path, path.name)
        if kind_of(header_of(read_head(file))) in kinds:
            yield from rows_of(file)


def _task(row: Row) -> Cells:
    return {"TASK": row.case} | {column: row.cells[column] for column in TASK_COLUMNS}


def _answer(row: Row) -> Cells:
    conversation = {"agent_trajectory" if row.summary_column else HISTORY: row.cells[row.summary_column or HISTORY]}
    return {"task_id": row.case, **conversation, "errors": row.cells["errors"], "response": row.answer}


def _write(path: Path, table: list[Cells]) -> None:
    with path.open("w", newline="", encoding="utf-8") as target:
        writer = csv.DictWriter(target, list(dict.fromkeys(column for row in table for column in row)))
        writer.writeheader()
        writer.writerows(table)
