"""One item, for a lead: the votes and a ruling, and then the verdicts and a root cause."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from adjudication.actions import ruling
from adjudication.disagreements import next_undiagnosed
from adjudication.exchange.models import person_name
from adjudication.forms import DiagnosisForm, ReopenForm, RulingForm
from adjudication.models import Audit, Item, Label, Ruling, State
from adjudication.taxonomy import all_causes
from benchmarks.actions.verdicts import open_verdicts
from benchmarks.models import Entry, Finding, Run, Verdict
from benchmarks.trajectory import Trajectory
from benchmarks.views.diagnostics import diagnostics_context
from benchmarks.views.steps import viewer_context
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.forms import refusal_shown_on


@lead_required
def item(request: UserRequest, item_id: int) -> HttpResponse:
    shown = get_object_or_404(Item.objects.select_related("audit", "run", "trajectory"), pk=item_id)
    audit, run, record = shown.audit, _run_asked_about(request, shown), shown.trajectory.record
    ruling_form = RulingForm(request.POST if "version" in request.POST else None)
    if ruling_form.is_valid():
        with refusal_shown_on(ruling_form):
            ruling.rule(request.user, shown, **ruling_form.cleaned_data)
            return redirect(shown)

    entry = Entry.objects.get(run=run, trajectory=shown.trajectory_id)
    own = shown.assignments.filter(queue__annotator=request.user, value="").first()
    context = viewer_context(shown.trajectory, reverse("trajectory_part", args=[shown.trajectory_id])) | {
        "item": shown,
        "audit": audit,
        "entry": entry,
        "reference": record.task.reference if audit.show_reference or shown.state == State.RULED else None,
        "guideline": audit.guideline,
        "names": "names" in request.GET or audit.imported,
        "own_assignment": None if audit.closed_at else own,
        "votes": _votes(shown, record),
        "history": shown.rulings.annotate(author=person_name(Ruling)).order_by("-pk"),
        "awaits_lead": ruling.awaits_lead(shown),
        "ruling_form": ruling_form,
        "disputes_left": audit.items.filter(state=State.DISPUTED).exclude(pk=shown.pk).count(),
    }
    if shown.state == State.RULED and not context["own_assignment"]:
        verdicts = open_verdicts(request.user, run, shown.trajectory_id)
        context |= {"run": run, "verdicts": verdicts} | diagnostics_context(entry, record, verdicts)
        if wrong := [verdict for verdict in verdicts if ruling.disagrees(shown, verdict)]:
            diagnosis = _diagnosis(request, shown, wrong)
            if isinstance(diagnosis, HttpResponse):
                return diagnosis
            context |= diagnosis
    return render(request, "adjudication/item.html", context)


@lead_required
@require_POST
def item_reopen(request: UserRequest, item_id: int) -> HttpResponse:
    shown = get_object_or_404(Item, pk=item_id)
    form = ReopenForm(request.POST)
    if form.is_valid():
        ruling.reopen(request.user, shown, **form.cleaned_data)
    return redirect(shown)


@lead_required
def next_dispute(request: UserRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=audit_id)
    waiting = audit.items.filter(state=State.DISPUTED).order_by("pk")
    after = request.GET.get("after", "")
    if found := (after.isdecimal() and waiting.filter(pk__gt=after[:18]).first()) or waiting.first():
        return redirect(found)
    messages.success(request, "No dispute is waiting.")
    return redirect(audit)


@lead_required
def next_root_cause(request: UserRequest, audit_id: int) -> HttpResponse:
    return _to_next_root_cause(request, get_object_or_404(Audit, pk=audit_id))


def _to_next_root_cause(request: UserRequest, audit: Audit, after: Verdict | None = None) -> HttpResponse:
    if found := next_undiagnosed(audit, after.evaluation if after else None):
        return redirect(reverse("item", args=[found[0]], query={"evaluation": found[1]}))
    messages.success(request, "Every disagreement so far has a root cause.")
    return redirect(audit)


def _run_asked_about(request: UserRequest, shown: Item) -> Run:
    """Runs can share a trajectory, and each has its own evaluations of it."""
    asked = request.GET.get("evaluation", "")
    sharing = shown.audit.runs.filter(entries__trajectory=shown.trajectory_id)
    return (sharing.filter(evaluations=int(asked[:18])).first() if asked.isdecimal() else None) or shown.run


def _votes(shown: Item, record: Trajectory) -> list[dict[str, Any]]:
    """Ordered by value, so that a place in the list does not give a name away."""
    numbers = {step.id: number for number, step in enumerate(record.steps, 1)}
    labels = Label.objects.filter(assignment__item=shown).select_related("assignment__queue__annotator").order_by("pk")
    by_assignment: dict[int, list[Label]] = {}
    for label in labels:
        by_assignment.setdefault(label.assignment_id, []).append(label)
    votes = [
        {
            "label": latest,
            "earlier": earlier,
            "step_notes": sorted((numbers.get(step, 0), step, text) for step, text in latest.step_notes.items()),
        }
        for *earlier, latest in sorted(by_assignment.values(), key=lambda own: (own[-1].value, own[-1].note))
    ]
    return votes


def _diagnosis(request: UserRequest, shown: Item, wrong: list[Verdict]) -> dict[str, Any] | HttpResponse:
    asked = request.GET.get("evaluation")
    opened = next((verdict for verdict in wrong if str(verdict.evaluation_id) == asked), wrong[0])
    diagnoses = {one.evaluation_id: one for one in shown.diagnoses.filter(current=True)}
    others = [one for one in wrong if one != opened and one.evaluation_id not in diagnoses]
    form = DiagnosisForm(request.POST if "note" in request.POST else None)
    if form.is_valid():
        with refusal_shown_on(form):
            evaluations = [one.evaluation for one in [opened, *(others if form.cleaned_data["for_all"] else [])]]
            ruling.diagnose(request.user, shown, evaluations, form.cleaned_data["causes"], form.cleaned_data["note"])
            if not asked and shown.audit.items.filter(state=State.DISPUTED).exists():
                return redirect("next_dispute", shown.audit_id)
            return _to_next_root_cause(request, shown.audit, opened)
    current = diagnoses.get(opened.evaluation_id)
    causes = all_causes().values()
    findings = Finding.objects.filter(
        entry__run=shown.run_id, entry__trajectory=shown.trajectory_id, evaluator=opened.evaluation.name
    )
    return {
        "opened": opened,
        "suggested_causes": {finding.about.cause for finding in findings},
        "wrong": wrong,
        "undiagnosed_others": len(others),
        "diagnosis_form": form,
        "chosen_causes": form["causes"].value() or (current.causes if current else []),
        "diagnosis_note": form["note"].value() or (current.note if current else ""),
        "causes": [cause for cause in causes if cause.suits(opened.evaluation.kind)],
        "other_causes": [cause for cause in causes if not cause.suits(opened.evaluation.kind)],
    }
