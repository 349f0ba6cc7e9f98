"""What the jobs that run a harness share: a workspace and a relay for each unit, and the keeping of its files."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from django.core.files.storage import default_storage
from django.db import connections
from django.db.models import F, Q
from django.db.models.functions import Now

from benchmarks.actions.launching import batches
from benchmarks.actions.launching.batches import Batch, Output
from benchmarks.actions.launching.spec import Launch, changes_since, route_to
from benchmarks.runners import runner_named
from benchmarks.runners.relay import relayed
from benchmarks.runners.runner import Runner
from benchmarks.runners.workspace import Workspace
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Kind, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.local.home import Home
from harnesslab.text import counted


class HarnessJob(Kind):
    when_cancelled = "The harness was stopped. The cases that it had finished are kept for a resume."

    @cached_property
    def launch(self) -> Launch:
        return msgspec.convert(self.job.params["launch"], Launch)

    @cached_property
    def runner(self) -> Runner:
        runner = runner_named(self.launch.spec.benchmark)
        if changes := changes_since(self.launch, runner):
            raise Refusal(f"{changes[0].rstrip('.')}, so this job would mix two harnesses.")
        return runner

    def carry_out(self, batch: Batch, workspace: Workspace) -> None:
        raise NotImplementedError

    def work(self, unit: Unit, live: Live) -> Any:
        batch, spec = batches.batch_of(unit), self.launch.spec
        routes = {role: route_to(choice) for role, choice in spec.models.items()}
        with self.scratch() as folder:
            with relayed(routes, partial(self._admit, live), lambda tokens: live.spend(tokens=tokens)) as models:
                workspace = Workspace(folder, live, models, spec.minutes * 60)
                try:
                    self.carry_out(batch, workspace)
                finally:
                    live.check()  # a call that was turned away must not be scored as the model's failure
            files = batches.files_in(folder)
            attempts = list(batches.attempts_in(batches.readings_of(files), batch)) if files else []
            if not any(attempt.verdicts for attempt in attempts):
                raise Refusal(f"The harness ended without {'scores' if attempts else 'results'}.")
            live.log(f"{unit.key}: finished {counted(len(attempts), 'case', 'cases')}")
            return msgspec.to_builtins(Output(batches.store(folder, self._waiting_room), workspace.commands))

    def _admit(self, live: Live) -> bool:
        """A capped job counts each call in the database first, so that workers cannot overshoot together."""
        if live.stop.is_set():
            return False
        if self.job.max_calls is None and self.job.max_tokens is None:
            live.spend(calls=1)
            return True
        room = (Q(max_calls=None) | Q(calls__lt=F("max_calls"))) & (Q(max_tokens=None) | Q(tokens__lt=F("max_tokens")))
        try:
            if not Job.objects.filter(room, pk=self.job.pk).update(calls=F("calls") + 1):
                live.stop.set()
        finally:
            connections.close_all()
        return not live.stop.is_set()

    def units_by_repeat(self) -> dict[int, list[Unit]]:
        grouped: dict[int, list[Unit]] = {}
        for unit in self.job.units.exclude(key=Unit.CONCLUSION).order_by("pk"):
            grouped.setdefault(batches.batch_of(unit).repeat, []).append(unit)
        for units in grouped.values():
            if all(unit.state == Unit.State.ERROR for unit in units):
                raise Refusal(units[0].error)
        return grouped

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    @property
    def _folder(self) -> Path:
        return Home.from_environment().path / "work" / f"job-{self.job.pk}"

    @property
    def _waiting_room(self) -> str:
        return f"launches/{self.job.params['token']}"

    def clean_up(self) -> None:
        job = Job.objects.filter(pk=self.job.pk).first()
        if job and (job.active or job.leases.filter(expires_at__gt=Now()).exists()):
            return  # the last process to leave calls this again
        shutil.rmtree(self._folder, ignore_errors=True)
        if not job or job.state == Job.State.DONE:
            with suppress(FileNotFoundError):
                for name in default_storage.listdir(self._waiting_room)[1]:
                    default_storage.delete(f"{self._waiting_room}/{name}")
                default_storage.delete(self._waiting_room)
