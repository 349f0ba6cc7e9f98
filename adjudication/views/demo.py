from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
@require_POST
def demo(request: UserRequest) -> HttpResponse:
    return redirect("runs")
