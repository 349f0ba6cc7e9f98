"""Gives a run's stored output to the official scorer again."""

from collections import defaultdict
from pathlib import PurePosixPath
from uuid import uuid4

import msgspec
from django.db import transaction
from django.db.models import Max
from django.urls import reverse
from msgspec.structs import replace

from benchmarks.actions.follow_up import after_import
from benchmarks.actions.importing.joining import add_files
from benchmarks.actions.importing.originals import Originals
from benchmarks.actions.launching import batches
from benchmarks.actions.launching.batches import Batch
from benchmarks.actions.launching.collecting import Collected
from benchmarks.actions.launching.spec import Spec, changes_since, checked, describe, launch_of, route_to
from benchmarks.actions.launching.working import HarnessJob
from benchmarks.actions.runs import lock_run
from benchmarks.actions.verdicts import VERDICT_COLUMNS, recount, verdict_row
from benchmarks.models import Run, RunFile, Verdict
from benchmarks.runners import runner_classes, runner_named
from benchmarks.runners.workspace import Workspace
from harnesslab import bulk
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import finish, start_job
from harnesslab.jobs.kinds import Conclusion, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.text import counted

MOST_TIMES = 49
_CONCURRENCY = 4


def benchmark_of(run: Run) -> str:
    return launch.spec.benchmark if (launch := launch_of(run)) else run.benchmark


def why_not_rescorable(run: Run) -> str:
    launch, runner = launch_of(run), runner_classes().get(benchmark_of(run))
    if not (runner and runner.can_rescore):
        return f"{run.benchmark_title} cannot score stored output again."
    if launch and launch.chosen_by:
        return "A merged retry is not scored again; use the run that it was made from."
    if not run.job_id and runner.scorer_executes_output:
        return f"{runner.title}'s scorer executes what is in a file, so it reads only runs that this site launched."
    if not run.job_id and run.size != run.cases:
        return "An imported run is scored again only if it has one trial of each case."
    return ""


@transaction.atomic
def start_rescoring(actor: User | None, run: Run, times: int, judge: str = "") -> Job:
    """`judge` is ENDPOINT/MODEL. A launched run has its own already."""
    if cause := why_not_rescorable(run):
        raise Refusal(cause)
    if not 1 <= times <= MOST_TIMES:
        raise Refusal(f"A run is scored again from 1 to {MOST_TIMES} times.")
    runner = runner_named(benchmark_of(run), rescoring=True)
    if run.job and (launch := launch_of(run)):
        spec = checked(replace(launch.spec, models=launch.spec.models | ({"judge": judge} if judge else {})), runner)
        launch = replace(launch, spec=spec, datasets={})
        if changes := changes_since(launch, runner):
            raise Refusal(f"{changes[0].rstrip('.')}, so its scorer would not be the same one.")
        units = run.job.units.filter(state=Unit.State.DONE, payload__repeat=launch.repeat).order_by("pk")
        once = [replace(batches.batch_of(unit), source=unit.pk) for unit in units]
    else:
        concurrency = min(_CONCURRENCY, route_to(judge).endpoint.concurrency)
        spec = checked(Spec(benchmark=runner.name, models={"agent": judge}, concurrency=concurrency), runner)
        launch, groups = describe(runner, spec, {}), defaultdict(list)
        for suite, trial, case in run.entries.order_by("position").values_list("suite", "trial", "case"):
            groups[suite, trial].append(case)
        once = [
            batch
            for (suite, trial), cases in groups.items()
            for batch in batches.batches_of(runner, spec, suite, cases, 1, trial)
        ]
    again = [replace(batch, repeat=number) for number in range(1, times + 1) for batch in once]
    newest_file = run.files.aggregate(last=Max("pk", default=0))["last"]
    title = f"Score {run.name} again, {counted(times, 'time', 'times')}"
    log_event(actor, "started scoring again", run.name)
    return start_job(
        Rescoring,
        title,
        {"launch": msgspec.to_builtins(launch), "run": run.pk, "newest_file": newest_file, "token": uuid4().hex},
        {batch.key: msgspec.to_builtins(batch) for batch in again},
        user=actor,
        concurrency=spec.concurrency,
        max_calls=spec.max_calls,
        max_tokens=spec.max_tokens,
    )


class Rescoring(HarnessJob):
    name = "rescore"
    only_scores = True

    def carry_out(self, batch: Batch, workspace: Workspace) -> None:
        stored = workspace.folder / "stored"
        if batch.source:
            batches.fetch(Unit.objects.get(pk=batch.source), stored, imported=True)
        else:
            originals = RunFile.objects.filter(run=self.job.params["run"], pk__lte=self.job.params["newest_file"])
            for file in originals.select_related("artifact"):
                name = PurePosixPath(file.name).name.lstrip(".") or "file"
                batches.copy_out(file.artifact.storage_name, stored / batches.OUTPUT / str(file.pk) / name)
        self.runner.rescore(batch.order(self.launch.spec), stored / batches.OUTPUT, workspace)

    def conclude(self, live: Live) -> Conclusion:
        repeats, run, missing = self.units_by_repeat(), Run(pk=self.job.params["run"]), 0
        with self.scratch() as folder, transaction.atomic():
            lock_run(run)
            with Originals() as originals:
                for units in repeats.values():
                    collected = Collected(units, folder, "")
                    _add_pass(run, collected)
                    add_files(run, originals.finish(collected.reading.files))
                    missing += len(collected.missing)
                after_import([run])
                conclusion = Conclusion(
                    f"Scored {run.name} {counted(len(repeats), 'more time', 'more times')}.",
                    reverse("variance", query={"run": run.pk}),
                    [f"Verdicts that the scorer did not give, marked as errors: {missing}."] if missing else [],
                    {"runs": [run.pk]},
                )
                finish(self.job, conclusion)
        return conclusion


def _add_pass(run: Run, collected: Collected) -> None:
    """Always a new evaluation, even where it agrees with an earlier one in every verdict."""
    places = {(case, trial): pk for case, trial, pk in run.entries.values_list("case", "trial", "trajectory")}
    given = [
        (places.get((attempt.trajectory.case, attempt.trajectory.trial)), verdict)
        for attempt in collected.with_errors(iter(collected.reading.attempts))
        for verdict in attempt.verdicts
    ]
    official = collected.official
    last = run.evaluations.filter(evaluator=official.name).aggregate(last=Max("repeat", default=0))["last"]
    evaluation = run.evaluations.create(evaluator=official.name, kind=official.kind, repeat=last + 1)
    rows = ((evaluation.pk, pk, *verdict_row(one)) for pk, one in given if pk and one.evaluator == official.name)
    bulk.insert(Verdict, ("evaluation_id", "trajectory_id", *VERDICT_COLUMNS), rows)
    recount(evaluation)
