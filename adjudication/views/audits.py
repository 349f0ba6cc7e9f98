"""A lead's pages about whole audits."""

from django.contrib import messages
from django.db.models import Count, F, OuterRef, Subquery, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from adjudication.actions.allocation import reassign
from adjudication.actions.audits import create_audit, revise_guideline, set_closed
from adjudication.forms import AuditForm, GuidelineForm, ReassignForm
from adjudication.item_filter import NO_CAUSE, ItemFilter
from adjudication.models import Assignment, Audit, Item, State
from adjudication.reports.progress import progress_of
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.forms import refusal_shown_on
from harnesslab.paging import page_of
from harnesslab.text import counted


@lead_required
def audits(request: UserRequest) -> HttpResponse:
    def counting(state: State) -> Subquery:
        return Subquery(
            Item.objects.filter(audit=OuterRef("pk"), state=state).values("audit").annotate(n=Count("*")).values("n")
        )

    shown = Audit.objects.annotate(ruled=counting(State.RULED), disputed=counting(State.DISPUTED))
    page = page_of(request, Audit.objects.order_by("-pk"), shown.prefetch_related("runs"))
    return render(request, "adjudication/audits.html", {"page": page})


@lead_required
def audit_new(request: UserRequest) -> HttpResponse:
    form = AuditForm(request.POST or None, initial={"runs": request.GET.getlist("run")})
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect(create_audit(request.user, **form.cleaned_data))
    return render(request, "adjudication/audit_new.html", {"form": form})


@lead_required
def audit(request: UserRequest, audit_id: int) -> HttpResponse:
    shown = get_object_or_404(Audit, pk=audit_id)
    queues = shown.queues.select_related("annotator").order_by("pk")
    guideline = shown.guideline
    guideline_form = GuidelineForm(
        request.POST if "guideline" in request.POST else None, initial={"guideline": guideline and guideline.text}
    )
    reassign_form = ReassignForm(request.POST if "queue" in request.POST else None, queues.filter(done__lt=F("size")))
    if guideline_form.is_valid():
        with refusal_shown_on(guideline_form):
            revise_guideline(request.user, shown, guideline_form.cleaned_data["guideline"])
            messages.success(request, f"Annotators now see version {shown.guideline_version} of the guideline.")
            return redirect(shown)
    if reassign_form.is_valid():
        with refusal_shown_on(reassign_form):
            messages.success(request, f"{counted(reassign(request.user, **reassign_form.cleaned_data), 'item')} moved.")
            return redirect(shown)
    effort = (
        Assignment.objects.filter(queue__in=[queue.pk for queue in queues])
        .exclude(value="")
        .values("queue")
        .annotate(time=Sum("seconds"))
    )
    by_queue = {row["queue"]: row for row in effort}
    context = {
        "audit": shown,
        "progress": progress_of(shown),
        "undiagnosed": ItemFilter({"cause": NO_CAUSE}, shown).items().count(),
        "queues": [(queue, by_queue.get(queue.pk, {})) for queue in queues],
        "can_reassign": not shown.closed_at and any(queue.left for queue in queues),
        "guideline_form": guideline_form,
        "reassign_form": reassign_form,
    }
    return render(request, "adjudication/audit.html", context)


@lead_required
@require_POST
def audit_close(request: UserRequest, audit_id: int) -> HttpResponse:
    shown = get_object_or_404(Audit, pk=audit_id)
    set_closed(request.user, shown, "reopen" not in request.POST)
    return redirect(shown)


@lead_required
def items(request: UserRequest, audit_id: int) -> HttpResponse:
    shown = get_object_or_404(Audit, pk=audit_id)
    filters = ItemFilter(request.GET, shown)
    context = {"audit": shown, "filters": filters, "page": page_of(request, filters.items(), filters.shown())}
    return render(request, "adjudication/items.html", context)
