from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from harnesslab import api
from harnesslab.accounts.access import UserRequest
from harnesslab.accounts.forms import TokenForm
from harnesslab.accounts.models import Token
from harnesslab.accounts.tokens import create_token, revoke_token
from harnesslab.paging import page_of


def tokens(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        _, secret = create_token(request.user, request.user, form.cleaned_data["name"])
    page = page_of(request, Token.objects.usable().filter(user=request.user).order_by("-pk"))
    context = {"form": form, "secret": secret, "page": page, "api_root": api.ROOT}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke(request: UserRequest, token_id: int) -> HttpResponse:
    revoke_token(request.user, get_object_or_404(Token, pk=token_id, user=request.user))
    messages.success(request, "The token no longer works.")
    return redirect("tokens")
