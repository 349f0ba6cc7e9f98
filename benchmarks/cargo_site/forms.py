from typing import Any

from django import forms

from benchmarks.cargo.golden import Golden, Point
from benchmarks.cargo.rows import LONGEST_ID, LONGEST_TEXT
from benchmarks.cargo_site.calibration import audits_of_judged_runs
from benchmarks.cargo_site.golden_sets import MOST_POINTS
from benchmarks.cargo_site.models import GoldenVersion
from harnesslab.accounts.models import User
from harnesslab.config import load_config


class Text(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        super().__init__(max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> Any:
        return super().to_python(value and value.replace("\r\n", "\n"))


class UploadForm(forms.Form):
    file = forms.FileField(help_text="JSON Lines or CSV with id, question and reference.")
    name = forms.CharField(
        required=False, max_length=200, help_text="The file's name by default. An existing set gets a new version."
    )


class ItemForm(forms.Form):
    id = forms.CharField(max_length=LONGEST_ID)
    question = Text(2)
    reference = Text(10, help_text="A right answer about one case. Only its procedure is binding.")

    def golden(self, points: list[Point]) -> Golden:
        return Golden(**self.cleaned_data, points=points)


class PointForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in ("step", "condition", "constant")], initial="step")
    text = Text(2, required=False)
    value = forms.CharField(required=False, max_length=200, widget=forms.TextInput({"size": 9}))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, field in self.fields.items():
            field.widget.attrs["aria-label"] = (
                f"{name.capitalize()} of point {int(options['prefix'].split('-')[1]) + 1}"
            )


PointForms = forms.formset_factory(PointForm, extra=3, max_num=MOST_POINTS, absolute_max=MOST_POINTS, validate_max=True)


class JudgeForm(forms.Form):
    golden = forms.ChoiceField(label="Golden set")
    model = forms.ChoiceField(required=False, help_text="Without one, only the gate and the checks in code run.")
    embeddings = forms.ChoiceField(required=False)
    max_calls = forms.IntegerField(label="Cap on calls", required=False, min_value=1)
    audit = forms.TypedChoiceField(label="Calibrate the gate from", required=False, coerce=int, empty_value=None)
    threshold = forms.FloatField(
        label="Or set its threshold", required=False, min_value=0, max_value=1, help_text="0 never abstains."
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        fields: Any = self.fields
        self.goldens = {str(one.pk): one for one in GoldenVersion.objects.newest()}
        fields["golden"].choices = [(pk, str(one)) for pk, one in self.goldens.items()]
        fields["audit"].choices = [("", "the golden set"), *audits_of_judged_runs()]
        endpoints = load_config().endpoints if user.is_admin else {}
        self.offered = {f"{name}: {model}": (name, model) for name in endpoints for model in endpoints[name].models}
        for name, default in (("model", "none"), ("embeddings", "on this machine")):
            fields[name].choices = [("", default), *((label, label) for label in self.offered)]
        if not self.offered:
            for name in ("model", "embeddings", "max_calls"):
                fields[name].widget = forms.HiddenInput()

    def options(self) -> dict[str, Any]:
        given = self.cleaned_data
        models = {name: self.offered.get(given[name]) for name in ("model", "embeddings")}
        return given | models | {"golden": self.goldens[given["golden"]]}
