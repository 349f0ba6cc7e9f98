"""Celery workers, one for each queue."""

import os
import socket
import warnings
from collections.abc import Callable

from celery.exceptions import SecurityWarning

from harnesslab.celery import LONG, SHORT, app
from harnesslab.local.environment import count_from_environment

_DEFAULT_PROCESSES = {SHORT: 1, LONG: 2}
QUEUES = tuple(_DEFAULT_PROCESSES)


def worker_for(queue: str) -> Callable[[], None]:
    """Loads the tasks now, so that forks share them, and returns what runs the worker."""
    processes = count_from_environment(f"HARNESSLAB_{queue.upper()}_WORKERS", _DEFAULT_PROCESSES[queue])
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # the command has run them
    app.loader.import_default_modules()
    worker_class = app.Worker

    def run() -> None:
        # Celery's objection to root is about pickle, which is not accepted.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        worker_class(
            hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
            queues=[queue],
            concurrency=processes,
            loglevel="WARNING",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()

    return run
