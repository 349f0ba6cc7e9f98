"""Rechecks every original, trajectory and verdict against what was recorded when it was stored."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec
import zstandard
from django.db import transaction
from django.db.models import QuerySet

from benchmarks import codec
from benchmarks.actions.verdicts import VERDICT_COLUMNS, verdict_row
from benchmarks.models import Entry, JudgeCalls, RunFile, Trajectory, Verdict
from harnesslab.custody import originals

Row = TypeVar("Row", Trajectory, Verdict, JudgeCalls)

_ROWS_AT_ONCE = 20  # one record can be tens of megabytes
_UNREADABLE = (zstandard.ZstdError, msgspec.MsgspecError, UnicodeError, MemoryError)


@dataclass
class Damage:
    kind: str
    id: str
    where: str
    fault: str


@dataclass
class Verification:
    originals: int = 0
    trajectories: int = 0
    verdicts: int = 0
    damage: list[Damage] = field(default_factory=list)


def verify() -> Verification:
    found = Verification()
    with originals.held_in_place(), transaction.atomic():
        for original in originals.listed():
            found.originals += 1
            if fault := originals.fault(original):
                uses = RunFile.objects.filter(artifact=original.sha256).values_list("name", "run__name")
                where = "; ".join(f"{name} in {run}" for name, run in uses)
                found.damage.append(Damage("original", original.sha256, where, fault))
        found.trajectories = _check(found, "trajectory", Trajectory.objects.all(), _trajectory_fault)
        found.verdicts = _check(found, "verdict", Verdict.objects.all(), _verdict_fault)
        _check(found, "judge calls", JudgeCalls.objects.all(), _calls_fault)
    return found


def _check(found: Verification, kind: str, rows: QuerySet[Row], fault_of: Callable[[Row], str]) -> int:
    count = 0
    for row in rows.order_by("pk").iterator(_ROWS_AT_ONCE):
        count += 1
        try:
            fault = fault_of(row)
        except _UNREADABLE:
            fault = "its stored record cannot be read"
        if fault:
            found.damage.append(Damage(kind, str(row.pk), _place(row), fault))
    return count


def _trajectory_fault(stored: Trajectory) -> str:
    calls = sum(step.kind == "call" and step.by == "agent" for step in stored.record.steps)
    return "" if calls == stored.calls else f"its record has {calls} calls and should have {stored.calls}"


def _verdict_fault(stored: Verdict) -> str:
    digest = verdict_row(stored.as_record(""))[VERDICT_COLUMNS.index("digest")]
    return "" if digest == stored.digest else "its outcome, score or reason has changed"


def _calls_fault(stored: JudgeCalls) -> str:
    codec.decompress(stored.packed)  # checks the frame's checksum
    return ""


def _place(row: Trajectory | Verdict | JudgeCalls) -> str:
    if isinstance(row, Trajectory):
        return _cases(Entry.objects.filter(trajectory=row))
    verdict = row if isinstance(row, Verdict) else row.verdict
    entries = Entry.objects.filter(trajectory=verdict.trajectory_id, run=verdict.evaluation.run_id)
    return f"{verdict.evaluation.name} on {_cases(entries)}"


def _cases(entries: QuerySet[Entry]) -> str:
    places = entries.values_list("case", "trial", "run__name")
    return "; ".join(f"case {case}, trial {trial} in {run}" for case, trial, run in places)
