"""What the `launch` and `retry` commands share."""

from argparse import ArgumentParser
from typing import Any

from msgspec.structs import replace

from benchmarks.actions.launching.spec import Spec
from benchmarks.models import Run
from harnesslab.commands import Command, rate_text
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import cancel
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here


class LaunchingCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--cases", nargs="+", metavar="ID")
        parser.add_argument("--model", metavar="ENDPOINT/MODEL", help="the agent; `harnesslab check` lists them")
        parser.add_argument("--role", action="append", metavar="ROLE=ENDPOINT/MODEL", help="user, judge or embeddings")
        parser.add_argument("--set", action="append", metavar="NAME=VALUE", help="one of the harness's settings")
        parser.add_argument("--name", help="of the new run")
        parser.add_argument("--seed", type=int)
        parser.add_argument("--concurrency", type=int, help="harness processes at once")
        parser.add_argument("--minutes", type=int, help="the time limit of each batch of cases")
        parser.add_argument("--max-calls", type=int)
        parser.add_argument("--max-tokens", type=int)
        parser.add_argument("--queue", action="store_true", help="leave the job to the workers, and return at once")

    def spec_from(self, start: Spec, options: dict[str, Any]) -> Spec:
        given = {name: options[name] for name in Spec.__struct_fields__ if options.get(name) is not None}
        given["models"] = (
            start.models | _pairs(options["role"]) | ({"agent": options["model"]} if options["model"] else {})
        )
        given["settings"] = start.settings | _pairs(options["set"])  # Django has a --settings of its own
        return replace(start, **given)

    def see_through(self, job: Job, queue: bool) -> None:
        if queue:
            self.answer({"job": job.pk, "runs": []}, f"Queued job {job.pk}: {job.title}")
            return
        self._finish(job)
        for later in Job.objects.filter(pk__in=job.result["data"].get("jobs", [])):
            self._finish(later)
        runs = Run.objects.filter(pk__in=job.result["data"]["runs"]).select_related("official").order_by("pk")
        data = [{"name": run.name, "trajectories": run.size, "diagnostic": run.diagnostic} for run in runs]
        scores = {run: rate_text(run.official.score.rate if run.official else None) for run in runs}
        lines = [f"{run.name}: {score}. {run.diagnostic_warning}".strip() for run, score in scores.items()]
        self.answer({"job": job.pk, "runs": data}, job.message, *lines)

    def _finish(self, job: Job) -> None:
        told = [0]

        def watch(current: Job) -> None:
            if current.units_ended > told[0] and self.stderr.isatty():
                told[0] = current.units_ended
                self.note(f"{current.units_ended:,} of {current.units_total:,} batches")

        try:
            run_here(job, watch)
        except KeyboardInterrupt:
            cancel(None, job)
            raise
        if job.state != Job.State.DONE:
            raise Refusal(f"{job.message.rstrip('.')} (job {job.pk}, which can be resumed under Jobs).")
        for note in job.result["notes"]:
            self.note(note)


def _pairs(words: list[str] | None) -> dict[str, str]:
    if odd := [word for word in words or [] if "=" not in word]:
        raise Refusal(f"Write {odd[0]!r} as NAME=VALUE.")
    return dict(word.split("=", 1) for word in words or [])
