"""What live judging and batch files share."""

import msgspec
from django.db import transaction
from django.db.models import Max

from benchmarks import codec, trajectory
from benchmarks.actions.examining import start_examining
from benchmarks.actions.importing import lock_imports
from benchmarks.actions.importing.joining import refresh_scores
from benchmarks.actions.verdicts import VERDICT_COLUMNS, verdict_row
from benchmarks.evaluators.judges import Judge, judge_named
from benchmarks.models import Evaluation, JudgeSetup, Run
from harnesslab import bulk
from harnesslab.errors import Refusal
from harnesslab.llm.messages import Exchange

MOST_REPEATS = 100


def reserve(run: Run, judge: Judge | str, endpoint: str, model: str, repeats: int) -> tuple[JudgeSetup, range]:
    """New repeat numbers, after any that the same judge has had on this run. Call it in a transaction."""
    if not 1 <= repeats <= MOST_REPEATS:
        raise Refusal(f"Repeats must be from 1 to {MOST_REPEATS}.")
    judge = judge_named(judge) if isinstance(judge, str) else judge
    described = {"judge": judge.name, "settings": msgspec.to_builtins(judge), "endpoint": endpoint, "model": model}
    setups = JudgeSetup.objects.select_for_update()
    setup, _ = setups.get_or_create(run=run, digest=judge.digest(endpoint, model), defaults=described)
    stored = run.evaluations.filter(evaluator=setup.evaluator).aggregate(last=Max("repeat", default=0))["last"]
    setup.repeats = max(setup.repeats, stored) + repeats
    setup.save()
    return setup, range(setup.repeats - repeats + 1, setup.repeats + 1)


def judge_of(setup: JudgeSetup) -> Judge:
    judge = judge_named(setup.judge, setup.settings)
    if judge.digest(setup.endpoint, setup.model) != setup.digest:
        raise Refusal("The built-in judge has changed since this was started; start again.")
    return judge


def evaluation_of(setup: JudgeSetup, repeat: int) -> Evaluation:
    return setup.run.evaluations.get_or_create(evaluator=setup.evaluator, repeat=repeat, defaults={"kind": "llm"})[0]


def store(evaluation_id: int, trajectory_id: int, verdict: trajectory.Verdict, exchanges: list[Exchange]) -> bool:
    """Returns whether it was new. A stored verdict is never replaced."""
    insert = f"""INSERT INTO benchmarks_verdict (evaluation_id, trajectory_id, {", ".join(VERDICT_COLUMNS)})
                 VALUES (%s, %s{", %s" * len(VERDICT_COLUMNS)}) ON CONFLICT DO NOTHING RETURNING id"""
    return bool(
        bulk.execute(
            f"WITH new AS ({insert}) INSERT INTO benchmarks_judgecalls (verdict_id, packed) SELECT id, %s FROM new",
            [evaluation_id, trajectory_id, *verdict_row(verdict), codec.pack(exchanges)],
        )
    )


@transaction.atomic
def publish(run_id: int, evaluation_ids: list[int]) -> None:
    """Brings scores and findings up to date. As on import, a run's first evaluator stands in as its official one."""
    if Run.objects.filter(pk=run_id).exclude(official__in=Evaluation.objects.exclude(pk__in=evaluation_ids)).exists():
        lock_imports()  # the official verdicts are about to change
    if not (run := Run.objects.filter(pk=run_id).first()):
        return
    evaluations = run.evaluations.filter(pk__in=evaluation_ids).select_for_update(no_key=True)
    gained = {one: one.verdicts.count() - one.score.outcomes.total() for one in evaluations}
    if not any(gained.values()):
        return
    official_before = run.official_id
    if official_before is None:
        run.official = next(one for one in gained if gained[one])
        run.save(update_fields=["official"])
    refresh_scores(run, gained, official_before)
    start_examining(run)
