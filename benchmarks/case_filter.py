from typing import Any

from django import forms
from django.db.models import QuerySet

from benchmarks.diagnostics.kinds import KINDS
from benchmarks.health import PART_OUTCOMES, PART_TITLES, Health
from benchmarks.models import Checkup, Entry, Evaluation, Run
from benchmarks.models.evaluations import in_order
from harnesslab import bulk
from harnesslab.forms import FilterForm, any_or

_TOOL_ERRORS = "tool errors"
_OUTCOMES = [(name, name) for name in ("pass", "fail", "error", "abstain")]
_PARTS = [(f"{part}:{outcome}", f"{part}: {outcome}") for part in PART_TITLES for outcome in PART_OUTCOMES]


def _distinct(table: str, column: str, owner: str) -> str:
    """SQL for an array of a column's values. It hops along an index from each to the next, and reads no other row."""
    first = f"SELECT min({column}) FROM {table} WHERE {owner} AND {column} > ''"
    return f"""array(WITH RECURSIVE found (value) AS (
                   {first} UNION ALL SELECT ({first} AND {column} > value) FROM found WHERE value IS NOT NULL)
               SELECT value FROM found WHERE value IS NOT NULL)"""


def _categories_and_problems(run: Run, evaluation: Evaluation | None) -> tuple[list[str], list[str]]:
    categories, official = (_distinct("benchmarks_entry", name, "run_id = %(run)s") for name in ("category", "problem"))
    own = _distinct("benchmarks_verdict", "problem", "evaluation_id = %(evaluation)s")
    ids = {"run": run.pk, "evaluation": evaluation.pk if evaluation else 0}
    ((named, problems),) = bulk.query(f"SELECT {categories}, {official} || {own}", ids)
    return sorted(named), sorted(set(problems))


class CaseFilter(FilterForm):
    """Narrows a run's cases."""

    evaluation = forms.ChoiceField(label="Evaluator", required=False)
    verdict = forms.ChoiceField(required=False, choices=any_or(_OUTCOMES))
    category = forms.ChoiceField(required=False)
    error = forms.ChoiceField(required=False)
    finding = forms.ChoiceField(required=False)
    corrected = forms.ChoiceField(label="Corrected to", required=False)
    part = forms.ChoiceField(label="Three-part", required=False, choices=any_or(_PARTS))
    case = forms.CharField(label="Case id", required=False, max_length=300)

    def __init__(self, data: Any, run: Run, evaluations: list[Evaluation]) -> None:
        super().__init__(data)
        self.run = run
        self.evaluations = {str(evaluation.pk): evaluation for evaluation in evaluations}
        asked = self.evaluations.get(data.get("evaluation"))
        categories, problems = _categories_and_problems(run, asked)
        checkup = Checkup.objects.filter(run=run).select_related("job").first() or Checkup(run=run)
        self.health = Health(run, checkup, evaluations, asked or self.evaluations.get(str(run.official_id)))
        found = {kind for _, kind, _ in checkup.totals.get("findings", [])} | {data.get("finding")}
        self.offer("finding", any_or((key, kind.title) for key, kind in KINDS.items() if key in found))
        self.offer("corrected", any_or(_OUTCOMES if self.health.corrected else []))
        self.offer("evaluation", [(str(evaluation.pk), evaluation.name) for evaluation in in_order(run, evaluations)])
        self.offer("category", any_or((name, name) for name in categories))
        self.offer("error", any_or((name, name.replace("_", " ")) for name in [_TOOL_ERRORS, *problems]))
        self.is_valid()

    @property
    def chosen_evaluation(self) -> Evaluation | None:
        return self.evaluations.get(self.cleaned_data.get("evaluation") or str(self.run.official_id))

    @property
    def stored_count(self) -> int | None:
        """How many `entries` there are, where that is known without counting them."""
        if not self.narrows:
            return self.run.size
        evaluation, chosen = self.chosen_evaluation, {name for name, value in self.cleaned_data.items() if value}
        if self.errors or chosen - {"evaluation"} != {"verdict"} or not evaluation or not evaluation.is_official:
            return None
        return evaluation.score.outcomes[self.cleaned_data["verdict"]]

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
        if kind := chosen["finding"]:
            doubted = "" if KINDS[kind].about_conduct or not self.health.source else self.health.source.name
            entries = entries.filter(pk__in=self.run.findings.filter(kind=kind, evaluator=doubted).values("entry"))
        if chosen["corrected"] and self.health.corrected:
            corrected = self.health.corrected.verdicts.filter(outcome=chosen["corrected"])
            entries = entries.filter(trajectory__in=corrected.values("trajectory"))
        if chosen["part"]:
            part, _, outcome = chosen["part"].partition(":")
            entries = entries.filter(**{f"examination__{part}": outcome})
        return entries.filter(**{name: chosen[name] for name in ("category", "case") if chosen[name]})


class CaseSearch(CaseFilter):
    """Adds the search box. `entries` leaves its words aside: `search` looks for them within those entries."""

    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput({"placeholder": "in transcripts"}))
    field_order = ["q"]
