"""One process's spell of work on one job.

Units run on threads. The calling thread does the bookkeeping, in rounds of one transaction each: it renews the lease,
keeps what has finished and claims more. Whatever finishes after the lease is lost is thrown away.
"""

import logging
import os
import socket
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta
from math import ceil
from typing import Any

from django.conf import settings
from django.db import connections, transaction
from django.db.models import Count
from django.db.models.functions import Now

from harnesslab.errors import Refusal
from harnesslab.jobs import ledger
from harnesslab.jobs.kinds import Live, Stopped, TryAgain, housekeeping_kinds, kind_named
from harnesslab.jobs.models import Job, Lease, Unit
from harnesslab.jobs.sweeper import send, wanted_leases
from harnesslab.outages import outage_sentence

_ROUND_SECONDS = 0.5
_FEW_UNITS = 4
_TURN_SECONDS = 5
"""After this long, a job makes way for one that has no process."""

logger = logging.getLogger(__name__)
Watcher = Callable[[Job], None]


class Shift:
    def __init__(self, job: Job, lease: Lease, watch: Watcher | None) -> None:
        self.job, self.lease, self.watch = job, lease, watch
        self.kind = kind_named(job.kind)(job)
        self.running: dict[Future[Any], tuple[Unit, Live]] = {}
        self.turn_ends = time.monotonic() + _TURN_SECONDS
        self.making_way = False

    def run(self) -> None:
        with ThreadPoolExecutor(self.job.concurrency) as pool:
            try:
                while self._round(pool):
                    if self.running:
                        wait(self.running, _ROUND_SECONDS, FIRST_COMPLETED)
                    else:
                        time.sleep(_ROUND_SECONDS / 5)
            finally:
                self._stop_units()
        self.kind.close()

    def _round(self, pool: ThreadPoolExecutor) -> bool:
        """Returns whether there is more to do."""
        with transaction.atomic():
            job = ledger.locked(self.job.pk)
            if not (job and Lease.objects.filter(pk=self.lease.pk).update(expires_at=_expiry())):
                return False
            finished = [future for future in self.running if future.done()]
            for _, live in self.running.values():
                lines, calls, tokens = live.drain()
                ledger.add_log(job, lines)
                job.calls, job.tokens = job.calls + calls, job.tokens + tokens
            for future in finished:
                self._record(job, self.running.pop(future)[0], future)
            ledger.stop_at_cap(job)
            claimed = ledger.claim(job, self.lease, self._room(job)) if job.active and not self._must_yield() else []
            if job.state != Job.State.DONE:
                under_way = sum(live.fraction for _, live in self.running.values())
                job.fraction = min((job.units_ended + under_way) / (job.units_total or 1), 1)
            job.save()
            more = job.active and not self.making_way and (bool(claimed) or ledger.claimable(job).exists())
        self.job = job
        for unit in claimed:
            live = Live()
            self.running[pool.submit(self._work, unit, live)] = unit, live
        if not job.active:
            self._stop_units()
        if self.watch:
            self.watch(job)
        return more or bool(self.running)

    def _room(self, job: Job) -> int:
        """The job's concurrency is shared evenly among the processes that work on it."""
        held = list(job.leases.annotate(held=Count("units")).values_list("held", flat=True))
        room = min(job.concurrency - sum(held), ceil(job.concurrency / len(held)) - len(self.running))
        if job.max_calls is not None and job.units_ended < job.units_total:
            return min(room, job.max_calls - job.calls - sum(held))
        return room

    def _must_yield(self) -> bool:
        if not (self.making_way or self.watch) and time.monotonic() > self.turn_ends:
            self.turn_ends = time.monotonic() + _TURN_SECONDS
            unserved = Job.objects.filter(queue=self.job.queue, state__in=Job.ACTIVE, leases=None)
            # Long housekeeping jobs take their turns in order: sharing one process would only delay both.
            unserved = unserved.exclude(kind__in=housekeeping_kinds(), units_total__gt=_FEW_UNITS)
            self.making_way = any(ledger.claimable(other).exists() for other in unserved[:10])
        return self.making_way

    def _work(self, unit: Unit, live: Live) -> Any:
        try:
            return self.kind.conclude(live) if unit.key == Unit.CONCLUSION else self.kind.work(unit, live)
        finally:
            connections.close_all()

    def _record(self, job: Job, unit: Unit, future: Future[Any]) -> None:
        try:
            output = future.result()
            if unit.key != Unit.CONCLUSION:
                with transaction.atomic():
                    output = self.kind.keep(unit, output)
        except Stopped:
            ledger.put_back(Unit.objects.filter(pk=unit.pk))
        except TryAgain as fault:
            ledger.fail(job, unit, str(fault), wait=fault.seconds)
        except Refusal as refusal:
            ledger.fail(job, unit, str(refusal), final=True)
        except Exception as error:
            logger.exception("job %s, unit %r", job.pk, unit.key)
            unexpected = f"An unexpected {type(error).__name__} stopped it; the worker's log has the details."
            ledger.fail(job, unit, outage_sentence(error) or unexpected)
        else:
            ledger.succeed(job, unit, output)

    def _stop_units(self) -> None:
        for _, live in self.running.values():
            live.stop.set()


def work_on(job_id: int, watch: Watcher | None = None) -> None:
    """Does nothing if the job has ended or has enough processes, so a repeated message is harmless."""
    with transaction.atomic():
        job = ledger.locked(job_id)
        if not (job and job.active):
            return
        ledger.revoke_lapsed(job)
        job.save()
        if job.leases.count() >= wanted_leases(job):
            return
        lease = job.leases.create(holder=f"{os.getpid()}@{socket.gethostname()}", expires_at=_expiry())
    shift = Shift(job, lease, watch)
    try:
        shift.run()
    finally:
        with transaction.atomic():
            ledger.locked(job_id)
            ledger.put_back(lease.units.all())
            lease.delete()
    if not shift.job.active:
        ledger.clean_up(shift.job)  # a cancel from another host cannot reach this one's files
    elif shift.making_way:
        send(shift.job)


def run_here(job: Job, watch: Watcher = lambda job: None) -> Job:
    """For commands, which work whether or not a worker runs: takes part in the job until it has ended."""
    while True:
        work_on(job.pk, watch)
        job.refresh_from_db()
        watch(job)
        if not job.active:
            return job
        time.sleep(_ROUND_SECONDS / 2)


def _expiry() -> Any:
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
