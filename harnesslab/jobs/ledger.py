"""Every change to a unit. Callers hold the job's row lock and save the job afterwards."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from harnesslab.jobs.kinds import Conclusion, kind_named
from harnesslab.jobs.models import Job, Lease, Unit
from harnesslab.text import storable

_LOG_CHARACTERS = 20_000
_FIRST_BACKOFF = 1.0


def locked(job_id: int) -> Job | None:
    return Job.objects.select_for_update(no_key=True).filter(pk=job_id).first()


def claimable(job: Job) -> QuerySet[Unit]:
    due = job.units.filter(state=Unit.State.WAITING, not_before__lte=Now()).order_by("pk")
    return due if job.units_ended == job.units_total else due.exclude(key=Unit.CONCLUSION)


def claim(job: Job, lease: Lease, count: int) -> list[Unit]:
    units = list(claimable(job)[:count]) if count > 0 else []
    if units:
        Unit.objects.filter(pk__in=[unit.pk for unit in units]).update(
            state=Unit.State.CLAIMED, lease=lease, holder=lease.holder, attempts=F("attempts") + 1
        )
        if job.state == Job.State.QUEUED:
            job.state, job.started_at, job.started_fraction = Job.State.RUNNING, timezone.now(), job.fraction
    for unit in units:
        unit.attempts += 1
    return units


def succeed(job: Job, unit: Unit, result: object) -> None:
    if isinstance(result, Conclusion):
        conclude(job, result)
        result = None
    else:
        job.units_ended += 1
    Unit.objects.filter(pk=unit.pk).update(state=Unit.State.DONE, lease=None, result=result, error="")


def conclude(job: Job, conclusion: Conclusion) -> None:
    _end(job, Job.State.DONE, conclusion.message)
    job.result, job.fraction = asdict(conclusion), 1


def fail(job: Job, unit: Unit, sentence: str, *, final: bool = False, wait: float | None = None) -> None:
    sentence = storable(sentence[:2_000])
    own = Unit.objects.filter(pk=unit.pk)
    add_log(job, [f"{unit.key}: {sentence}" if unit.key else sentence])
    if not final and unit.attempts < kind_named(job.kind).max_attempts:
        pause = timedelta(seconds=_FIRST_BACKOFF * 2 ** (unit.attempts - 1) if wait is None else wait)
        own.update(state=Unit.State.WAITING, lease=None, error=sentence, not_before=Now() + pause)
        return
    own.update(state=Unit.State.ERROR, lease=None, error=sentence)
    if unit.key == Unit.CONCLUSION:
        if job.active:  # a cancelled job stays cancelled
            _end(job, Job.State.FAILED, sentence)
    else:
        job.units_ended += 1
        job.units_failed += 1


def put_back(units: QuerySet[Unit]) -> None:
    units.update(state=Unit.State.WAITING, lease=None, attempts=F("attempts") - 1)


def revoke_lapsed(job: Job) -> None:
    """A lapse counts as an attempt, so a unit that kills its worker cannot do so for ever."""
    for lease in job.leases.filter(expires_at__lt=Now()):
        for unit in lease.units.all():
            fail(job, unit, "Its worker stopped answering.", wait=0)
        lease.delete()


def stop_at_cap(job: Job) -> None:
    if job.active and job.at_cap and job.units_ended < job.units_total:
        _end(job, Job.State.CAPPED, "It reached its cap on calls or tokens. What it had finished is kept.")


def add_log(job: Job, lines: list[str]) -> None:
    if lines:
        job.log = (job.log + storable("".join(f"{line}\n" for line in lines)))[-_LOG_CHARACTERS:]


def clean_up(job: Job) -> None:
    transaction.on_commit(kind_named(job.kind)(job).clean_up, robust=True)


def _end(job: Job, state: Job.State, message: str) -> None:
    job.state, job.message, job.ended_at = state, storable(message), timezone.now()
    clean_up(job)
