from argparse import ArgumentParser
from typing import Any

from harnesslab import commands
from harnesslab.accounts.actions import find_user
from harnesslab.accounts.models import Token
from harnesslab.accounts.tokens import create_token, revoke_token
from harnesslab.errors import Refusal


class Command(commands.Command):
    help = "Create, list or revoke API tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new token, once")
        create.add_argument("username", help="whose role it has")
        create.add_argument("--name", default="command line", help="what uses it (%(default)s)")
        listing = actions.add_parser("list", help="list everyone's working tokens")
        revoke = actions.add_parser("revoke", help="stop a token from working")
        revoke.add_argument("id", type=int, help="as `token list` shows it")
        for action in (create, listing, revoke):
            super().add_arguments(action)

    def handle(self, *, action: str, **options: Any) -> None:
        working = Token.objects.usable().select_related("user").order_by("pk")
        if action == "create":
            made, secret = create_token(None, find_user(options["username"]), options["name"])
            self.answer({"id": made.pk, "token": secret}, secret)
        elif action == "revoke":
            if not (token := working.filter(pk=options["id"]).first()):
                raise Refusal(f"No working token has the id {options['id']}; `harnesslab token list` shows them.")
            revoke_token(None, token)
            self.answer({"revoked": token.pk}, f"{token.user}'s token {token.name!r} no longer works.")
        else:
            data = [{"id": t.pk, "user": t.user.username, "name": t.name, "used_at": t.used_at} for t in working]
            rows = [(t.pk, t.user, t.name, f"{t.used_at:%Y-%m-%d %H:%M}" if t.used_at else "never") for t in working]
            shown = commands.table(["Id", "Owner", "Name", "Last used (UTC)"], rows)
            self.answer({"tokens": data}, shown if rows else "None yet: `harnesslab token create USERNAME` makes one.")
