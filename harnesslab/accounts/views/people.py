"""The People page, what can be done from it, and the event log."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from harnesslab.accounts import actions
from harnesslab.accounts.access import UserRequest, admin_required, lead_required
from harnesslab.accounts.forms import InviteForm
from harnesslab.accounts.models import Event, Link, Purpose, Role, User
from harnesslab.errors import Refusal

EVENTS_PER_PAGE = 100


@lead_required
def people(request: UserRequest) -> HttpResponse:
    form = InviteForm(request.user, request.POST or None)
    if form.is_valid():
        role, note = form.cleaned_data["role"], form.cleaned_data["note"]
        path = actions.invite(request.user, role, note)
        return _show_once(request, path, Purpose.INVITATION, f"Invitation for {note or 'someone'} as {role}")
    links = Link.objects.usable().managed_by(request.user).select_related("user", "created_by")
    context = {
        "form": form,
        "people": User.objects.order_by("-is_active", Lower("username")),
        "links": links.order_by("-created_at"),
        "roles": Role.choices,
    }
    return render(request, "accounts/people.html", context)


@lead_required
@require_POST
def revoke_link(request: UserRequest, link_id: int) -> HttpResponse:
    with _showing_refusal(request):
        actions.revoke_link(request.user, link_id)
        messages.success(request, "The link no longer works.")
    return redirect("people")


@admin_required
@require_POST
def change_role(request: UserRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    with _showing_refusal(request):
        actions.change_role(request.user, person, request.POST.get("role", ""))
        messages.success(request, f"{person} now has the {person.role} role.")
    return redirect("home" if person == request.user and not person.is_lead else "people")


@admin_required
@require_POST
def reset(request: UserRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    with _showing_refusal(request):
        path = actions.start_reset(request.user, person)
        return _show_once(request, path, Purpose.RESET, f"Password reset for {person}")
    return redirect("people")


@admin_required
@require_POST
def deactivate(request: UserRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    with _showing_refusal(request):
        actions.deactivate(request.user, person)
        messages.success(request, f"{person} can no longer sign in. Their labels and rulings are kept.")
    return redirect("people")


@admin_required
@require_POST
def reactivate(request: UserRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    actions.reactivate(request.user, person)
    messages.success(request, f"{person} is active again.")
    return redirect("people")


@admin_required
def events(request: UserRequest) -> HttpResponse:
    pages = Paginator(Event.objects.select_related("user").order_by("-pk"), EVENTS_PER_PAGE)
    return render(request, "accounts/events.html", {"page": pages.get_page(request.GET.get("page"))})


def _show_once(request: UserRequest, path: str, purpose: Purpose, heading: str) -> HttpResponse:
    """Answers the POST itself: a redirect would have to keep the token in the session or a cookie."""
    context = {
        "heading": heading,
        "url": request.build_absolute_uri(path),
        "expires_at": timezone.now() + actions.LIFETIMES[purpose],
    }
    return render(request, "accounts/new_link.html", context)


@contextmanager
def _showing_refusal(request: UserRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))
