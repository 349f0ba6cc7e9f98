"""What the readers of golden sets and traces share: ids that are there and distinct, and limits."""

from collections.abc import Iterator, Sequence

from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.tables import Row, rows
from harnesslab.text import storable

LONGEST_ID = 200
LONGEST_TEXT = 50_000
LONGEST_CONTEXT = 1_000_000


def checked_rows(
    file: SourceFile, required: Sequence[str], optional: Sequence[str] = (), *, filled: Sequence[str], most: int
) -> Iterator[Row]:
    """Cells are stripped, and their lines end in LF."""
    seen: dict[str, int] = {}
    for number, raw in rows(file, required, optional):
        cells = {name: storable(cell.replace("\r\n", "\n").strip()) for name, cell in raw.items()}
        for name, cell in cells.items():
            longest = {"id": LONGEST_ID, "context": LONGEST_CONTEXT}.get(name, LONGEST_TEXT)
            if len(cell) > longest:
                raise BadFile(file, f"has more than {longest:,} characters in the {name} of row {number}.")
            if not cell and name in ("id", *filled):
                raise BadFile(file, f"has no {name} in row {number}.")
        if (first := seen.setdefault(cells["id"], number)) != number:
            raise BadFile(file, f"has the id {cells['id']!r} in both row {first} and row {number}.")
        if len(seen) > most:
            raise BadFile(file, f"has more than {most:,} rows; divide it.")
        yield Row(number, cells)
    if not seen:
        raise BadFile(file, "has no rows below its headers.")
