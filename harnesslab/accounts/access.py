"""Role checks for views. They run before the view looks anything up, so a refusal never reveals that an id exists."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django_htmx.middleware import HtmxDetails

from harnesslab.accounts.models import User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class UserRequest(HttpRequest):
    """A request that has passed the login middleware."""

    user: User
    htmx: HtmxDetails


def lead_required(view: View) -> View:
    return _guard(view, lambda user: user.is_lead, "This page is for leads and admins.")


def admin_required(view: View) -> View:
    return _guard(view, lambda user: user.is_admin, "This page is for admins.")


def _guard(view: View, allows: Callable[[User], bool], refusal: str) -> View:
    @wraps(view)
    def guarded(request: UserRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not (request.user.is_authenticated and allows(request.user)):
            raise PermissionDenied(refusal)
        return view(request, *args, **kwargs)

    return cast(View, guarded)
