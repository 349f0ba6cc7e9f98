"""Tells workers of work, and tells them again whenever a message or a process may have been lost."""

import logging
import time
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.functions import Now

from harnesslab.celery import app
from harnesslab.jobs import ledger
from harnesslab.jobs.models import Job, Worker

TASK = "harnesslab.work"
_SWEEP_SECONDS = 2
_RESEND_AFTER = timedelta(seconds=4)
_FORGET_WORKER_AFTER = timedelta(hours=1)

logger = logging.getLogger(__name__)


def wanted_leases(job: Job) -> int:
    """One process for each worker, which leaves a worker's other processes to other jobs."""
    return max(1, min(job.concurrency, Worker.objects.alive().filter(queue=job.queue).count()))


def send(job: Job) -> None:
    """A failure is no loss: the next sweep sends it again."""
    if not Worker.objects.alive().filter(queue=job.queue).exists():
        return
    from kombu.exceptions import OperationalError

    Job.objects.filter(pk=job.pk).update(sent_at=Now())
    try:
        with app.connection_for_write(connect_timeout=1, transport_options={"max_retries": 0}) as broker:
            for _ in range(wanted_leases(job) - job.leases.count()):
                app.send_task(TASK, [job.pk], queue=job.queue, connection=broker, retry=False, ignore_result=True)
    except (OperationalError, OSError) as error:
        logger.warning("The broker did not take job %s (%s); it will be sent again.", job.pk, type(error).__name__)


def sweep(queue: str) -> None:
    lapsed = Job.objects.filter(queue=queue, leases__expires_at__lt=Now()).distinct()
    for job_id in lapsed.values_list("pk", flat=True):
        with transaction.atomic():
            if job := ledger.locked(job_id):
                ledger.revoke_lapsed(job)
                job.save()
    unsent = Q(sent_at=None) | Q(sent_at__lt=Now() - _RESEND_AFTER)
    for job in Job.objects.filter(unsent, queue=queue, state__in=Job.ACTIVE).defer("log", "params").order_by("pk"):
        if job.leases.count() < wanted_leases(job) and ledger.claimable(job).exists():
            send(job)


def keep_sweeping(name: str, queue: str, processes: int) -> None:
    """Runs on a thread of every worker, and is also its sign of life."""
    while True:
        try:
            facts = {"queue": queue, "processes": processes, "seen_at": Now()}
            if not Worker.objects.filter(name=name).update(**facts):
                Worker.objects.filter(seen_at__lt=Now() - _FORGET_WORKER_AFTER).delete()
                Worker.objects.create(name=name, **facts)
            sweep(queue)
        except DatabaseError as error:
            logger.warning("The sweeper cannot reach the database (%s).", type(error).__name__)
            connection.close()
        except Exception:
            logger.exception("A sweep failed.")
        time.sleep(_SWEEP_SECONDS)
