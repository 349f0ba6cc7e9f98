from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from harnesslab.errors import Refusal
from harnesslab.local.database import database
from harnesslab.local.supervisor import Supervisor
from harnesslab.local.worker import QUEUES, worker_for


class Command(BaseCommand):
    help = "Start the background workers alone, for containers and more hosts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="work on this queue only")

    def handle(self, *args: Any, queue: str | None, **options: Any) -> None:
        if settings.PRIVATE_BROKER:
            raise Refusal("A worker on its own needs REDIS_URL; `harnesslab serve` starts a broker and workers.")
        self.check()
        supervisor = Supervisor()
        queues = [queue] if queue else QUEUES
        with database(), supervisor.running():
            for name in queues:
                supervisor.start(f"{name}-worker", worker_for(name))
            self.stdout.write(f"Workers are running for: {', '.join(queues)}")
            self.stdout.flush()
            supervisor.watch()
