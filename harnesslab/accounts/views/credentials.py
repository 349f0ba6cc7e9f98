"""Signing in, joining and setting passwords."""

from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from harnesslab.accounts import actions
from harnesslab.accounts.access import UserRequest
from harnesslab.accounts.forms import JoinForm, LoginForm, PasswordChangeForm, ResetForm
from harnesslab.accounts.models import Purpose, User
from harnesslab.errors import Refusal

login = auth_views.LoginView.as_view(
    template_name="accounts/login.html",
    authentication_form=LoginForm,
    extra_context={"has_admin": lambda: User.objects.active_admins().exists()},
)
# Someone whose session has already ended should land on the login page, not be sent back here after it.
logout = login_not_required(auth_views.LogoutView.as_view())


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = actions.find_link(token)
    if link is None or link.purpose == Purpose.RESET:
        return _dead_link(request)
    form = JoinForm(request.POST or None)
    if form.is_valid():
        try:
            return _enter(request, actions.join(token, form.cleaned_data["username"], form.cleaned_data["password1"]))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "accounts/join.html", {"form": form, "link": link})


@login_not_required
@never_cache
@sensitive_post_parameters()
def password_reset(request: HttpRequest, token: str) -> HttpResponse:
    link = actions.find_link(token)
    if link is None or link.user is None:
        return _dead_link(request)
    form = ResetForm(link.user, request.POST or None)
    if form.is_valid():
        try:
            return _enter(request, actions.finish_reset(token, form.cleaned_data["new_password1"]))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "accounts/password_reset.html", {"form": form, "person": link.user})


@sensitive_post_parameters()
def password_change(request: UserRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        try:
            actions.change_password(request.user, form.cleaned_data["new_password1"])
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            auth.update_session_auth_hash(request, request.user)
            messages.success(request, "Your password is changed, and your other sessions are signed out.")
            return redirect("home")
    return render(request, "accounts/password_change.html", {"form": form})


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user, backend="harnesslab.accounts.sessions.ModelBackend")
    return redirect("home")


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"reason": actions.DEAD_LINK}, status=404)
