import hashlib
from collections.abc import Iterator
from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import ASCIIUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

USERNAME_TAKEN = "Someone already has that username."


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    LEAD = "lead"
    ADMIN = "admin"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.alias(folded=Lower("username")).get(folded=(username or "").lower())

    def create_user(self, username: str, password: str | None = None, role: str = Role.ANNOTATOR) -> "User":
        """Without a password, the person cannot sign in."""
        user = self.model(username=username, role=role)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        """For Django's own `createsuperuser` command."""
        user = self.create_user(username, password, Role.ADMIN)
        Event.objects.create(action="created an admin", detail=username)
        return user

    def active_admins(self) -> models.QuerySet["User"]:
        return self.filter(role=Role.ADMIN, is_active=True)


class User(AbstractBaseUser):
    # ASCII, so that case folds alike under every database locale and no name can pass for another.
    username = models.CharField(
        max_length=150,
        unique=True,
        validators=[ASCIIUsernameValidator()],
        error_messages={"unique": USERNAME_TAKEN},
    )
    role = models.CharField(max_length=16, choices=Role, default=Role.ANNOTATOR)
    is_active = models.BooleanField(default=True)
    # Raising this ends every session, so that reactivation does not revive the old ones.
    session_generation = models.PositiveIntegerField(default=0, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_code="unique",
                violation_error_message=USERNAME_TAKEN,
            )
        ]

    @property
    def is_lead(self) -> bool:
        """Admins can do all that leads can."""
        return self.role in (Role.LEAD, Role.ADMIN)

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def invitable_roles(self) -> list[Role]:
        if self.is_admin:
            return list(Role)
        return [Role.ANNOTATOR] if self.is_lead else []

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}:{self.session_generation}"

    def get_session_auth_fallback_hash(self) -> Iterator[str]:
        return (f"{digest}:{self.session_generation}" for digest in super().get_session_auth_fallback_hash())


class Purpose(models.TextChoices):
    INVITATION = "invitation"
    FIRST_ADMIN = "first_admin"
    RESET = "reset", "Password reset"


def hash_token(token: str) -> str:
    """Tokens are 256 random bits, so a fast hash without a salt is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


class LinkQuerySet(models.QuerySet["Link"]):
    def usable(self) -> Self:
        links = self.filter(used_at=None, revoked_at=None, expires_at__gt=timezone.now())
        return links.exclude(purpose=Purpose.FIRST_ADMIN) if User.objects.active_admins().exists() else links

    def managed_by(self, user: User) -> Self:
        return self if user.is_admin else self.filter(purpose=Purpose.INVITATION, role__in=user.invitable_roles)

    def revoke(self) -> int:
        return self.filter(used_at=None, revoked_at=None).update(revoked_at=timezone.now())


class Link(models.Model):
    """A one-time link that creates an account or sets a password. Only the hash of its token is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=16, choices=Purpose)
    role = models.CharField(max_length=16, choices=Role, blank=True)
    note = models.CharField(max_length=100, blank=True)
    # Whose password it sets, or whom it created.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Empty when made on the command line.
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = LinkQuerySet.as_manager()


class Event(models.Model):
    """Who did what, and when. A database trigger refuses to change or delete a row."""

    # Empty when done on the command line.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=100)
    detail = models.TextField(blank=True)


class TokenQuerySet(models.QuerySet["Token"]):
    def usable(self) -> Self:
        return self.filter(revoked_at=None, user__is_active=True)

    def revoke(self) -> int:
        return self.filter(revoked_at=None).update(revoked_at=timezone.now())


class Token(models.Model):
    """Lets a program use the API with its owner's current role. Only the hash of its secret is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = TokenQuerySet.as_manager()
