from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from adjudication.actions.demo import load_demo
from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
@require_POST
def demo(request: UserRequest) -> HttpResponse:
    audit = load_demo(request.user)
    if audit.queues.filter(annotator=request.user, done=0).exists():
        messages.success(
            request, "Two scripted voters have voted. Label yours, rule on disputes, then read the report."
        )
    return redirect(audit)
