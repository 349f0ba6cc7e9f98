"""The one place that starts background work on new or replaced records."""

from collections.abc import Sequence

from benchmarks.models import Run
from benchmarks.search.indexing import start_indexing


def after_import(runs: Sequence[Run]) -> None:
    """Called in the transaction that changed these runs, so the work is queued if and only if they are stored."""
    from benchmarks.actions.examining import start_examining  # it stores its verdicts through the importer

    start_indexing()
    for run in runs:
        start_examining(run)
