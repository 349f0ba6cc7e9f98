"""A lead's pages about whole audits."""

from django.contrib import messages
from django.db.models import Count, F, OuterRef, Subquery, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from adjudication.actions.allocation import reassign
from adjudication.actions.audits import create_audit, extend_sample, revise_guideline, set_closed
from adjudication.forecast import forecast
from adjudication.forms import AuditForm, ExtendForm, GuidelineForm, ReassignForm
from adjudication.item_filter import NO_CAUSE, ItemFilter
from adjudication.models import Assignment, Audit, Design, Item, State
from adjudication.reports.progress import progress_of
from adjudication.reports.quality import quality_of
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.errors import Refusal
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
    asked = {name: request.GET[name] for name in ("cases", "design", "size") if name in request.GET}
    form = AuditForm(request.POST or None, initial=asked | {"runs": request.GET.getlist("run")})
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect(create_audit(request.user, **form.settings()))
    return render(request, "adjudication/audit_new.html", {"form": form})


@lead_required
def audit_forecast(request: UserRequest) -> HttpResponse:
    """What the half-filled form would cost, and tell."""
    form = AuditForm(request.GET)
    form.is_valid()
    data = form.cleaned_data
    labels = min(data.get("labels_per_item", 3), len(data.get("annotators", ())) or 9)
    if data.get("design") == Design.CALIBRATION:
        labels = len(data.get("annotators", ())) or labels
    expected = forecast(list(data.get("runs", ())), form.plan(), labels, bool(data.get("third_on_split")))
    return render(request, "adjudication/audit_forecast.html", {"forecast": expected})


@lead_required
@require_POST
def audit_extend(request: UserRequest, audit_id: int) -> HttpResponse:
    shown, form = get_object_or_404(Audit, pk=audit_id), ExtendForm(request.POST)
    if not form.is_valid():
        raise Refusal("Say how many more to draw, as a whole number.")
    extend_sample(request.user, shown, form.cleaned_data["more"])
    return redirect(shown)


@lead_required
def annotators(request: UserRequest, audit_id: int) -> HttpResponse:
    shown = get_object_or_404(Audit, pk=audit_id)
    return render(request, "adjudication/annotators.html", {"audit": shown, "people": quality_of(shown)})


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
        "extend_form": ExtendForm(),
        "strata": shown.strata.select_related("run").defer("order").order_by("pk"),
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
    page = page_of(request, filters.items(), filters.shown(), None if filters.narrows else shown.size)
    return render(request, "adjudication/items.html", {"audit": shown, "filters": filters, "page": page})
