"""Making, finding and revoking API tokens. An `actor` of None is the operator, on the command line."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from harnesslab.accounts.actions import exclusive, log_event, refusing_invalid
from harnesslab.accounts.models import Token, User, hash_token
from harnesslab.errors import Refusal
from harnesslab.text import storable

PREFIX = "hlab_"  # lets people and secret scanners recognise one
_USE_PRECISION = timedelta(minutes=1)  # spares most requests a write


@exclusive()
def create_token(actor: User | None, owner: User, name: str) -> tuple[Token, str]:
    """Returns the token and its secret, which cannot be recovered later."""
    owner.refresh_from_db()
    if not owner.is_active:
        raise Refusal(f"{owner} is deactivated, so an admin must reactivate them first.")
    if not name.strip():
        raise Refusal("A token needs a name that says what uses it.")
    secret = PREFIX + secrets.token_urlsafe(32)
    token = Token(token_hash=hash_token(secret), user=owner, name=storable(name.strip()))
    with refusing_invalid():
        token.clean_fields(exclude={"used_at", "revoked_at"})
    token.save()
    log_event(actor, "made an API token", f"{token.name} for {owner}")
    return token, secret


@transaction.atomic
def revoke_token(actor: User | None, token: Token) -> None:
    if Token.objects.filter(pk=token.pk).revoke():
        log_event(actor, "revoked an API token", f"{token.name} of {token.user}")


def use_token(secret: str) -> User | None:
    """Its owner, if it still works."""
    token = Token.objects.usable().select_related("user").filter(token_hash=hash_token(secret)).first()
    if token is None:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > _USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token.user
