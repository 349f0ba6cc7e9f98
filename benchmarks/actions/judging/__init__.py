"""Judges a run's trajectories with a built-in judge, as a job."""

import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db import connections, transaction

from benchmarks import codec
from benchmarks.actions.judging.storing import evaluation_of, judge_of, publish, reserve, store
from benchmarks.evaluators.judges import Judge
from benchmarks.models import Evaluation, JudgeSetup, Run
from benchmarks.trajectory import Evidence, Trajectory, Verdict
from harnesslab import bulk
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.config import endpoint_named
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.kinds import Conclusion, Kind, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.llm.client import BadEndpoint, Client
from harnesslab.llm.messages import Exchange
from harnesslab.text import counted

HALTED = "Judging cannot go on. "
"""Opens the error of a unit that is not to blame. It gets no verdict, so that resuming judges it."""


class Judging(Kind):
    """A unit is one trajectory in one repeat."""

    name = "judge"

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._reader = ThreadPoolExecutor(1)  # one database connection, where each unit would open its own
        self._lock = threading.Lock()
        self._ready: tuple[Judge, Client] | None = None
        self._halted = ""

    def work(self, unit: Unit, live: Live) -> tuple[Verdict, list[Exchange]]:
        exchanges: list[Exchange] = []
        try:
            judge, client = self._prepared()
            record = codec.unpack(self._reader.submit(packed_calls, unit.payload[1]).result(), Trajectory)
            verdict = judge.decide(record, client.model, lambda request: client.complete(request, live, exchanges))
        except Refusal as refusal:
            self._halted = str(refusal)
            raise Refusal(HALTED + self._halted) from None
        if verdict.outcome == "error":
            live.log(f"{record.case}: {verdict.evidence.reason}")
        return verdict, exchanges

    def keep(self, unit: Unit, output: tuple[Verdict, list[Exchange]]) -> str:
        # The lock keeps a deletion of the run from failing this round's commit.
        if not bulk.query("SELECT FROM benchmarks_evaluation WHERE id = %s FOR KEY SHARE", unit.payload[:1]):
            self._halted = "The run has been deleted."
            raise Refusal(HALTED + self._halted)
        store(unit.payload[0], unit.payload[1], *output)
        return output[0].outcome

    def conclude(self, live: Live) -> Conclusion:
        run, ids = self._setup().run, self.job.params["evaluations"]
        lost = self.job.units.filter(state=Unit.State.ERROR)
        if halted := lost.filter(error__startswith=HALTED).first():
            raise Refusal(halted.error)
        for unit in lost:
            verdict = Verdict("", "error", problem="job_error", evidence=Evidence(unit.error))
            store(unit.payload[0], unit.payload[1], verdict, [])
        publish(run.pk, ids)
        evaluations = list(Evaluation.objects.filter(pk__in=ids))
        return Conclusion(
            f"{counted(self.job.units_total, 'verdict')} added to {run.name}.",
            run.get_absolute_url(),
            [summary(evaluation) for evaluation in evaluations],
            {"evaluations": [evaluation.name for evaluation in evaluations]},
        )

    def close(self) -> None:
        self._reader.submit(connections.close_all)
        self._reader.shutdown()
        if self._ready:
            self._ready[1].close()

    def clean_up(self) -> None:
        publish(self.job.params["run"], self.job.params["evaluations"])  # what a cancelled or capped job had finished

    def _prepared(self) -> tuple[Judge, Client]:
        with self._lock:
            if self._halted:
                raise BadEndpoint(self._halted)
            if not self._ready:
                setup = self._setup()
                self._ready = judge_of(setup), Client(setup.endpoint, setup.model)
            return self._ready

    def _setup(self) -> JudgeSetup:
        if setup := JudgeSetup.objects.filter(pk=self.job.params["setup"]).first():
            return setup
        raise Refusal("The run has been deleted.")


@transaction.atomic
def start_judging(
    user: User | None,
    run: Run,
    judge: Judge | str,
    endpoint: str,
    model: str,
    repeats: int = 1,
    concurrency: int | None = None,
    max_calls: int | None = None,
    max_tokens: int | None = None,
    trajectory_ids: Iterable[int] | None = None,
) -> Job:
    """Each repeat is a new evaluation; the job's `params["evaluations"]` holds their ids."""
    limit = endpoint_named(endpoint, model).concurrency
    if any(number is not None and not 0 < number < 2**63 for number in (concurrency, max_calls, max_tokens)):
        raise Refusal("Concurrency and caps must be at least 1, and of a size that can be reached.")
    ids: list[int] = list(run.entries.order_by("position").values_list("trajectory_id", flat=True))
    if trajectory_ids is not None:
        wanted = set(trajectory_ids)
        ids = [pk for pk in ids if pk in wanted]
        if len(ids) < len(wanted):
            raise Refusal(f"Some of these trajectories are not in {run.name}.")
    if not ids:
        raise Refusal("There are no trajectories to judge.")
    setup, numbers = reserve(run, judge, endpoint, model, repeats)
    evaluations = [evaluation_of(setup, number).pk for number in numbers]
    title = f"Judge {run.name} with {setup.evaluator}"
    log_event(user, "started a job", title)
    return start_job(
        Judging,
        title,
        {"run": run.pk, "setup": setup.pk, "evaluator": setup.evaluator, "evaluations": evaluations},
        {f"{evaluation}/{pk}": [evaluation, pk] for evaluation in evaluations for pk in ids},
        user=user,
        concurrency=_units_at_once(concurrency or limit, limit),
        max_calls=max_calls,
        max_tokens=max_tokens,
    )


def summary(evaluation: Evaluation) -> str:
    score = evaluation.score
    return (
        f"{evaluation.name}: {score.passed:,} of {score.scored:,} pass; "
        f"{score.errors:,} could not be scored, {score.abstained:,} left undecided."
    )


def _units_at_once(concurrency: int, limit: int) -> int:
    """Where the endpoint's limit holds requests back, spare units wait at it, so no slot idles while one is stored."""
    return concurrency if concurrency < limit else limit + limit // 2


def packed_calls(trajectory_id: int) -> Any:
    try:
        rows = bulk.query("SELECT packed FROM benchmarks_trajectory WHERE id = %s", [trajectory_id])
    except Exception:
        connections.close_all()  # the next attempt connects afresh
        raise
    if not rows:
        raise Refusal("The run has been deleted.")
    return rows[0][0]
