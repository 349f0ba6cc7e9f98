"""One pass over the runs' entries gives both the grouped counts and a page of cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from benchmarks.models import Entry, Evaluation, Verdict
from harnesslab import bulk
from harnesslab.paging import PAGE_SIZE

Key = tuple[str, str]
"""A suite and a case."""
PASSED, SCORED = "outcome = 'pass'", "outcome IN ('pass', 'fail')"


def verdict_rows(evaluations: Sequence[Evaluation]) -> str:
    """SQL for each entry's outcome under each evaluation of its run. Only numbers are written into it."""
    columns = 'e.run_id, e.trajectory_id, e.suite, e."case", e.trial, e.position'
    parts = [
        f"SELECT {columns}, {one.pk:d} AS evaluation_id, e.outcome FROM benchmarks_entry e WHERE run_id = {one.run_id}"
        if one.is_official
        else f"""SELECT {columns}, {one.pk:d} AS evaluation_id, coalesce(v.outcome, '') AS outcome
                 FROM benchmarks_entry e LEFT JOIN benchmarks_verdict v
                 ON v.trajectory_id = e.trajectory_id AND v.evaluation_id = {one.pk:d} WHERE run_id = {one.run_id:d}"""
        for one in evaluations
    ]
    if all(one.is_official for one in evaluations):  # one scan in place of one for each run
        ids, runs = ([getattr(one, name) for one in evaluations] for name in ("pk", "run_id"))
        return f"""(SELECT {columns}, (ARRAY{ids})[array_position(ARRAY{runs}::bigint[], run_id)] AS evaluation_id,
                    e.outcome FROM benchmarks_entry e WHERE run_id = ANY(ARRAY{runs})) said"""
    return f"({' UNION ALL '.join(parts)}) said"


def judged_rows(judgements: Sequence[Sequence[Evaluation]]) -> str:
    """SQL for each entry's passes `s` among `m` scored judgements, and the same for its first as `won` and `seen`."""
    parts = []
    for passes in judgements:
        outcomes = ["e.outcome" if one.is_official else f"v{one.pk:d}.outcome" for one in passes]
        joins = " ".join(
            f"LEFT JOIN benchmarks_verdict v{n} ON v{n}.trajectory_id = e.trajectory_id AND v{n}.evaluation_id = {n}"
            for n in (one.pk for one in passes if not one.is_official)
        )
        won = [f"(({outcome} = 'pass') IS TRUE)::int" for outcome in outcomes]
        seen = [f"(({outcome} IN ('pass', 'fail')) IS TRUE)::int" for outcome in outcomes]
        # OFFSET 0 has each sum worked out once, not in every figure that uses it.
        parts.append(
            f"""(SELECT e.run_id, e.suite, e."case", e.position, {won[0]} AS won, {seen[0]} AS seen,
                        ({" + ".join(won)})::float AS s, nullif({" + ".join(seen)}, 0)::float AS m
                 FROM benchmarks_entry e {joins} WHERE e.run_id = {passes[0].run_id:d} OFFSET 0)"""
        )
    return f"({' UNION ALL '.join(parts)}) judged"


@transaction.atomic
def count_and_list(
    source: str, figures: dict[str, str], where: str, order: str, page: int
) -> tuple[list[dict[str, Any]], list[Key]]:
    """How many `cases` have each set of figures, whether those are `listed`, and a page of the listed ones."""
    names = ", ".join(figures)
    bulk.work_in_memory()
    ((counts, keys),) = bulk.query(
        f"""WITH per_case AS MATERIALIZED (
                SELECT suite, "case", min(position) AS place, {", ".join(f"{v} AS {k}" for k, v in figures.items())}
                FROM {source} GROUP BY "case", suite),
            counts AS (SELECT {names}, {where} AS listed, count(*) AS cases FROM per_case GROUP BY {names})
            SELECT (SELECT json_agg(counts) FROM counts), array(
                SELECT ARRAY[suite, "case"] FROM (
                    SELECT suite, "case" FROM per_case WHERE {where} ORDER BY {order}, "case", suite LIMIT %(size)s
                    OFFSET %(size)s * least(%(page)s - 1, (
                        SELECT div(greatest(sum(cases) - 1, 0), %(size)s) FROM counts WHERE listed))) page)""",
        {"size": PAGE_SIZE, "page": page},
    )
    return counts or [], [(suite, case) for suite, case in keys]


@dataclass
class Attempt:
    entry: Entry
    outcomes: list[str]
    """One for each judgement; empty where that gave no verdict."""


def attempts_at(keys: Sequence[Key], judgements: Sequence[Sequence[Evaluation]]) -> dict[Key, list[Attempt]]:
    by_run = {passes[0].run_id: passes for passes in judgements}
    entries = list(
        Entry.objects.filter(run__in=by_run, case__in={case for _, case in keys}, suite__in={s for s, _ in keys})
        .select_related("trajectory")
        .defer("trajectory__packed")
        .order_by("trial")
    )
    verdicts = Verdict.objects.filter(
        evaluation__in=[one for passes in judgements for one in passes],
        trajectory__in=[entry.trajectory_id for entry in entries],
    )
    said = {(by, of): outcome for by, of, outcome in verdicts.values_list("evaluation", "trajectory", "outcome")}
    found: dict[Key, list[Attempt]] = {key: [] for key in keys}
    for entry in entries:
        if (key := (entry.suite, entry.case)) in found:
            outcomes = [said.get((one.pk, entry.trajectory_id), "") for one in by_run[entry.run_id]]
            found[key].append(Attempt(entry, outcomes))
    return found
