from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from harnesslab.accounts import actions


class Command(BaseCommand):
    help = "Void a person's password, end their sessions and lockout, and print a one-time link that sets a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        self.stdout.write(actions.site_url(actions.start_reset(None, actions.find_user(username))))
