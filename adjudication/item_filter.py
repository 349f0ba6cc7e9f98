from typing import Any

from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from adjudication.disagreements import evaluations_of
from adjudication.models import Assignment, Audit, Diagnosis, Item, State
from adjudication.taxonomy import all_causes
from benchmarks.models import Entry, Verdict
from harnesslab.forms import FilterForm, any_or

_WRONG = Q(verdict="pass", outcome="fail") | Q(verdict="fail", outcome="pass")
_DECIDED = Q(outcome__in=["pass", "fail"])
_COMPARED = _DECIDED & Q(verdict__in=["pass", "fail"])
_AGAINST = {
    "wrong": ("disagrees", _WRONG),
    "false_positive": ("false positive", Q(verdict="pass", outcome="fail")),
    "false_negative": ("false negative", Q(verdict="fail", outcome="pass")),
    "right": ("agrees", _DECIDED & Q(verdict=F("outcome"))),
    "compared": ("agrees or disagrees", _COMPARED),
    "unscored": ("could not score", _DECIDED & (Q(verdict=None) | Q(verdict__in=["error", "abstain"]))),
}
_MARKS = {
    "split": ("labels differ", Q(passes__gt=0, fails__gt=0) | Q(unsures__gt=0, votes__gt=F("unsures"))),
    "several": ("two labels or more", Q(votes__gte=2)),
    "lead": ("ruled by a lead", Q(with_lead=True, state=State.RULED)),
    "broken": ("flagged as broken", Q(flagged=True)),
    "unblinded_ruling": ("ruling not blind", Q(unblinded=True)),
    "unblinded_label": ("a label not blind", Exists(Assignment.objects.filter(item=OuterRef("pk"), unblinded=True))),
}
NO_CAUSE = "none"


class ItemFilter(FilterForm):
    """Narrows an audit's items. Every count in a report is one of its queries."""

    run = forms.ChoiceField(required=False)
    state = forms.ChoiceField(required=False, choices=any_or(State.choices))
    ruling = forms.ChoiceField(required=False, choices=any_or((o, o) for o in ("pass", "fail", "undecidable")))
    evaluation = forms.ChoiceField(label="Evaluator", required=False)
    against = forms.ChoiceField(label="which", required=False, choices=any_or((k, v[0]) for k, v in _AGAINST.items()))
    cause = forms.ChoiceField(label="Root cause", required=False)
    mark = forms.ChoiceField(label="Only", required=False, choices=any_or((k, v[0]) for k, v in _MARKS.items()))

    def __init__(self, data: Any, audit: Audit) -> None:
        super().__init__(data)
        self.audit = audit
        self.causes = all_causes()
        runs = list(audit.runs.values_list("pk", "name"))
        self.several_runs = len(runs) > 1
        self.offer("run", any_or(runs), hidden=not self.several_runs)
        named = [(e.pk, f"{e.name} on {e.run}" if self.several_runs else e.name) for e in evaluations_of(audit)]
        self.offer("evaluation", [("", "official"), *named])
        self.offer("cause", any_or([(NO_CAUSE, "none yet"), *((c.key, c.name) for c in self.causes.values())]))
        self.is_valid()

    def items(self) -> QuerySet[Item]:
        items = self.audit.items.alias(**self._comparison(), votes=F("passes") + F("fails") + F("unsures"))
        if self.errors:
            return items.order_by("pk").none()
        chosen = self.cleaned_data
        if chosen["run"] and self.several_runs:
            items = items.filter(trajectory__entries__run=chosen["run"])
        if chosen["state"]:
            items = items.filter(state=chosen["state"])
        if chosen["ruling"]:
            items = items.filter(outcome=chosen["ruling"])
        if chosen["against"]:
            items = items.filter(_AGAINST[chosen["against"]][1])
        if chosen["cause"] == NO_CAUSE:
            items = items.filter(_WRONG & Q(causes=None))
        elif chosen["cause"]:
            items = items.filter(_WRONG & Q(causes__contains=[chosen["cause"]]))
        if chosen["mark"]:
            items = items.filter(_MARKS[chosen["mark"]][1])
        return items.order_by("pk")

    def shown(self) -> QuerySet[Item]:
        entry = Entry.objects.filter(run=OuterRef("run"), trajectory=OuterRef("trajectory"))
        return Item.objects.annotate(
            **self._comparison(),
            title=F("trajectory__title"),
            run_name=F("run__name"),
            case=Subquery(entry.values("case")),
            trial=Subquery(entry.values("trial")),
        )

    def _comparison(self) -> dict[str, Subquery]:
        evaluation = self.cleaned_data.get("evaluation") or OuterRef("run__official")
        verdict = Verdict.objects.filter(evaluation=evaluation, trajectory=OuterRef("trajectory"))
        diagnosis = Diagnosis.objects.filter(evaluation=evaluation, item=OuterRef("pk"), current=True)
        return {"verdict": Subquery(verdict.values("outcome")), "causes": Subquery(diagnosis.values("causes"))}
