"""Cases whose wording or reference differs between two runs."""

from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import transaction

from benchmarks import codec
from benchmarks.models import Run, Trajectory
from benchmarks.trajectory import Task
from harnesslab import bulk

MOST_READ = 1_000


class _Defined(msgspec.Struct):
    task: Task = msgspec.field(default_factory=Task)


@dataclass
class Redefined:
    cases: list[dict[str, Any]]
    """Each has its `case`, the `parts` that differ, and a trajectory of run `a` and of run `b`."""
    unread: int
    """Further cases whose hashes differ."""

    @property
    def warning(self) -> str:
        found = f"Cases that the two runs define differently: {len(self.cases):,}." if self.cases else ""
        rest = f"Cases that may differ, past the {MOST_READ:,} that were read: {self.unread:,}." if self.unread else ""
        return f"{found} {rest}".strip()

    def as_data(self) -> dict[str, Any]:
        return {"redefined": [one["case"] for one in self.cases], "definitions_unread": self.unread}


def differing_parts(a: Task, b: Task) -> list[str]:
    """A part that one file lacks is not a difference."""
    ours, theirs = _parts(a), _parts(b)
    return [name.replace("_", " ") for name in ours if name in theirs and ours[name] != theirs[name]]


def _parts(task: Task) -> dict[str, Any]:
    parts = msgspec.to_builtins(task)
    reference = parts.pop("reference", {})
    reference |= reference.pop("extra", {})
    return {name: part for name, part in (parts | {f"reference {k}": v for k, v in reference.items()}).items() if part}


@transaction.atomic
def redefined(a: Run, b: Run) -> Redefined:
    one_each, grouping = ("t.id", "") if (a.size, b.size) == (a.cases, b.cases) else ("min(t.id)", "GROUP BY 2, 1, 3")
    side = f"""(SELECT suite, "case", case_digest, {one_each} AS id FROM benchmarks_entry e
                JOIN benchmarks_trajectory t ON t.id = e.trajectory_id WHERE run_id = %s {grouping})"""
    bulk.work_in_memory()
    rows = bulk.query(
        f"""SELECT "case", array_agg(ARRAY[a.id, b.id] ORDER BY a.id, b.id), count(*) OVER ()
            FROM {side} a JOIN {side} b USING (suite, "case") WHERE a.case_digest <> b.case_digest
            GROUP BY suite, "case" ORDER BY min(a.id) LIMIT %s""",
        [a.pk, b.pk, MOST_READ],
    )
    stored = Trajectory.objects.filter(pk__in={pk for _, pairs, _ in rows for pair in pairs for pk in pair})
    tasks = {pk: codec.unpack(packed, _Defined).task for pk, packed in stored.values_list("pk", "packed")}
    cases = []
    for case, pairs, _ in rows:
        for ours, theirs in pairs:
            if parts := differing_parts(tasks[ours], tasks[theirs]):
                cases.append({"case": case, "parts": parts, "a": ours, "b": theirs})
                break
    return Redefined(cases, rows[0][2] - len(rows) if rows else 0)
