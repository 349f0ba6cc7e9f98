from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.functions import Now

from harnesslab import bulk
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.jobs import ledger
from harnesslab.jobs.kinds import Conclusion, Kind, Stopped, kind_named
from harnesslab.jobs.models import Job, Unit
from harnesslab.jobs.sweeper import send
from harnesslab.text import storable


@transaction.atomic
def start_job(
    kind: type[Kind],
    title: str,
    params: Mapping[str, Any],
    units: Mapping[str, Any] | None = None,
    *,
    user: User | None = None,
    concurrency: int = 1,
    max_calls: int | None = None,
    max_tokens: int | None = None,
) -> Job:
    """`units` maps each unit's key, which is not empty, to its payload. Workers hear of it once this commits."""
    units = units or {}
    job = Job.objects.create(
        kind=kind.name,
        queue=kind.queue,
        title=storable(title[:300]),
        params=params,
        concurrency=concurrency,
        units_total=len(units),
        max_calls=max_calls,
        max_tokens=max_tokens,
        created_by=user,
    )
    rows = ((job.pk, key, payload) for key, payload in {**units, Unit.CONCLUSION: {}}.items())
    bulk.insert(Unit, ("job_id", "key", "payload"), rows)
    transaction.on_commit(partial(send, job))
    return job


@transaction.atomic
def cancel(actor: User | None, job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE)
    if not stopped.update(state=Job.State.CANCELLED, ended_at=Now(), message=kind_named(job.kind).when_cancelled):
        raise Refusal("This job has already ended.")
    log_event(actor, "cancelled a job", job.title)
    ledger.clean_up(job)


def finish(job: Job, conclusion: Conclusion) -> None:
    """For all-or-nothing work, last in its transaction: it commits with the job's end, or a cancel wins."""
    current = ledger.locked(job.pk)
    if not (current and current.active):
        raise Stopped
    ledger.conclude(current, conclusion)
    current.save()


@transaction.atomic
def discard(job: Job) -> None:
    """For work that newer work replaces. Once this returns, nothing more of it is kept."""
    if current := ledger.locked(job.pk):
        current.delete()


def can_resume(job: Job) -> bool:
    return job.state in (Job.State.CANCELLED, Job.State.CAPPED, Job.State.FAILED) and kind_named(job.kind).resumable


@transaction.atomic
def resume(actor: User | None, job: Job, **caps: int | None) -> None:
    """Goes on with the units that are not done. `caps` are a new `max_calls` and `max_tokens`."""
    job.refresh_from_db(from_queryset=Job.objects.select_for_update(no_key=True))
    if not can_resume(job):
        raise Refusal("This job cannot be resumed.")
    for name, cap in caps.items():
        setattr(job, name, cap)
    if job.at_cap:
        raise Refusal("This job has reached its cap; raise or clear the cap to go on.")
    job.units.filter(state=Unit.State.ERROR).update(state=Unit.State.WAITING, attempts=0, error="")
    job.units_ended -= job.units_failed
    job.units_failed, job.state, job.message, job.started_at, job.ended_at = 0, Job.State.QUEUED, "", None, None
    job.save()
    log_event(actor, "resumed a job", job.title)
    transaction.on_commit(partial(send, job))
