"""The CSV tables. Each row starts with its place in a run; a trajectory that runs share has rows in each."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db.models import Case, CharField, Exists, F, Func, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Concat

from adjudication.actions.labelling import MAX_NOTE
from adjudication.exchange.catalogue import annotator_name
from adjudication.exchange.models import person_name
from adjudication.exchange.snapshot import chunks, snapshot, streamed
from adjudication.exchange.spreadsheet import CUT, csv_lines
from adjudication.models import Diagnosis, Label, Ruling
from adjudication.taxonomy import all_causes
from benchmarks import codec
from benchmarks.models import Entry, Finding, Run, Verdict


@dataclass(frozen=True)
class Table:
    title: str
    holds: str
    rows: Callable[[], QuerySet[Any]]
    entry: str
    """The lookup from a row to its entries, with the closing underscores."""
    owner: str
    """The lookup to the runs whose row it is."""
    columns: Mapping[str, Any]
    """Each heading's lookup or expression."""
    shown: Callable[[], Mapping[str, Callable[[Any], Any]]] = field(default=dict)
    """Makes the functions that turn the stored values of some columns into cells."""


class _Reason(msgspec.Struct):
    reason: str = ""


def _as_label(outcome: str) -> str:
    return outcome if outcome in ("pass", "fail") else "unsure"


def _as_note(evidence: bytes) -> str:
    """Short enough for `labels import`, even once every other character has been guarded with an apostrophe."""
    reason, longest = codec.unpack(evidence, _Reason).reason, MAX_NOTE * 2 // 3 - len(CUT)
    return reason if len(reason) <= longest else reason[:longest] + CUT


def _evaluation_name(path: str) -> Case:
    repeated = Concat(f"{path}__evaluator", Value(" #"), Cast(f"{path}__repeat", CharField()), output_field=TextField())
    return Case(When(**{f"{path}__repeat": 1}, then=F(f"{path}__evaluator")), default=repeated)


def _is_latest(model: Any, owner: str) -> Any:
    return ~Exists(model.objects.filter(**{owner: OuterRef(owner)}, pk__gt=OuterRef("pk")))


def _cause_names() -> dict[str, Callable[[Any], Any]]:
    known = all_causes()
    return {"cause": lambda key: known[key].name}


def _label_table(title: str, holds: str, rows: Callable[[], QuerySet[Any]], **more: Any) -> Table:
    columns = {
        "annotator": annotator_name("assignment__queue__"),
        "label": "value",
        "note": "note",
        "audit": "assignment__item__audit__name",
        "by_model": "assignment__item__audit__by_model",
        **{name: name for name in ("step_notes", "broken", "unblinded", "seconds", "guideline_version")},
        "time_utc": "created_at",
    }
    shown = {"step_notes": lambda notes: "\n".join(f"{step}: {note}" for step, note in notes.items())}
    item = "assignment__item__"
    return Table(
        title, holds, rows, f"{item}trajectory__entries__", f"{item}audit__runs", columns | more, lambda: shown
    )


TABLES = {
    "trajectories": Table(
        "Trajectories",
        "One row for each attempt, with its official verdict",
        Entry.objects.all,
        "",
        "run",
        {
            "model": "run__model",
            "category": "category",
            "task": "trajectory__title",
            "calls": "trajectory__calls",
            "tool_errors": "tool_errors",
            "official_verdict": "outcome",
            "problem": "problem",
        },
    ),
    "verdicts": Table(
        "Verdicts",
        "What each evaluator said, and why",
        Verdict.objects.all,
        "trajectory__entries__",
        "evaluation__run",
        {
            "annotator": _evaluation_name("evaluation"),
            "label": "outcome",
            "note": "packed",
            "scored_as": "outcome",
            "official": Q(evaluation=F("evaluation__run__official")),
            "score": "score",
            "problem": "problem",
        },
        lambda: {"label": _as_label, "note": _as_note},
    ),
    "findings": Table(
        "Findings",
        "What the detectors noticed about verdicts and conduct",
        Finding.objects.all,
        "entry__",
        "run",
        {name: name for name in ("kind", "evaluator", "step", "sentence", "quote")},
    ),
    "labels": _label_table(
        "Labels",
        "Each annotator's latest label, with notes",
        lambda: Label.objects.filter(_is_latest(Label, "assignment")),
    ),
    "label-history": _label_table(
        "Label history", "Every label and revision", Label.objects.all, latest=_is_latest(Label, "assignment")
    ),
    "rulings": Table(
        "Rulings",
        "Every ruling, reopening and withdrawal; the latest is in force",
        Ruling.objects.all,
        "item__trajectory__entries__",
        "item__audit__runs",
        {
            "audit": "item__audit__name",
            "by_model": "item__audit__by_model",
            "ruling": "outcome",
            "latest": _is_latest(Ruling, "item"),
            "kind": "kind",
            "reason": "reason",
            "unblinded": "unblinded",
            "lead": person_name(Ruling),
            "time_utc": "created_at",
        },
    ),
    "root-causes": Table(
        "Root causes",
        "One row for each cause of each disagreement",
        lambda: Diagnosis.objects.filter(
            Q(item__outcome="pass", item__trajectory__verdicts__outcome="fail")
            | Q(item__outcome="fail", item__trajectory__verdicts__outcome="pass"),
            item__trajectory__verdicts__evaluation=F("evaluation"),
            current=True,
        ),
        "item__trajectory__entries__",
        "evaluation__run",
        {
            "audit": "item__audit__name",
            "evaluator": _evaluation_name("evaluation"),
            "ruling": "item__outcome",
            "cause": Func("causes", function="unnest", output_field=TextField()),
            "note": "note",
            "lead": person_name(Diagnosis),
            "time_utc": "created_at",
        },
        _cause_names,
    ),
}


def csv_table(table: Table, runs: QuerySet[Run] | None) -> Generator[bytes, None, None]:
    place = {"run": "run__name", "suite": "suite", "case": "case", "trial": "trial"}
    columns = {heading: table.entry + name for heading, name in place.items()} | dict(table.columns)
    run = f"{table.entry}run"
    rows = table.rows().filter(Q(**{run: F(table.owner)}), Q() if runs is None else Q(**{f"{run}__in": runs}))
    rows = rows.annotate(**{f"_{name}": F(one) if isinstance(one, str) else one for name, one in columns.items()})
    ordered = rows.order_by(f"{run}_id", f"{table.entry}position", "pk").values_list(*(f"_{name}" for name in columns))
    with snapshot():
        shown = {list(columns).index(heading): show for heading, show in table.shown().items()}
        with streamed(ordered) as stored:
            yield from chunks(csv_lines(list(columns), _cells(stored, shown)))


def _cells(rows: Iterator[tuple[Any, ...]], shown: dict[int, Callable[[Any], Any]]) -> Iterator[list[Any]]:
    for row in rows:
        cells = list(row)
        for place, show in shown.items():
            cells[place] = show(cells[place])
        yield cells
