from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from harnesslab.local import web
from harnesslab.local.database import database
from harnesslab.local.supervisor import Supervisor


class Command(BaseCommand):
    help = "Start the web server alone, for containers and more hosts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        self.check()
        supervisor = Supervisor()
        with web.listen(host, port) as listener, database(), supervisor.running():
            supervisor.start("web", web.web_server(listener))
            self.stdout.write(web.greeting())
            self.stdout.flush()
            supervisor.watch()
