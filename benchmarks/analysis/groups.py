"""Runs kept together as repeats."""

from collections.abc import Sequence

from django.contrib.postgres.aggregates import ArrayAgg
from django.db import transaction
from django.db.models import QuerySet

from benchmarks.actions.importing import lock_imports
from benchmarks.analysis.models import GroupedRun
from benchmarks.analysis.selection import check_runs
from benchmarks.models import Run
from benchmarks.models.runs import check_name
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.text import storable


def all_groups() -> QuerySet:
    return GroupedRun.objects.values("name").annotate(runs=ArrayAgg("run", order_by="run")).order_by("name")


def runs_of(name: str) -> list[Run]:
    if runs := list(Run.objects.filter(repeat_groups__name=storable(name)).order_by("pk")):
        return runs
    raise Refusal(f"There is no group of repeats named {name!r}.")


@transaction.atomic
def add_to_group(actor: User | None, name: str, runs: Sequence[Run]) -> str:
    """Returns the name as it is kept."""
    check_name(name := name.strip(), "A group's name")
    if not name:
        raise Refusal("A group needs a name.")
    lock_imports()
    present = list(Run.objects.filter(repeat_groups__name=name))
    if new := [run for run in runs if run not in present]:
        check_runs([*present, *new])
        GroupedRun.objects.bulk_create(GroupedRun(run=run, name=name) for run in new)
        log_event(actor, "grouped runs as repeats", name)
    return name


@transaction.atomic
def forget_group(actor: User | None, name: str) -> None:
    GroupedRun.objects.filter(name=name, run__in=runs_of(name)).delete()
    log_event(actor, "ungrouped repeats", name)
