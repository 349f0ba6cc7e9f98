"""The job that runs a harness and makes one new run of each repeat."""

from pathlib import Path
from typing import Any

import msgspec
from django.db import transaction
from django.urls import reverse
from msgspec.structs import replace

from benchmarks.actions.follow_up import after_import
from benchmarks.actions.importing import lock_imports
from benchmarks.actions.importing.joining import join_run
from benchmarks.actions.importing.originals import Originals
from benchmarks.actions.importing.staging import stage
from benchmarks.actions.judging import start_judging
from benchmarks.actions.launching.batches import Batch
from benchmarks.actions.launching.collecting import Collected
from benchmarks.actions.launching.rescoring import start_rescoring
from benchmarks.actions.launching.spec import split_model
from benchmarks.actions.launching.working import HarnessJob
from benchmarks.analysis.groups import add_to_group
from benchmarks.formats.names import run_name
from benchmarks.models import Run
from benchmarks.models.runs import LONGEST_NAME
from benchmarks.runners.workspace import Workspace
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import finish
from harnesslab.jobs.kinds import Conclusion, Live
from harnesslab.jobs.models import Unit
from harnesslab.text import counted

_COMMANDS_SHOWN = 4


class Generating(HarnessJob):
    name = "launch"

    def carry_out(self, batch: Batch, workspace: Workspace) -> None:
        self.runner.generate(batch.order(self.launch.spec), workspace)

    def conclude(self, live: Live) -> Conclusion:
        repeats = self.units_by_repeat()
        with self.scratch() as folder, transaction.atomic():
            lock_imports()
            with Originals() as originals:
                runs = [self._import(repeat, units, folder, originals) for repeat, units in repeats.items()]
                if len(runs) > 1:
                    add_to_group(self.job.created_by, f"Job {self.job.pk}: {self.job.title}"[:LONGEST_NAME], runs)
                after_import(runs)
                conclusion = self._conclusion(runs)
                finish(self.job, conclusion)
        return conclusion

    def prepare(self, collected: Collected, repeat: int) -> None:
        """Called before the attempts are read."""
        spec, reading = self.launch.spec, collected.reading
        stem = spec.name or run_name(f"{spec.benchmark}-{spec.suite}-{reading.model}", spec.benchmark)
        reading.name = f"{stem}-r{repeat}" if spec.repeats > 1 else stem
        reading.attempts = collected.with_errors(iter(reading.attempts))

    def complete(self, run: Run, collected: Collected) -> None:
        """Called before the new run is saved."""
        if collected.missing:
            run.notices.append(f"Cases that the harness did not finish, marked as errors: {len(collected.missing)}.")

    def _import(self, repeat: int, units: list[Unit], folder: Path, originals: Originals) -> Run:
        token, spec = self.job.params["token"], self.launch.spec
        collected = Collected(units, folder, f"{token}/{repeat}")
        reading = collected.reading
        reading.model = split_model(spec.models["agent"])[1]
        self.prepare(collected, repeat)
        staged = stage(reading)
        own = self._provenance(collected, repeat)
        reading.provenance = own | {label: value for label, value in reading.provenance.items() if label not in own}
        run = join_run(reading, staged, originals.finish(reading.files), self.job.created_by).run
        first_seed = spec.seed + (repeat - 1) * spec.trials
        alone = replace(self.launch, spec=replace(spec, seed=first_seed, repeats=1), repeat=repeat)
        run.job, run.launch = self.job, msgspec.to_builtins(alone)
        run.repeat_group = token if spec.repeats > 1 else ""
        run.notices += self.job.params["notices"]
        self.complete(run, collected)
        run.save()
        return run

    def _provenance(self, collected: Collected, repeat: int) -> dict[str, str]:
        launch, spec = self.launch, self.launch.spec
        more = len(collected.commands) - _COMMANDS_SHOWN
        commands = collected.commands[:_COMMANDS_SHOWN] + [f"and {more:,} more, in harness.log"] * (more > 0)
        first = spec.seed + (repeat - 1) * spec.trials
        return {
            "Harness version": launch.version,
            "Local patches": "; ".join(launch.patches) or "none",
            "Dataset hash": "; ".join(f"{suite} {digest}" for suite, digest in launch.datasets.items()),
            "Models": "; ".join(f"{role} {choice}" for role, choice in spec.models.items()),
            "Settings": "; ".join(f"{name} {value}" for name, value in spec.settings.items()) or "none",
            "Seed": f"{first}, plus the trial's number" if spec.trials > 1 else str(first),
            "Command": "; ".join(commands) or "none: it ran inside the worker",
            **({"Repeat": f"{repeat} of {spec.repeats}"} if spec.repeats > 1 else {}),
        }

    def _conclusion(self, runs: list[Run]) -> Conclusion:
        ids, spec = [run.pk for run in runs], self.launch.spec
        notes = list(dict.fromkeys(notice for run in runs for notice in run.notices))
        started = []
        for run in runs:
            try:
                started += self._judge_further(run)
            except Refusal as refusal:  # the runs are worth keeping even so
                notes.append(f"{run.name} was not judged further: {refusal}")
        notes += ["Further judging has been queued; it is listed under Jobs."] if started else []
        several = spec.repeats > 1 or spec.judgings > 1
        url = reverse("variance", query={"run": ids}) if several else runs[0].get_absolute_url()
        made = runs[0].name if len(runs) == 1 else f"{len(runs)} runs, each"
        message = f"Made {made} with {counted(runs[0].size, 'trajectory', 'trajectories')}."
        return Conclusion(message, url, notes, {"runs": ids, "jobs": started})

    def _judge_further(self, run: Run) -> list[int]:
        spec, user, jobs = self.launch.spec, self.job.created_by, []
        if spec.judgings > 1 and self.runner.can_rescore:
            jobs.append(start_rescoring(user, run, spec.judgings - 1))
        if spec.judge_with:
            caps: dict[str, Any] = {"max_calls": spec.max_calls, "max_tokens": spec.max_tokens}
            jobs.append(start_judging(user, run, "rubric", *split_model(spec.judge_with), spec.judgings, **caps))
        return [job.pk for job in jobs]
