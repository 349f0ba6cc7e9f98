"""Every change to people. An `actor` of None is the operator, on the command line."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from axes.utils import reset as reset_failed_logins
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from harnesslab.accounts.models import Event, Link, Purpose, Role, Token, User, hash_token
from harnesslab.errors import Refusal

LIFETIMES = {
    Purpose.INVITATION: timedelta(days=7),
    Purpose.FIRST_ADMIN: timedelta(days=1),
    Purpose.RESET: timedelta(days=1),
}
DEAD_LINK = "This link has been used, has expired or was revoked."


def log_event(user: User | None, action: str, detail: str = "") -> Event:
    """Call it inside the action's transaction. `action` is a short phrase in the past tense, shown as it is."""
    return Event.objects.create(user=user, action=action, detail=detail)


def site_url(path: str) -> str:
    return settings.SITE_URL.rstrip("/") + path


def find_user(username: str) -> User:
    """For commands: the refusal names the admins."""
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        admins = ", ".join(User.objects.active_admins().order_by("pk").values_list("username", flat=True))
        raise Refusal(f"Nobody has the username {username!r} (admins: {admins or 'none'}).") from None


def find_link(token: str) -> Link | None:
    return Link.objects.usable().select_related("user").filter(token_hash=hash_token(token)).first()


@contextmanager
def exclusive() -> Iterator[None]:
    """A transaction that waits for other changes to people: no link works twice, no two admins remove each other."""
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('harnesslab.accounts'))")
        yield


@exclusive()
def first_admin_path() -> str | None:
    """A fresh link that creates an admin, as long as the site has no active one."""
    if User.objects.active_admins().exists():
        return None
    return _issue(None, Purpose.FIRST_ADMIN, role=Role.ADMIN)


@exclusive()
def invite(actor: User | None, role: str, note: str = "") -> str:
    """Returns the link's path, which cannot be recovered later."""
    _check_role(role)
    if actor and role not in actor.invitable_roles:
        raise Refusal(f"You cannot invite people as {role}s.")
    path = _issue(actor, Purpose.INVITATION, role=role, note=note)
    log_event(actor, "invited", f"{note or 'someone'} as {role}")
    return path


@exclusive()
def revoke_link(actor: User, link_id: int) -> None:
    link = Link.objects.usable().managed_by(actor).filter(pk=link_id).first()
    if link is None:
        raise Refusal(DEAD_LINK)
    Link.objects.filter(pk=link.pk).revoke()
    log_event(actor, "revoked a link", f"{link.get_purpose_display()} for {link.user or link.note or link.role}")


@exclusive()
def join(token: str, username: str, password: str) -> User:
    link = find_link(token)
    if link is None or link.purpose == Purpose.RESET:
        raise Refusal(DEAD_LINK)
    user = User(username=username, role=link.role)
    _save_with_password(user, password)
    _spend(link, user)
    _retire_first_admin_links()
    log_event(user, "joined", f"as {user.role}" + (f", invited by {link.created_by}" if link.created_by else ""))
    return user


@exclusive()
def start_reset(actor: User | None, user: User) -> str:
    """Voids the password at once, which ends the person's sessions, and returns the path that sets a new one."""
    user.refresh_from_db()
    if user == actor:
        raise Refusal("Change your own password on the password page instead.")
    if not user.is_active:
        raise Refusal(f"{user} is deactivated, so an admin must reactivate them first.")
    user.set_unusable_password()
    user.save(update_fields=["password"])
    _clear_lockout(user)
    Link.objects.filter(user=user).revoke()
    _revoke_what_was_made_by(user)
    log_event(actor, "reset a password", user.username)
    return _issue(actor, Purpose.RESET, user=user)


@exclusive()
def finish_reset(token: str, password: str) -> User:
    link = find_link(token)
    if link is None or link.user is None:
        raise Refusal(DEAD_LINK)
    _save_with_password(link.user, password)
    _spend(link, link.user)
    log_event(link.user, "set a new password", "with a reset link")
    return link.user


@exclusive()
def change_password(user: User, password: str) -> None:
    checked = user.password
    user.refresh_from_db()
    if user.password != checked:
        raise Refusal("Your password was changed or reset a moment ago.")
    _save_with_password(user, password)
    log_event(user, "changed their password")


@exclusive()
def change_role(actor: User | None, user: User, role: str) -> None:
    _check_role(role)
    user.refresh_from_db()
    before = user.role
    if role == before:
        return
    _keep_an_admin(user)
    user.role = role
    user.save(update_fields=["role"])
    Link.objects.filter(created_by=user).exclude(pk__in=Link.objects.managed_by(user)).revoke()
    _retire_first_admin_links()
    log_event(actor, "changed a role", f"{user} from {before} to {role}")


@exclusive()
def deactivate(actor: User | None, user: User) -> None:
    """The account and all its work stay. Its sessions, tokens and unused links end."""
    user.refresh_from_db()
    if not user.is_active:
        return
    _keep_an_admin(user)
    user.is_active = False
    user.session_generation += 1
    user.save(update_fields=["is_active", "session_generation"])
    Link.objects.filter(user=user).revoke()
    _revoke_what_was_made_by(user)
    log_event(actor, "deactivated", user.username)


@exclusive()
def reactivate(actor: User | None, user: User) -> None:
    user.refresh_from_db()
    if user.is_active:
        return
    user.is_active = True
    user.save(update_fields=["is_active"])
    _clear_lockout(user)
    _retire_first_admin_links()
    log_event(actor, "reactivated", user.username)


def _issue(actor: User | None, purpose: Purpose, **fields: Any) -> str:
    token = secrets.token_urlsafe(32)
    expires_at = timezone.now() + LIFETIMES[purpose]
    link = Link(token_hash=hash_token(token), purpose=purpose, created_by=actor, expires_at=expires_at, **fields)
    with refusing_invalid():
        link.clean_fields(exclude={"user", "created_by", "used_at", "revoked_at"})
    link.save()
    return reverse("password_reset" if purpose == Purpose.RESET else "join", args=[token])


def _spend(link: Link, user: User) -> None:
    link.user, link.used_at = user, timezone.now()
    link.save(update_fields=["user", "used_at"])
    _clear_lockout(user)


def _save_with_password(user: User, password: str) -> None:
    with refusing_invalid():
        validate_password(password, user)
        user.set_password(password)
        user.full_clean()
    user.save()


@contextmanager
def refusing_invalid() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Refusal(error.messages[0]) from error


def _check_role(role: str) -> None:
    if role not in Role.values:
        raise Refusal(f"The role must be one of {', '.join(Role.values)}.")


def _keep_an_admin(leaving: User) -> None:
    if list(User.objects.active_admins()[:2]) == [leaving]:
        raise Refusal(f"{leaving} is the only admin, so make someone else an admin first.")


def _revoke_what_was_made_by(user: User) -> None:
    """Whoever held the account could otherwise come back through an invitation or a token made with it."""
    Token.objects.filter(user=user).revoke()
    Link.objects.filter(created_by=user).revoke()


def _retire_first_admin_links() -> None:
    if User.objects.active_admins().exists():
        Link.objects.filter(purpose=Purpose.FIRST_ADMIN).revoke()


def _clear_lockout(user: User) -> None:
    reset_failed_logins(username=user.username.lower())
