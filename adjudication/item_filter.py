from typing import Any

from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from adjudication.disagreements import evaluations_of
from adjudication.models import Assignment, Audit, Diagnosis, Item, State
from adjudication.taxonomy import all_causes
from benchmarks.models import Entry, Verdict
from harnesslab.forms import FilterForm, any_or

_DECIDED = ["pass", "fail"]
_SAME = Q(outcome=OuterRef("outcome"))
_UNSCORED = "unscored"
# A title, the rulings that it takes, and a test of the pass or fail verdict.
_AGAINST = {
    "wrong": ("disagrees", _DECIDED, ~_SAME),
    "false_positive": ("false positive", ["fail"], Q(outcome="pass")),
    "false_negative": ("false negative", ["pass"], Q(outcome="fail")),
    "right": ("agrees", _DECIDED, _SAME),
    "compared": ("agrees or disagrees", _DECIDED, Q()),
    _UNSCORED: ("could not score", _DECIDED, Q()),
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
        evaluations = evaluations_of(audit)
        self._only_official = evaluations[0].run.official_id if evaluations and not self.several_runs else None
        named = [(e.pk, f"{e.name} on {e.run}" if self.several_runs else e.name) for e in evaluations]
        self.offer("evaluation", [("", "official"), *named])
        self.offer("cause", any_or([(NO_CAUSE, "none yet"), *((c.key, c.name) for c in self.causes.values())]))
        self.is_valid()

    def items(self) -> QuerySet[Item]:
        items = self.audit.items.alias(votes=F("passes") + F("fails") + F("unsures"))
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
            items = items.filter(self._against(chosen["against"]))
        if chosen["cause"] == NO_CAUSE:
            items = items.filter(self._against("wrong"), ~Exists(self._diagnosis()))
        elif chosen["cause"]:
            diagnosed = self._diagnosis().filter(causes__contains=[chosen["cause"]])
            items = items.filter(self._against("wrong"), Exists(diagnosed))
        if chosen["mark"]:
            items = items.filter(_MARKS[chosen["mark"]][1])
        return items.order_by("pk")

    def shown(self) -> QuerySet[Item]:
        entry = Entry.objects.filter(run=OuterRef("run"), trajectory=OuterRef("trajectory"))
        return Item.objects.annotate(
            verdict=Subquery(self._verdict().values("outcome")),
            causes=Subquery(self._diagnosis().values("causes")),
            title=F("trajectory__title"),
            run_name=F("run__name"),
            case=Subquery(entry.values("case")),
            trial=Subquery(entry.values("trial")),
        )

    def _against(self, key: str) -> Q:
        """EXISTS lets Postgres join once, where a subquery's value is looked up item by item."""
        _, rulings, test = _AGAINST[key]
        said = Exists(self._verdict().filter(test, outcome__in=_DECIDED))
        return Q(~said if key == _UNSCORED else said, state=State.RULED, outcome__in=rulings)

    def _verdict(self) -> QuerySet[Verdict]:
        return Verdict.objects.filter(evaluation=self._evaluation, trajectory=OuterRef("trajectory"))

    def _diagnosis(self) -> QuerySet[Diagnosis]:
        return Diagnosis.objects.filter(evaluation=self._evaluation, item=OuterRef("pk"), current=True)

    @property
    def _evaluation(self) -> Any:
        return self.cleaned_data.get("evaluation") or self._only_official or OuterRef("run__official")
