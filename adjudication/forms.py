from typing import Any

from django import forms
from django.db.models.functions import Lower

from adjudication.actions.audits import DEFAULT_GUIDELINE
from adjudication.actions.labelling import MAX_NOTE
from adjudication.actions.ruling import OUTCOMES
from adjudication.models import CustomCause, Queue
from adjudication.taxonomy import all_causes
from benchmarks.models import Run
from harnesslab.accounts.models import User

_ACTIVE_PEOPLE = User.objects.filter(is_active=True).order_by(Lower("username"))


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
    field_order = ["name", "runs", "annotators", "labels_per_item", "guideline", "show_reference"]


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
