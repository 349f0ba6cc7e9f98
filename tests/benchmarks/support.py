"""Importing from a test, and seeing everything that an import has left behind."""

from pathlib import Path

from django.core.files.storage import default_storage

from benchmarks.actions.importing import import_files
from benchmarks.formats import find_files
from benchmarks.models import Artifact, Entry, Evaluation, Run, RunFile, Trajectory, Verdict


def imported(*paths, **options):
    """What the import added, for each run."""
    return import_files(find_files(paths), **options).runs


def imported_run(*paths, **options):
    (one,) = imported(*paths, **options)
    return Run.objects.get(pk=one.run.pk)


def added(one):
    return one.created, one.trajectories, one.verdicts


def records(run):
    return [entry.trajectory.record for entry in run.entries.select_related("trajectory").order_by("position")]


def stored():
    """Every row and file, for comparing before with after."""
    models = (Artifact, Entry, Evaluation, Run, RunFile, Trajectory, Verdict)
    rows = {model.__name__: list(model.objects.order_by("pk").values_list()) for model in models}
    return rows | {"files": sorted(filter(Path.is_file, Path(default_storage.location).rglob("*")))}
