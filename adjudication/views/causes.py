from django.http import HttpResponse
from django.shortcuts import redirect, render

from adjudication.forms import CauseForm
from adjudication.taxonomy import all_causes
from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
def causes(request: UserRequest) -> HttpResponse:
    form = CauseForm(request.POST or None)
    if form.is_valid():
        form.instance.created_by = request.user
        form.save()
        return redirect("causes")
    return render(request, "adjudication/causes.html", {"causes": all_causes().values(), "form": form})
