from collections.abc import Generator, Sequence

from adjudication.exchange.tables import TABLES, csv_table
from adjudication.exchange.writing import json_lines
from benchmarks.models import Run
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User


def export(actor: User | None, runs: Sequence[Run], table: str = "") -> Generator[bytes, None, None]:
    """JSON Lines, or one of `TABLES` as CSV; without runs, of the whole site. Close it to end its transaction."""
    names = ", ".join(run.name for run in runs) or "the whole site"
    log_event(actor, "exported", f"{table or 'everything'} of {names}")
    chosen = Run._base_manager.filter(pk__in=[run.pk for run in runs]) if runs else None
    return csv_table(TABLES[table], chosen) if table else json_lines(chosen)
