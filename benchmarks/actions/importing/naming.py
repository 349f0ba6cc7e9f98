"""One file's verdicts may arrive twice: with the file that names their judge, and without it."""

from django.db.models import Max

from benchmarks.models import Evaluation, Run
from harnesslab import bulk


def under_other_name(run: Run, name: str, placeholder: str) -> Evaluation | None:
    """The evaluation that holds the staged verdicts already. It takes the judge's name if it lacked one."""
    if not placeholder:
        return None
    others = run.evaluations.exclude(evaluator=name)
    candidates = others if name == placeholder else others.filter(evaluator=placeholder)
    same = next((evaluation for evaluation in candidates if _holds_staged(evaluation, name)), None)
    if same and name != placeholder:
        last = run.evaluations.filter(evaluator=name).aggregate(last=Max("repeat", default=0))["last"]
        same.evaluator, same.repeat = name, last + 1
        same.save(update_fields=["evaluator", "repeat"])
    return same


def _holds_staged(evaluation: Evaluation, name: str) -> bool:
    """The evidence is compared too, since two judges may give equal scores."""
    agreed = bulk.query(
        """SELECT bool_and(v.digest = s.digest AND v.packed = s.packed)
           FROM staged_verdict s JOIN benchmarks_verdict v USING (trajectory_id)
           WHERE s.evaluator = %s AND v.evaluation_id = %s""",
        [name, evaluation.pk],
    )
    return bool(agreed[0][0])
