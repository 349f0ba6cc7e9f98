"""Gives an imported run's originals to the official judge, where that judge executes nothing that it reads."""

import re
import shutil
from pathlib import Path, PurePosixPath
from uuid import uuid4

import msgspec
from django.core.files.storage import default_storage
from django.db import transaction

from benchmarks.actions.launching import batches
from benchmarks.actions.launching.batches import Batch
from benchmarks.actions.launching.rescoring import MOST_TIMES, Rescoring
from benchmarks.actions.launching.spec import Spec, checked, describe
from benchmarks.models import Entry, Run, RunFile
from benchmarks.runners import runner_classes, runner_named
from benchmarks.runners.workspace import Workspace
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.models import Job
from harnesslab.text import counted

_CASES_PER_UNIT = 10


@transaction.atomic
def start_rescoring_imported(actor: User | None, run: Run, times: int, spec: Spec) -> Job:
    """`spec` names the judge, as `models["judge"]`, and may hold settings and caps."""
    kind = runner_classes().get(run.benchmark)
    if not kind or not kind.can_rescore or kind.scorer_executes_output:
        raise Refusal(f"{run.benchmark_title} has no official judge that may read an imported run.")
    if run.launch:
        raise Refusal(f"{run} was launched; score it again with `harnesslab launch --rescore`.")
    if not 1 <= times <= MOST_TIMES:
        raise Refusal(f"A run is scored again from 1 to {MOST_TIMES} times.")
    if run.entries.exclude(trial=0).exists():
        raise Refusal(f"The official judge reads one attempt at each case, and {run} holds several.")
    runner = runner_named(run.benchmark, rescoring=True)
    models = {str(role.name): spec.models.get("judge", "") for role in runner.roles}
    spec = checked(msgspec.structs.replace(spec, benchmark=run.benchmark, models=models), runner)
    cases = list(run.entries.order_by("position").values_list("case", flat=True))
    parts = [cases[at : at + _CASES_PER_UNIT] for at in range(0, len(cases), _CASES_PER_UNIT)]
    units = [Batch("cases", part, repeat, 0, 0) for repeat in range(1, times + 1) for part in parts]
    originals = run.files.exclude(name__startswith="repeat-").exclude(name=batches.LOG)  # not earlier passes
    params = {"launch": msgspec.to_builtins(describe(runner, spec, {})), "run": run.pk, "token": uuid4().hex}
    log_event(actor, "started scoring again", run.name)
    return start_job(
        RescoringImported,
        f"Score {run.name} again, {counted(times, 'time', 'times')}",
        params | {"files": list(originals.values_list("pk", flat=True))},
        # A case's id is the file's own text, so it stays out of the key, which names stored files.
        {f"repeat-{batch.repeat}/{number}": msgspec.to_builtins(batch) for number, batch in enumerate(units)},
        user=actor,
        concurrency=spec.concurrency,
        max_calls=spec.max_calls,
        max_tokens=spec.max_tokens,
    )


class RescoringImported(Rescoring):
    name = "rescore imported"

    def carry_out(self, batch: Batch, workspace: Workspace) -> None:
        self._lay_out(stored := workspace.folder / "stored")
        self.runner.rescore(batch.order(self.launch.spec), stored, workspace)
        entries = Entry.objects.filter(run=self.job.params["run"], case__in=batch.cases)
        own = dict(entries.values_list("case", "trajectory__identity"))
        for attempt in batches.attempts_in(batches.readings_of(batches.files_in(workspace.folder)), batch):
            if bytes(own.get(attempt.trajectory.case, b"")) != attempt.identity:
                raise Refusal(f"The run's files hold another attempt at {attempt.trajectory.case} than the run does.")

    def _lay_out(self, folder: Path) -> None:
        for file in RunFile.objects.filter(pk__in=self.job.params["files"]).select_related("artifact"):
            name = re.sub(r"[^\w.-]|^\.|^$", "_", PurePosixPath(file.name).name, flags=re.ASCII)[:100]
            target = folder / f"{file.pk:020}" / name
            target.parent.mkdir(parents=True)
            with default_storage.open(file.artifact.storage_name) as source, target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
