"""Verdicts that an evaluator gave elsewhere, from a table or the API."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from django.db import transaction

from benchmarks.actions.examining import start_examining
from benchmarks.actions.importing import lock_imports, table_kept
from benchmarks.actions.importing.joining import add_staged_verdicts, refresh_scores
from benchmarks.actions.importing.staging import stage_verdicts
from benchmarks.actions.matching import Cells, match_rows
from benchmarks.formats import tables
from benchmarks.formats.fields import finite
from benchmarks.formats.messages import as_text
from benchmarks.formats.names import path_of
from benchmarks.formats.reading import Evaluator, EvaluatorKind, SourceFile
from benchmarks.formats.spellings import outcome_of, quoted
from benchmarks.models import Evaluation, Run
from benchmarks.trajectory import Evidence, Verdict
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.text import counted

KINDS = get_args(EvaluatorKind)
_REQUIRED, _OPTIONAL = ("case", "verdict"), ("trial", "suite", "score", "reason")


@dataclass(frozen=True)
class AddedVerdicts:
    evaluation: Evaluation
    verdicts: int
    added: int
    """How many of them were new."""

    def __str__(self) -> str:
        return f"{self.evaluation.name}: {counted(self.verdicts, 'verdict')}, {self.added:,} new."


def add_verdicts(
    user: User | None, run: Run, evaluator: str, rows: Iterable[Mapping[str, Any]], kind: EvaluatorKind = "mixed"
) -> AddedVerdicts:
    """Rows hold `case`, `verdict` and optionally `trial`, `suite`, `score` and `reason`. Faults count them from 1."""
    columns = (*_REQUIRED, *_OPTIONAL)
    numbered = (tables.Row(n, {name: as_text(row.get(name)) for name in columns}) for n, row in enumerate(rows, 1))
    return _add(run, Evaluator(evaluator.strip(), kind), numbered)


def import_verdict_table(run: Run, file: SourceFile, evaluator: str, kind: EvaluatorKind = "mixed") -> AddedVerdicts:
    """Without a name, the evaluator is called after the file."""
    with table_kept(run, file):
        return _add(
            run, Evaluator(evaluator.strip() or path_of(file).stem, kind), tables.rows(file, _REQUIRED, _OPTIONAL)
        )


@transaction.atomic
def _add(run: Run, evaluator: Evaluator, rows: Iterable[tables.Row]) -> AddedVerdicts:
    if not 0 < len(evaluator.name) <= 200 or not evaluator.name.isprintable():
        raise Refusal("An evaluator's name is one line of 1 to 200 characters.")
    if evaluator.kind not in KINDS:
        raise Refusal(f"An evaluator's kind is one of {', '.join(KINDS)}.")
    verdicts = match_rows(run, rows, lambda cells: ("", _verdict(evaluator.name, cells)))
    lock_imports()
    run.refresh_from_db()
    official_before = run.official_id
    stage_verdicts(verdicts)
    new_verdicts = add_staged_verdicts(run, [evaluator], may_repeat=True)
    run.save(update_fields=["official", "official_stands_in"])
    refresh_scores(run, new_verdicts, official_before)
    start_examining(run)
    ((evaluation, added),) = new_verdicts.items()
    return AddedVerdicts(evaluation, len(verdicts), added)


def _verdict(evaluator: str, cells: Cells) -> Verdict:
    reason = cells["reason"].strip().replace("\r\n", "\n")
    return Verdict(evaluator, outcome_of(cells["verdict"]), _score(cells["score"]), evidence=Evidence(reason))


def _score(cell: str) -> float | None:
    text = cell.strip().replace(",", ".")
    try:
        return finite(float(text[:-1]) / 100 if text.endswith("%") else float(text)) if text else None
    except ValueError:
        raise ValueError(f"score {quoted(cell)} is not a number") from None
