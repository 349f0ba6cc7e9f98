from contextlib import suppress
from threading import Thread
from typing import Any

from celery.signals import worker_ready, worker_shutdown
from django.db import Error as DatabaseError

from harnesslab.celery import app
from harnesslab.jobs.models import Worker
from harnesslab.jobs.shift import work_on
from harnesslab.jobs.sweeper import TASK, keep_sweeping


@app.task(name=TASK)
def work(job_id: int) -> None:
    work_on(job_id)


@worker_ready.connect
def start_sweeping(sender: Any, **_: Any) -> None:
    (queue,) = sender.app.amqp.queues.consume_from
    Thread(target=keep_sweeping, args=(sender.hostname, queue, sender.controller.concurrency), daemon=True).start()


@worker_shutdown.connect
def sign_off(sender: Any, **_: Any) -> None:
    with suppress(DatabaseError):
        Worker.objects.filter(name=sender.hostname).delete()
