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
from benchmarks.actions.launching.spec import Launch, changes_since, route_to, split_model
from benchmarks.runners import runner_named
from benchmarks.runners.relay import Route, relayed
from benchmarks.runners.runner import Runner
from benchmarks.runners.workspace import Workspace
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Kind, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.llm.slots import Slots
from harnesslab.local.home import Home
from harnesslab.text import counted


class HarnessJob(Kind):
    when_cancelled = "The harness was stopped. The cases that it had finished are kept for a resume."
    only_scores = False

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._slots: dict[str, Slots] = {}

    @cached_property
    def launch(self) -> Launch:
        return msgspec.convert(self.job.params["launch"], Launch)

    @cached_property
    def runner(self) -> Runner:
        runner = runner_named(self.launch.spec.benchmark, rescoring=self.only_scores)
        if changes := changes_since(self.launch, runner):
            raise Refusal(f"{changes[0].rstrip('.')}, so this job would mix two harnesses.")
        return runner

    def carry_out(self, batch: Batch, workspace: Workspace) -> None:
        raise NotImplementedError

    def work(self, unit: Unit, live: Live) -> Any:
        batch, spec = batches.batch_of(unit), self.launch.spec
        routes = {role: route_to(choice) for role, choice in spec.models.items()}
        with self.scratch() as folder:
            one_call = partial(self._one_call, live, routes)
            with relayed(routes, one_call, lambda tokens: live.spend(tokens=tokens)) as models:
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

    @contextmanager
    def _one_call(self, live: Live, routes: dict[str, Route], role: str) -> Iterator[None]:
        """Waits for a free slot of the endpoint. Raises `Stopped` after a cancel and at a cap."""
        name = split_model(self.launch.spec.models[role])[0]
        with self._slots.setdefault(name, Slots(name, routes[role].endpoint.concurrency)).one(live):
            if self.job.max_calls is None and self.job.max_tokens is None:
                live.spend(calls=1)
            elif not self._counted_under_cap():
                live.stop.set()
            live.check()
            yield

    def _counted_under_cap(self) -> bool:
        """In the database and before the call, so that workers cannot overshoot together."""
        room = (Q(max_calls=None) | Q(calls__lt=F("max_calls"))) & (Q(max_tokens=None) | Q(tokens__lt=F("max_tokens")))
        try:
            return bool(Job.objects.filter(room, pk=self.job.pk).update(calls=F("calls") + 1))
        finally:
            connections.close_all()

    def close(self) -> None:
        for slots in self._slots.values():
            slots.close()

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
