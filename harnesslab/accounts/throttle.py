"""What django-axes counts failed logins by."""

from django.http import HttpRequest


def peer_address(request: HttpRequest) -> str | None:
    """Never X-Forwarded-For: a client could change it with every guess. A unix socket has no address."""
    return request.META.get("REMOTE_ADDR") or None


def folded_username(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """Login ignores case, so every spelling of a name shares one count."""
    return (credentials or request.POST).get("username", "").lower()
