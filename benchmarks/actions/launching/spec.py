"""What an admin asks for. It holds names from the operator's configuration, never an address, command or key."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from benchmarks.models import Run
from benchmarks.models.runs import check_name
from benchmarks.runners.relay import Route
from benchmarks.runners.runner import Runner, Setting, Value
from harnesslab.config import endpoint_named, load_config
from harnesslab.errors import Refusal

LIMITS = {
    "trials": (1, 50),
    "repeats": (1, 50),
    "judgings": (1, 50),
    "concurrency": (1, 64),
    "minutes": (1, 1440),
    "seed": (0, 10**9),
    "max_calls": (1, 10**15),
    "max_tokens": (1, 10**15),
}
_LONGEST_STEM = 170


class Spec(Struct, kw_only=True):
    benchmark: str
    suite: str = ""
    cases: list[str] = []
    """Empty for the whole suite."""
    models: dict[str, str] = {}
    """By role, as ENDPOINT/MODEL."""
    settings: dict[str, Value] = {}
    trials: int = 1
    repeats: int = 1
    judgings: int = 1
    """Passes of the official scorer, and of the built-in judge, over each run."""
    judge_with: str = ""
    """ENDPOINT/MODEL for the built-in judge, which then reads the new runs."""
    seed: int = 0
    concurrency: int = 2
    minutes: int = 60
    """The time limit of each batch of cases."""
    max_calls: int | None = None
    max_tokens: int | None = None
    name: str = ""


class Launch(Struct):
    """What a run keeps of its launch."""

    spec: Spec
    version: str
    patches: list[str]
    datasets: dict[str, str]
    """Each suite's hash."""
    chosen_by: str = ""
    """For a retry, how its cases were chosen."""
    repeat: int = 1


def launch_of(run: Run) -> Launch | None:
    """It may have come in an export, so it is checked like any other request before it is used."""
    try:
        return msgspec.convert(run.launch, Launch)
    except msgspec.ValidationError:
        return None


def settings_to_repeat(run: Run) -> Spec:
    launch = launch_of(run)
    if launch is None:
        raise Refusal(f"{run} was imported, so its settings are not known; launch its benchmark instead.")
    if launch.chosen_by:
        raise Refusal(f"{run} is a merged retry; run again the run that it was made from.")
    return replace(launch.spec, name="")


def describe(runner: Runner, spec: Spec, datasets: dict[str, str], chosen_by: str = "") -> Launch:
    version = runner.version()
    return Launch(spec, version.number, list(version.patches), datasets, chosen_by)


def changes_since(launch: Launch, runner: Runner) -> list[str]:
    version = runner.version()
    hashes = {suite.name: suite.dataset_hash for suite in runner.suites()} if launch.datasets else {}
    changes = []
    if version.number != launch.version:
        changes.append(f"its version was {launch.version} and is {version.number}")
    if list(version.patches) != launch.patches:
        changes.append("its local patches differ")
    changes += [f"the dataset of {name} differs" for name, then in launch.datasets.items() if hashes.get(name) != then]
    return [f"The harness has changed since: {'; '.join(changes)}."] if changes else []


def offered_models() -> list[str]:
    return [f"{name}/{model}" for name, endpoint in load_config().endpoints.items() for model in endpoint.models]


def split_model(choice: str) -> tuple[str, str]:
    endpoint, _, model = choice.partition("/")
    return endpoint, model


def route_to(choice: str) -> Route:
    endpoint, model = split_model(choice)
    if not model:
        raise Refusal(f"Name a model as ENDPOINT/MODEL; the configuration has {', '.join(offered_models()) or 'none'}.")
    return Route(endpoint_named(endpoint, model), model)


def checked(spec: Spec, runner: Runner) -> Spec:
    """With every role and setting filled in."""
    for name, (least, most) in LIMITS.items():
        if (value := getattr(spec, name)) is not None and not least <= value <= most:
            raise Refusal(f"{name.replace('_', ' ').capitalize()} must be from {least:,} to {most:,}.")
    check_name(spec.name)
    if len(spec.name) > _LONGEST_STEM:
        raise Refusal(f"A launched run's name is at most {_LONGEST_STEM} characters.")
    if spec.judgings > 1 and not (runner.can_rescore or spec.judge_with):
        raise Refusal(f"{runner.title} cannot score stored output again.")
    _refuse_unknown(runner, "role", spec.models, [role.name for role in runner.roles])
    _refuse_unknown(runner, "setting", spec.settings, [setting.name for setting in runner.settings])
    models = {str(role.name): spec.models.get(role.name) or spec.models.get("agent", "") for role in runner.roles}
    for choice in [*models.values(), *filter(None, [spec.judge_with])]:
        if spec.concurrency > (most := route_to(choice).endpoint.concurrency):
            raise Refusal(f"The endpoint {split_model(choice)[0]} allows a concurrency of at most {most}.")
    settings = {one.name: _value(one, spec.settings.get(one.name, one.default)) for one in runner.settings}
    return replace(spec, models=models, settings=settings, cases=list(dict.fromkeys(spec.cases)))


def _refuse_unknown(runner: Runner, what: str, given: Mapping[str, Any], known: list[str]) -> None:
    if unknown := given.keys() - set(known):
        raise Refusal(f"{runner.title} has no {what} {min(unknown)!r}; it has {', '.join(known) or 'none'}.")


def _value(setting: Setting, given: Value) -> Value:
    kind = type(setting.default)
    try:
        value: Value = msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError:
        wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
        raise Refusal(f"The setting {setting.name} must be {wanted}.") from None
    if isinstance(value, str):
        if value not in (choices := setting.choices or (str(setting.default),)):
            raise Refusal(f"The setting {setting.name} must be one of {', '.join(choices)}.")
    elif not isfinite(value):
        raise Refusal(f"The setting {setting.name} must be a number.")
    elif setting.least is not None and value < setting.least:
        raise Refusal(f"The setting {setting.name} must be at least {setting.least:g}.")
    elif setting.most is not None and value > setting.most:
        raise Refusal(f"The setting {setting.name} must be at most {setting.most:g}.")
    return value
