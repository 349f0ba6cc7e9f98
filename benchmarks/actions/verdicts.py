"""Storing verdicts, and keeping what is derived from them current."""

from hashlib import blake2b
from math import isfinite
from typing import Any

from django.db.models import F

from benchmarks import codec, trajectory
from benchmarks.models import Evaluation, Run, Sighting, Verdict
from benchmarks.models.evaluations import in_order
from harnesslab import bulk
from harnesslab.accounts.models import User
from harnesslab.text import storable

VERDICT_COLUMNS = ("outcome", "score", "problem", "digest", "packed")


def verdict_row(verdict: trajectory.Verdict) -> tuple[Any, ...]:
    """The values of VERDICT_COLUMNS."""
    score = float(verdict.score) if verdict.score is not None and isfinite(verdict.score) else None
    said = codec.encode([verdict.outcome, score, verdict.evidence.reason])
    digest = int.from_bytes(blake2b(said, digest_size=8).digest(), signed=True)
    return verdict.outcome, score, storable(verdict.problem[:100]), digest, codec.pack(verdict.evidence)


def recount(evaluation: Evaluation) -> None:
    outcomes = dict(
        bulk.query(
            "SELECT outcome, count(*) FROM benchmarks_verdict WHERE evaluation_id = %s GROUP BY 1", [evaluation.pk]
        )
    )
    if evaluation.run.size == evaluation.run.cases:
        cases = [(passes, 1, outcomes[key]) for passes, key in enumerate(["fail", "pass"]) if key in outcomes]
    else:
        cases = bulk.query(
            """SELECT passes, trials, count(*) FROM (
                   SELECT count(*) FILTER (WHERE v.outcome = 'pass') AS passes, count(*) AS trials
                   FROM benchmarks_verdict v JOIN benchmarks_entry e USING (trajectory_id)
                   WHERE v.evaluation_id = %s AND e.run_id = %s AND v.outcome IN ('pass', 'fail')
                   GROUP BY e.suite, e."case") per_case
               GROUP BY 1, 2 ORDER BY 1, 2""",
            [evaluation.pk, evaluation.run_id],
        )
    evaluation.tally = {"outcomes": outcomes, "cases": cases}
    evaluation.save(update_fields=["tally"])


def copy_official_to_entries(run: Run) -> None:
    bulk.execute(
        """UPDATE benchmarks_entry e SET outcome = now.outcome, problem = now.problem
           FROM (SELECT e.id, coalesce(v.outcome, '') AS outcome, coalesce(v.problem, '') AS problem
                 FROM benchmarks_entry e
                 LEFT JOIN benchmarks_verdict v ON v.trajectory_id = e.trajectory_id AND v.evaluation_id = %s
                 WHERE e.run_id = %s) now
           WHERE e.id = now.id AND (e.outcome, e.problem) <> (now.outcome, now.problem)""",
        [run.official_id, run.pk],
    )


def open_verdicts(user: User, run: Run, trajectory_id: int) -> list[Verdict]:
    """A trajectory's verdicts, the official one first. That the user saw them is recorded."""
    Sighting.objects.bulk_create([Sighting(user=user, trajectory_id=trajectory_id)], ignore_conflicts=True)
    verdicts = Verdict.objects.filter(trajectory_id=trajectory_id, evaluation__run=run, evaluation__superseded=False)
    verdicts = verdicts.select_related("evaluation").annotate(calls_id=F("calls__id"))
    by_evaluation = {verdict.evaluation: verdict for verdict in verdicts}
    return [by_evaluation[evaluation] for evaluation in in_order(run, by_evaluation)]
