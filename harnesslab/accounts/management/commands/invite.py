from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from harnesslab.accounts import actions
from harnesslab.accounts.models import Role


class Command(BaseCommand):
    help = "Print a one-time link that creates an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--role", choices=Role.values, default=Role.ANNOTATOR.value, help="default: annotator")
        parser.add_argument("--note", default="", help="who it is for; shown on the People page")

    def handle(self, *, role: str, note: str, **options: Any) -> None:
        self.stdout.write(actions.site_url(actions.invite(None, role, note)))
