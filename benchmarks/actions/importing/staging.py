"""Streams a reading into the database in batches.

New trajectories go straight to their table. Which run they belong to is known only at the end, so their places and
verdicts wait in temporary tables.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple

from benchmarks import codec, trajectory
from benchmarks.actions.verdicts import VERDICT_COLUMNS, verdict_row
from benchmarks.formats.reading import Attempt, BadFile, Reading
from benchmarks.models import Entry, Trajectory, Verdict
from harnesslab import bulk
from harnesslab.text import storable

_BATCH_BYTES = 8 << 20
_BATCH_ROWS = 2_000
_MAX_ID_LENGTH = 300
_RECORD_COLUMNS = ("case_digest", "title", "calls", "lacks", "record_version", "packed")
ENTRY_COLUMNS = ("trajectory_id", "position", "suite", "case", "trial", "category", "tool_errors")


@dataclass
class Staged:
    count: int = 0
    benchmark: str = ""
    known: int = 0
    """Trajectories that were already stored."""
    improved: int = 0
    """Stored trajectories whose record was replaced by a fuller one."""
    evaluators: dict[str, None] = field(default_factory=dict)
    labels: list[tuple[int, trajectory.Label]] = field(default_factory=list)


class _Prepared(NamedTuple):
    identity: bytes
    lacks: int
    summary: tuple[Any, ...]
    """The values of _RECORD_COLUMNS, all but the last."""
    json: bytes
    place: tuple[Any, ...]
    verdicts: list[tuple[Any, ...]]
    labels: list[trajectory.Label]


def case_digest(task: trajectory.Task) -> bytes:
    return blake2b(codec.encode(task), digest_size=16).digest()


def _temporary(table: str, columns: dict[str, str]) -> dict[str, str]:
    declared = ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
    bulk.execute(f"DROP TABLE IF EXISTS pg_temp.{table}; CREATE TEMP TABLE {table} ({declared}) ON COMMIT DROP")
    return columns


def _verdict_table() -> dict[str, str]:
    columns = {"trajectory_id": "bigint", "evaluator": "text"} | bulk.column_types(Verdict, VERDICT_COLUMNS)
    return _temporary("staged_verdict", columns)


def stage_verdicts(verdicts: Iterable[tuple[int, trajectory.Verdict]]) -> None:
    """Verdicts on stored trajectories, each with its trajectory's id."""
    bulk.copy_rows("staged_verdict", _verdict_table(), ((pk, one.evaluator, *verdict_row(one)) for pk, one in verdicts))
    bulk.execute("ANALYZE staged_verdict (trajectory_id, evaluator)")


def stage(reading: Reading) -> Staged:
    entry_columns = _temporary("staged_entry", bulk.column_types(Entry, ENTRY_COLUMNS))
    verdict_columns = _verdict_table()
    staged = Staged()
    for batch in _read_ahead(_batches(_prepare(attempt, reading, staged) for attempt in reading.attempts)):
        ids = _store_trajectories(batch, staged)
        places = ((ids[one.identity], staged.count + offset, *one.place) for offset, one in enumerate(batch))
        bulk.copy_rows("staged_entry", entry_columns, places)
        verdicts = ((ids[one.identity], *verdict) for one in batch for verdict in one.verdicts)
        bulk.copy_rows("staged_verdict", verdict_columns, verdicts)
        staged.labels += [(ids[one.identity], label) for one in batch for label in one.labels]
        staged.count += len(batch)
    bulk.execute("ANALYZE staged_entry (trajectory_id); ANALYZE staged_verdict (trajectory_id, evaluator)")
    _refuse_clashes(reading)
    return staged


def _prepare(attempt: Attempt, reading: Reading, staged: Staged) -> _Prepared:
    record = attempt.trajectory
    if len(record.case) + len(record.suite) > _MAX_ID_LENGTH or not 0 <= record.trial < 2**31:
        cause = f"case {record.case[:40]!r} has an id over {_MAX_ID_LENGTH} characters or an impossible trial number."
        raise BadFile(reading.files[0], cause)
    staged.benchmark = storable(record.benchmark)
    verdicts = [(storable(verdict.evaluator[:200]), *verdict_row(verdict)) for verdict in attempt.verdicts]
    staged.evaluators |= dict.fromkeys(verdict[0] for verdict in verdicts)
    calls = [step for step in record.steps if step.kind == "call" and step.by == "agent"]
    digest = case_digest(record.task)
    lacks = -1 if attempt.corrected else len(record.lacks)  # the record that lacks least is the one kept
    failed_calls = sum(call.failed for call in calls)
    return _Prepared(
        attempt.identity,
        lacks,
        (digest, _title(record), len(calls), lacks, trajectory.RECORD_VERSION),
        codec.encode(record),
        (storable(record.suite), storable(record.case), record.trial, storable(record.category[:200]), failed_calls),
        verdicts,
        attempt.labels,
    )


def _title(record: trajectory.Trajectory) -> str:
    first_words = (step.text for step in record.steps if step.kind == "user")
    text = record.task.prompt or next(first_words, "") or record.task.user_instructions
    return storable(" ".join(text[:160].split()))


def _batches(prepared: Iterable[_Prepared]) -> Iterator[list[_Prepared]]:
    batch: list[_Prepared] = []
    size = 0
    for one in prepared:
        batch.append(one)
        size += len(one.json) + sum(len(verdict[-1]) for verdict in one.verdicts)
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_ROWS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_ahead(batches: Iterator[list[_Prepared]]) -> Iterator[list[_Prepared]]:
    """Parse the next batch on another thread while zstd and Postgres, which need no GIL, work on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(lambda: next(batches, None))
        while batch := coming.result():
            coming = pool.submit(lambda: next(batches, None))
            yield batch


def _store_trajectories(batch: list[_Prepared], staged: Staged) -> dict[bytes, int]:
    by_identity = {one.identity: one for one in batch}
    ids: dict[bytes, int] = {}
    fuller = []
    for identity, pk, lacks, version in bulk.query(
        "SELECT identity, id, lacks, record_version FROM benchmarks_trajectory WHERE identity = ANY(%s::bytea[])",
        [list(by_identity)],
    ):
        one = by_identity.pop(identity)
        ids[identity] = pk
        if (one.lacks, version) < (lacks, trajectory.RECORD_VERSION):
            values = (*one.summary, codec.compress(one.json))
            fuller.append(Trajectory(id=pk, **dict(zip(_RECORD_COLUMNS, values, strict=True))))
    bulk.update(fuller, _RECORD_COLUMNS)
    staged.known += len(ids)
    staged.improved += len(fuller)
    ids |= zip(by_identity, bulk.reserve_ids(Trajectory, len(by_identity)), strict=True)
    new = by_identity.values()
    packed = codec.compress_each([one.json for one in new])
    rows = ((ids[one.identity], one.identity, *one.summary, frame) for one, frame in zip(new, packed, strict=True))
    bulk.insert(Trajectory, ("id", "identity", *_RECORD_COLUMNS), rows)
    return ids


def _refuse_clashes(reading: Reading) -> None:
    """A line written twice counts once; two different attempts in one place cannot both be kept."""
    bulk.execute(
        """DELETE FROM staged_entry a USING staged_entry b
           WHERE a.trajectory_id = b.trajectory_id AND a.position > b.position"""
    )
    if clash := bulk.query(
        'SELECT "case", trial FROM staged_entry GROUP BY suite, "case", trial HAVING count(*) > 1 LIMIT 1'
    ):
        case, trial = clash[0]
        raise BadFile(reading.files[0], f"it holds two different attempts at case {case!r}, trial {trial}.")
