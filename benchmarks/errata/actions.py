"""Adding versions. Every run that they touch is examined again."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from django.db import transaction

from benchmarks import codec
from benchmarks.actions.examining import start_examining
from benchmarks.actions.importing import lock_imports
from benchmarks.errata.models import Erratum
from benchmarks.errata.shapes import Correction, Definition, Row, same
from benchmarks.models import Run
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.text import counted, storable


class Added(NamedTuple):
    versions: int
    known: int
    runs: list[Run]

    def __str__(self) -> str:
        added = counted(self.versions, "erratum", "errata")
        return f"Added {added}, touching {counted(len(self.runs), 'run')}; {self.known:,} known already."


def problem_with(row: Row) -> str:
    if not row.reason.strip():
        return "A reason is needed."
    if any(storable(text) != text for text in (*row.definition, row.reason)):
        return "The text holds a character that cannot be stored."
    if (row.kind == "corrected") != (row.expected is not None):
        return "A correction needs `expected`, and no other kind takes it."
    if row.expected is not None:
        if codec.encode(row.expected) == codec.encode(row.was):
            return "The expected outcome is unchanged."
        if any(not 1 <= (1 if call.turn is None else call.turn) <= 1_000 for call in row.expected.calls):
            return "A call's turn is a number from 1 to 1,000."
        try:
            msgspec.convert(row.expected.extra.get("reward_basis", []), list[str])
        except msgspec.ValidationError:
            return "`reward_basis` is a list of names."
    return ""


@transaction.atomic
def revise(user: User | None, row: Row, versions_seen: int) -> Added:
    lock_imports()
    history = list(Erratum.objects.of(row.definition))
    if problem := problem_with(row):
        raise Refusal(problem)
    if history and _says(history[-1], row):
        return Added(0, 1, [])
    if len(history) != versions_seen:
        raise Refusal("Someone has changed this erratum meanwhile; read its history, then save again.")
    if row.kind == "withdrawn" and (not history or history[-1].kind == "withdrawn"):
        raise Refusal("There is no erratum to withdraw.")
    return _add(user, [row], 0)


@transaction.atomic
def add_all(user: User | None, rows: Sequence[Row]) -> Added:
    """A row that any version here already says is skipped, so an old file does not undo a later decision."""
    first: dict[Definition, int] = {}
    for number, row in enumerate(rows, 1):
        if problem := problem_with(row):
            raise Refusal(f"Erratum {number}: {problem} Nothing was added.")
        if first.setdefault(row.definition, number) != number:
            raise Refusal(f"Erratum {number} is about the same case as {first[row.definition]}. Nothing was added.")
    lock_imports()
    history = defaultdict(list)
    for version in Erratum.objects.filter(digest__in={row.digest for row in rows}):
        history[version.definition].append(version)
    new = [row for row in rows if not any(_says(version, row) for version in history[row.definition])]
    return _add(user, new, len(rows) - len(new))


def _says(version: Erratum, row: Row) -> bool:
    stored = codec.unpack(_packed(row), Correction).expected
    return (version.kind, version.reason) == (row.kind, row.reason) and same(version.correction.expected, stored)


def _packed(row: Row) -> bytes:
    return codec.pack(Correction(row.was, row.expected))


def _add(user: User | None, rows: Sequence[Row], known: int) -> Added:
    Erratum.objects.bulk_create(
        Erratum(**row.definition._asdict(), kind=row.kind, reason=row.reason, packed=_packed(row), created_by=user)
        for row in rows
    )
    touched = Run.objects.filter(
        benchmark__in={row.benchmark for row in rows},
        entries__case__in={row.case for row in rows},
        entries__trajectory__case_digest__in={bytes.fromhex(row.digest) for row in rows},
    )
    runs = list(Run.objects.filter(pk__in=touched.values("pk")).order_by("pk"))
    for run in runs:
        start_examining(run)
    return Added(len(rows), known, runs)
