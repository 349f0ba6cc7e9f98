from typing import Any

from django import forms
from django.db.models import QuerySet

from benchmarks.models import Entry, Evaluation, Run
from harnesslab.forms import FilterForm, any_or

_TOOL_ERRORS = "tool errors"


class CaseFilter(FilterForm):
    """Narrows a run's cases."""

    evaluation = forms.ChoiceField(label="Evaluator", required=False)
    verdict = forms.ChoiceField(
        required=False, choices=any_or((name, name) for name in ("pass", "fail", "error", "abstain"))
    )
    category = forms.ChoiceField(required=False)
    error = forms.ChoiceField(required=False)
    case = forms.CharField(label="Case id", required=False, max_length=300)

    def __init__(self, data: Any, run: Run, evaluations: list[Evaluation]) -> None:
        super().__init__(data)
        self.run = run
        self.evaluations = {str(evaluation.pk): evaluation for evaluation in evaluations}
        kinds = list(run.entries.values_list("category", "problem").distinct())
        categories, problems = (sorted({kind[column] for kind in kinds} - {""}) for column in (0, 1))
        asked = self.evaluations.get(data.get("evaluation"))
        if asked and asked.pk != run.official_id:
            problems = sorted({*problems, *asked.verdicts.values_list("problem", flat=True).distinct()} - {""})
        official_first = sorted(evaluations, key=lambda evaluation: evaluation.pk != run.official_id)
        self.offer("evaluation", [(str(evaluation.pk), evaluation.name) for evaluation in official_first])
        self.offer("category", any_or((name, name) for name in categories))
        self.offer("error", any_or((name, name.replace("_", " ")) for name in [_TOOL_ERRORS, *problems]))
        self.is_valid()

    @property
    def chosen_evaluation(self) -> Evaluation | None:
        return self.evaluations.get(self.cleaned_data.get("evaluation") or str(self.run.official_id))

    def entries(self) -> QuerySet[Entry]:
        entries = self.run.entries.order_by("position")
        if self.errors:
            return entries.none()
        chosen = self.cleaned_data
        evaluation = self.chosen_evaluation
        said = {"outcome": chosen["verdict"], "problem": chosen["error"]}
        if chosen["error"] == _TOOL_ERRORS:
            entries, said["problem"] = entries.filter(tool_errors__gt=0), ""
        said = {name: value for name, value in said.items() if value}
        if said and evaluation and evaluation.pk != self.run.official_id:
            entries = entries.filter(trajectory__in=evaluation.verdicts.filter(**said).values("trajectory"))
        else:
            entries = entries.filter(**said)
        return entries.filter(**{name: chosen[name] for name in ("category", "case") if chosen[name]})


class CaseSearch(CaseFilter):
    """Adds the search box. `entries` leaves its words aside: `search` looks for them within those entries."""

    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput({"placeholder": "in transcripts"}))
    field_order = ["q"]
