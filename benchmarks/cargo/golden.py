"""A golden item: a question, a reference answer about some other case, and the procedure that the answer shows."""

from typing import Literal

from msgspec import Struct

from benchmarks.cargo.rows import checked_rows
from benchmarks.formats.reading import SourceFile

MOST_GOLDEN = 5_000
PointKind = Literal["step", "condition", "constant"]


class Point(Struct, omit_defaults=True):
    """One part of a procedure, worded so that it holds for any case."""

    kind: PointKind
    text: str
    value: str = ""
    """For a constant, its figure and unit: "30 days", "$25", "15%"."""


class Golden(Struct, omit_defaults=True):
    id: str
    question: str
    reference: str
    points: list[Point] = []
    """Its split, by a model or a lead. While it is empty, `splitting.points_of` splits by rule."""


def read_golden(file: SourceFile) -> list[Golden]:
    rows = checked_rows(file, ("id", "question", "reference"), filled=("question", "reference"), most=MOST_GOLDEN)
    return [Golden(row.cells["id"], row.cells["question"], row.cells["reference"]) for row in rows]
