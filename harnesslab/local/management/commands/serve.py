import logging
import socket
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from harnesslab.errors import Refusal
from harnesslab.local import web
from harnesslab.local.broker import start_broker
from harnesslab.local.database import database
from harnesslab.local.home import Home
from harnesslab.local.postgres import Postgres
from harnesslab.local.processes import lock
from harnesslab.local.programs import broker_program, require_servers
from harnesslab.local.supervisor import Supervisor
from harnesslab.local.worker import QUEUES, worker_for

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Start the site with its database, broker and workers. Ctrl-C stops them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        home = Home(settings.HOME)
        with lock(home.run / "serve.lock", wait=False) as alone:
            if not alone:
                raise Refusal(f"Harness Lab is already running at {settings.SITE_URL} with the data in {home.path}.")
            supervisor = Supervisor(home.run)
            supervisor.end_orphans()
            with web.listen(host, port) as listener:
                self._serve(home, supervisor, listener)

    def _serve(self, home: Home, supervisor: Supervisor, listener: socket.socket) -> None:
        require_servers(home, database=settings.PRIVATE_DATABASE, broker=settings.PRIVATE_BROKER)
        self.check()
        with database() as postgres, supervisor.running():
            server = web.web_server(listener)
            greeting = web.greeting()
            supervisor.start("web", server)
            if settings.PRIVATE_BROKER:
                start_broker(supervisor, home, broker_program(home))
            for queue in QUEUES:
                supervisor.start(f"{queue}-worker", partial(_without, listener, worker_for(queue)))
            self.stdout.write(greeting)
            self.stdout.flush()
            supervisor.watch(partial(_tend, home, postgres))


def _without(listener: socket.socket, run: Callable[[], None]) -> None:
    """A worker that outlives a killed `serve` to finish its task must not hold the port."""
    listener.close()
    run()


def _tend(home: Home, postgres: Postgres | None) -> None:
    home.link_short_path()  # it lies in /tmp, which some systems clean
    try:
        if postgres and postgres.revive():
            logger.warning("PostgreSQL stopped, and has been started again.")
    except Refusal as refusal:  # as on a full disk, which may be freed
        logger.warning("%s Trying again.", refusal)
        time.sleep(1)
