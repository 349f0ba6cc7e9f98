"""The launch and retry forms. Their choices come from the runner and the operator's configuration."""

from typing import Any

from django import forms
from msgspec.structs import asdict, replace

from benchmarks.actions.launching.spec import LIMITS, Spec, offered_models, route_to
from benchmarks.actions.retrying import CHOICES, chosen_entries
from benchmarks.models import Run
from benchmarks.runners.runner import Runner, Setting


def _number(name: str, label: str, help_text: str = "", *, required: bool = True) -> forms.IntegerField:
    least, most = LIMITS[name]
    return forms.IntegerField(label=label, help_text=help_text, min_value=least, max_value=most, required=required)


def _setting_field(setting: Setting) -> forms.Field:
    shared: dict[str, Any] = {"label": setting.label, "help_text": setting.help, "initial": setting.default}
    if isinstance(setting.default, bool):
        return forms.BooleanField(required=False, **shared)
    if isinstance(setting.default, str):
        return forms.ChoiceField(choices=[(one, one) for one in setting.choices or [setting.default]], **shared)
    number: Any = forms.IntegerField if isinstance(setting.default, int) else forms.FloatField
    return number(min_value=setting.least, max_value=setting.most, **shared)


class SpecForm(forms.Form):
    cases = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    name = forms.CharField(label="Name of the new run", required=False, help_text="Empty for an automatic one.")
    concurrency = _number("concurrency", "Concurrency", "Harness processes at once.")
    minutes = _number("minutes", "Time limit", "Minutes for each batch of cases.")
    seed = _number("seed", "Seed", "For harnesses that take one.")
    max_calls = _number("max_calls", "Cap on model calls", required=False)
    max_tokens = _number("max_tokens", "Cap on tokens", required=False)

    first: tuple[str, ...] = ()

    def __init__(self, data: Any, runner: Runner, start: Spec) -> None:
        initial = asdict(start) | {"cases": "\n".join(start.cases)}
        initial |= {f"model_{role}": choice for role, choice in start.models.items()}
        initial |= {f"setting_{name}": value for name, value in start.settings.items()}
        self.runner, self.start = runner, start
        self.models = [(one, one) for one in offered_models()]
        if self.models and not start.models:
            initial["concurrency"] = min(start.concurrency, route_to(self.models[0][0]).endpoint.concurrency)
        super().__init__(data, initial=initial, label_suffix="")
        for role in runner.roles:
            blank = [] if role.name == "agent" else [("", "the same as the agent")]
            field = forms.ChoiceField(label=role.label, choices=blank + self.models, required=not blank)
            self.fields[f"model_{role.name}"] = field
        self.fields |= {f"setting_{one.name}": _setting_field(one) for one in runner.settings}

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        model = [name for name in self.fields if name.startswith(("model_", "setting_", "judge_", "seed"))]
        model.sort(key=lambda name: not name.startswith("model_"))
        limits = ["concurrency", "minutes", "max_calls", "max_tokens", "name"]
        named = {"Cases": self.first, "Models and settings": model, "Limits": limits}
        return [(title, [self[name] for name in names if name in self.fields]) for title, names in named.items()]

    def spec(self) -> Spec:
        data = self.cleaned_data
        return replace(
            self.start,
            **{name: value for name, value in data.items() if name in Spec.__struct_fields__ and name != "cases"},
            cases=_case_ids(data["cases"]),
            models={role.name: data[f"model_{role.name}"] for role in self.runner.roles},
            settings={one.name: data[f"setting_{one.name}"] for one in self.runner.settings},
        )


class LaunchForm(SpecForm):
    trials = _number("trials", "Trials", "Attempts at each case within one run.")
    repeats = _number("repeats", "Repeats", "Separate runs, to measure how much the score varies.")
    judgings = _number("judgings", "Scorings", "Passes of the official scorer, and of any built-in judge.")

    first = ("suite", "cases", "trials", "repeats", "judgings")

    def __init__(self, data: Any, runner: Runner, start: Spec) -> None:
        super().__init__(data, runner, start)
        suites = [suite for suite in runner.suites() if suite.cases]
        self.fields["suite"] = forms.ChoiceField(choices=[(s.name, f"{s.name} ({len(s.cases):,})") for s in suites])
        example = f", such as {suites[0].cases[0]}" if suites else ""
        self.fields["cases"].help_text = f"Ids{example}, between spaces, commas or lines. Empty for the whole suite."
        self.fields["judge_with"] = forms.ChoiceField(
            label="Built-in judge",
            choices=[("", "none"), *self.models],
            required=False,
            help_text="Reads the new runs.",
        )


class RetryForm(SpecForm):
    first = ("which", "cases")

    def __init__(self, data: Any, runner: Runner, start: Spec, run: Run) -> None:
        super().__init__(data, runner, start)
        choices = [
            (key, label if key == "picked" else f"{label} ({chosen_entries(run, key).count():,})")
            for key, label in CHOICES.items()
        ]
        self.fields["which"] = forms.ChoiceField(
            label="Retry",
            choices=choices,
            initial="errors",
            widget=forms.RadioSelect,
            help_text="Any choice but the first makes a diagnostic run: a second chance raises a score by luck alone.",
        )
        self.fields["cases"].label = "Hand-picked cases"
        self.fields["cases"].help_text = "Ids, between spaces or commas."


def _case_ids(typed: str) -> list[str]:
    """On several lines, each line is an id, which may then hold spaces and commas."""
    lines = [line.strip() for line in typed.strip().splitlines() if line.strip()]
    return lines if len(lines) > 1 else typed.replace(",", " ").split()
