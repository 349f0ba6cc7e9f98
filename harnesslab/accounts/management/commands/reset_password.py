from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from harnesslab.accounts import actions
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal


class Command(BaseCommand):
    help = "Void a person's password, end their sessions and lockout, and print a one-time link that sets a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(username)
        except User.DoesNotExist:
            admins = ", ".join(User.objects.active_admins().order_by("pk").values_list("username", flat=True))
            raise Refusal(f"Nobody has the username {username!r} (admins: {admins or 'none'}).") from None
        self.stdout.write(actions.site_url(actions.start_reset(None, user)))
