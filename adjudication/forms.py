from dataclasses import replace
from typing import Any

from django import forms
from django.db.models.functions import Lower

from adjudication.actions.audits import DEFAULT_GUIDELINE
from adjudication.actions.labelling import MAX_NOTE
from adjudication.actions.ruling import OUTCOMES
from adjudication.models import CustomCause, Design, Queue
from adjudication.sampling import Plan
from adjudication.taxonomy import all_causes
from benchmarks.models import Run
from harnesslab.accounts.models import User

_ACTIVE_PEOPLE = User.objects.filter(is_active=True).order_by(Lower("username"))

_QUESTIONS = [
    (Design.ALL.value, "Everything: label every trajectory."),
    (Design.SAMPLE.value, "What is the true score? A random sample within each official verdict."),
    (Design.SUSPECTS.value, "Where is the evaluator wrong? Suspects first, mixed with as many random cases."),
    (Design.CALIBRATION.value, "Are the annotators ready? Everyone labels the same few, already ruled cases."),
]
_FILTERED = "The cases that I filtered. They are not extrapolated to the run."


class _Runs(forms.ModelMultipleChoiceField):
    def label_from_instance(self, run: Any) -> str:
        return f"{run.name} ({run.size:,})"


class GuidelineForm(forms.Form):
    guideline = forms.CharField(
        initial=DEFAULT_GUIDELINE,
        max_length=MAX_NOTE,
        widget=forms.Textarea({"rows": 9}),
        help_text="Shown beside every trajectory. Markdown works.",
    )


class AuditForm(GuidelineForm):
    name = forms.CharField(max_length=200, required=False, help_text="Optional. Annotators see only a number.")
    runs = _Runs(Run.objects.current().only("name", "size").order_by("-pk"), widget=forms.CheckboxSelectMultiple)
    annotators = forms.ModelMultipleChoiceField(
        _ACTIVE_PEOPLE,
        widget=forms.CheckboxSelectMultiple,
        help_text="With more people than labels per item, the work is shared out evenly.",
    )
    labels_per_item = forms.IntegerField(
        initial=3, min_value=1, max_value=9, help_text="With fewer annotators, each labels everything."
    )
    show_reference = forms.BooleanField(
        label="Show annotators the reference answer",
        required=False,
        help_text="Leave it hidden to find out whether the reference itself is wrong.",
    )
    third_on_split = forms.BooleanField(
        label="Ask a third annotator only where the first two differ",
        required=False,
        help_text="Saves up to a third of the work, but annotators may guess that a late item split the others.",
    )
    reuses_rulings = forms.BooleanField(label="Reuse people's earlier rulings on the same trajectories", required=False)
    design = forms.ChoiceField(
        label="What do you want to know?", choices=_QUESTIONS, required=False, initial="all", widget=forms.RadioSelect
    )
    size = forms.IntegerField(
        label="Trajectories from each run",
        required=False,
        initial=40,
        min_value=1,
        max_value=10**6,
        help_text="For a sample, suspects or a calibration round. Fix it before you look at any label.",
    )
    seed = forms.IntegerField(required=False, min_value=0, max_value=2**53, help_text="Optional. It repeats a draw.")
    cases = forms.CharField(required=False, widget=forms.HiddenInput)
    field_order = [
        *("runs", "design", "size", "annotators", "labels_per_item", "third_on_split", "reuses_rulings"),
        *("guideline", "show_reference", "name", "seed"),
    ]

    def __init__(self, data: Any = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        if self["cases"].value():
            field: Any = self.fields["design"]
            field.choices, field.initial = [(Design.FILTER.value, _FILTERED), *_QUESTIONS], Design.FILTER.value

    def plan(self) -> Plan:
        data = self.cleaned_data
        plan = Plan(data.get("design") or Design.ALL.value, data.get("size") or 0, cases=data.get("cases", ""))
        return plan if data.get("seed") is None else replace(plan, seed=data["seed"])

    def settings(self) -> dict[str, Any]:
        """As `create_audit` takes them."""
        others = {name: value for name, value in self.cleaned_data.items() if name not in Plan.__dataclass_fields__}
        return others | {"plan": self.plan()}


class ExtendForm(forms.Form):
    more = forms.IntegerField(label="How many more from each run", min_value=1, max_value=10**6)


class ReassignForm(forms.Form):
    queue = forms.ModelChoiceField(Queue.objects.none(), label="From", empty_label=None)
    to = forms.ModelChoiceField(_ACTIVE_PEOPLE, required=False, empty_label="nobody: do with one label fewer")
    limit = forms.IntegerField(label="How many", required=False, min_value=1, max_value=10**9)

    def __init__(self, data: Any, queues: Any) -> None:
        super().__init__(data)
        field: Any = self.fields["queue"]
        field.queryset = queues
        field.label_from_instance = lambda queue: f"{queue.name} ({queue.left:,} left)"
        self.fields["limit"].widget.attrs["placeholder"] = "all"


class ReopenForm(forms.Form):
    reason = forms.CharField(max_length=MAX_NOTE, required=False)
    version = forms.IntegerField()


class RulingForm(ReopenForm):
    outcome = forms.ChoiceField(choices=[(outcome, outcome) for outcome in OUTCOMES])


class DiagnosisForm(forms.Form):
    causes = forms.MultipleChoiceField(choices=lambda: [(key, key) for key in all_causes()], required=False)
    note = forms.CharField(max_length=MAX_NOTE, required=False)
    for_all = forms.BooleanField(required=False)


class CauseForm(forms.ModelForm):
    class Meta:
        model = CustomCause
        fields = ["name", "definition", "example"]
        widgets = {"definition": forms.Textarea({"rows": 2}), "example": forms.Textarea({"rows": 2})}

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if name.casefold() in {cause.name.casefold() for cause in all_causes().values()}:
            raise forms.ValidationError("There is already a root cause of that name.")
        return name
