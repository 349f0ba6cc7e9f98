"""Ranks a run's verdicts by how likely each is to be wrong. No label or ruling is read."""

from dataclasses import dataclass, field
from heapq import nsmallest
from typing import NamedTuple

from django.db import transaction

from benchmarks.diagnostics.kinds import KINDS
from benchmarks.models import Evaluation, Run
from harnesslab import bulk

_SIGN = {"pass": 1, "fail": -1}
# Evidence that the agent succeeded, in units of one other judge's vote.
_UNEVENTFUL = 2
_CONDUCT = {"tool_error": -1, "loop": -2, "cut_short": -2, "success_claimed_after_error": -2, "unsupported_value": -2}
_FLIP = 0.5


@dataclass(frozen=True)
class _Weights:
    conduct: float
    finding: float
    corrected: float


# A judge's slip says little about the truth, where a defect in a deterministic check is usually the whole story.
_JUDGE, _CHECK = _Weights(conduct=1, finding=0.5, corrected=0), _Weights(conduct=0.25, finding=2, corrected=4)


class _Evidence(NamedTuple):
    """All that is weighed about one verdict. A large run has few different ones."""

    verdict: str
    votes: int
    """The other evaluations' passes less their fails."""
    kinds: list[str]
    invocation: str | None
    verification: str | None
    corrected: str
    flips: bool


@dataclass
class Suspect:
    position: int
    case: str
    trial: int
    verdict: str
    doubt: float = 0
    reasons: list[str] = field(default_factory=list)


def suspects(run: Run, evaluation: Evaluation | None = None, limit: int | None = None) -> list[Suspect]:
    """Every pass and fail of the evaluation, by default the official one. Ties keep the run's order."""
    if not (evaluation := evaluation or run.official):
        return []
    weights = _JUDGE if evaluation.kind == "llm" else _CHECK
    ranked: list[tuple[float, int, str, list[str]]] = []
    for evidence, positions in _positions_by_evidence(run, evaluation):
        terms = _weighed(evidence, weights)
        doubt, reasons = sum(term for term, _ in terms), [reason for term, reason in terms if term > 0]
        ranked += [(doubt, one, evidence.verdict, reasons) for one in nsmallest(limit or run.size, positions)]
    ranked = sorted(ranked, key=lambda one: (-one[0], one[1]))[:limit]
    entries = run.entries.all() if limit is None else run.entries.filter(position__in=[one[1] for one in ranked])
    names = {position: (case, trial) for position, case, trial in entries.values_list("position", "case", "trial")}
    return [Suspect(place, *names[place], verdict, doubt, reasons) for doubt, place, verdict, reasons in ranked]


def _weighed(evidence: _Evidence, weights: _Weights) -> list[tuple[float, str]]:
    """Each doubt with its reason. A negative one speaks for the verdict."""
    against = -_SIGN[evidence.verdict]
    conduct = _UNEVENTFUL + sum(_CONDUCT.get(kind, 0) for kind in evidence.kinds)
    conduct += (evidence.verification == "pass") - (evidence.invocation == "fail")
    terms = [
        (against * evidence.votes, "Most other judgements differ"),
        (against * conduct * weights.conduct, "Its calls went " + ("well" if conduct > 0 else "badly")),
        *((weights.finding, KINDS[kind].title) for kind in evidence.kinds if not KINDS[kind].about_conduct),
    ]
    if evidence.corrected != evidence.verdict:
        decided = evidence.corrected in _SIGN
        terms.append((weights.corrected / (1 if decided else 2), f"Corrected to {evidence.corrected}"))
    if evidence.flips:
        terms.append((_FLIP, "The verdict flips between repeats"))
    return terms


@transaction.atomic
def _positions_by_evidence(run: Run, evaluation: Evaluation) -> list[tuple[_Evidence, list[int]]]:
    current = [one for one in run.evaluations.current() if not one.applies_errata]  # errata come from people
    others = [one for one in current if not one.corrects and one.name not in (evaluation.name, evaluation.corrects)]
    same_model = Run.objects.filter(benchmark=run.benchmark, model=run.model).values_list("pk", flat=True)
    repeats = list(same_model) if run.model else [run.pk]
    bulk.work_in_memory()
    rows = bulk.query(
        """SELECT own.outcome, coalesce(votes, 0), coalesce(kinds, '{}'), x.invocation, x.verification,
                  coalesce(mended.outcome, own.outcome), flipping."case" IS NOT NULL, array_agg(e.position)
           FROM benchmarks_entry e
           JOIN benchmarks_verdict own ON own.trajectory_id = e.trajectory_id AND own.evaluation_id = %(own)s
           LEFT JOIN benchmarks_examination x ON x.entry_id = e.id
           LEFT JOIN benchmarks_verdict mended
               ON mended.trajectory_id = e.trajectory_id AND mended.evaluation_id = %(mended)s
           LEFT JOIN (SELECT trajectory_id, sum((outcome = 'pass')::int - (outcome = 'fail')::int) AS votes
                      FROM benchmarks_verdict WHERE evaluation_id = ANY(%(others)s::bigint[]) GROUP BY 1) others
               ON others.trajectory_id = e.trajectory_id
           LEFT JOIN (SELECT entry_id, array_agg(DISTINCT kind ORDER BY kind) AS kinds FROM benchmarks_finding
                      WHERE run_id = %(run)s AND evaluator IN ('', %(name)s) AND kind <> 'judges_disagree'
                      GROUP BY 1) found ON found.entry_id = e.id
           LEFT JOIN (SELECT suite, "case" FROM benchmarks_entry WHERE run_id = ANY(%(repeats)s::bigint[])
                      GROUP BY 2, 1 HAVING bool_or(outcome = 'pass') AND bool_or(outcome = 'fail')) flipping
               ON (flipping."case", flipping.suite) = (e."case", e.suite)
           WHERE e.run_id = %(run)s AND own.outcome IN ('pass', 'fail') GROUP BY 1, 2, 3, 4, 5, 6, 7""",
        {
            "run": run.pk,
            "own": evaluation.pk,
            "name": evaluation.name,
            "others": [one.pk for one in others],
            "mended": max((one.pk for one in current if one.corrects == evaluation.name), default=None),
            "repeats": repeats if repeats[1:] or run.size != run.cases else [],
        },
    )
    return [(_Evidence(*evidence), positions) for *evidence, positions in rows]
