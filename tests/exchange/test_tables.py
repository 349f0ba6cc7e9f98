import csv
import json
from io import StringIO

import pytest
from django.db import connection

from adjudication.exchange.exporting import export
from adjudication.exchange.spreadsheet import LONGEST_CELL, cell
from adjudication.models import Label
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, make_run, output, vote
from tests.exchange.support import lines_of, work_through


def test_the_tables(lead, run, audit, annotators, as_lead, scratch):
    work_through(lead, audit, annotators)
    make_run(scratch, "pp", "other", ids=["run-0", "b"])

    def table(name, *columns, of=(run.pk,)):
        reply = as_lead.get("/export/", {"run": of, "table": name}, headers={"Accept-Encoding": "gzip"})
        text = reply.getvalue().decode()
        assert text.startswith("\ufeffrun,suite,case,trial,")
        return [tuple(row[one] for one in columns) for row in csv.DictReader(StringIO(text[1:], newline=""))]

    verdicts = [("0", "pass"), ("1", "pass"), ("2", "fail"), ("3", "fail")]
    assert table("trajectories", "case", "official_verdict") == verdicts
    given = table("verdicts", "case", "label", "annotator")
    assert [row[:2] for row in given if row[2] == "tau2"] == verdicts
    assert ("0", "missing_required_action") in table("findings", "case", "kind")
    assert len(table("verdicts", of=())) == 10
    labels = table("labels", "case", "annotator", "label", "note", "step_notes")
    assert (labels[0], labels[3]) == (
        ("0", "annotator-a", "pass", "", "m1c0: 看这里"),
        ("1", "annotator-a", "pass", "'=1+1", ""),
    )
    assert (len(labels), len(table("labels", of=())), len(table("label-history"))) == (10, 10, 11)
    assert table("rulings", "case", "kind", "ruling", "latest", "lead") == [
        ("0", "unanimous", "pass", "yes", ""),
        ("1", "lead", "pass", "no", "lead"),
        ("1", "reopened", "", "no", "lead"),
        ("1", "lead", "fail", "yes", "lead"),
    ]
    assert sorted(table("root-causes", "case", "cause")) == [("1", "Own"), ("1", "Wrong ground truth")]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        *((text, f"'{text}") for text in ["=A1", "+1", "-cmd", "@SUM(A1)", " =A1", "\tx"]),
        *((text, f"{text}\t") for text in ["007", "12e345", "3-1", "1.10", "1234567890123456", "MAR1", "true"]),
        *((text, text) for text in ["0", "42", "multi_turn_7", "a=b", "一", "list:\n- one", -0.5]),
        ("a;=A1\n=A1", "a;'=A1\n'=A1"),
    ],
)
def test_a_cell_is_neither_run_nor_converted(value, shown):
    assert cell(value) == shown


@pytest.mark.parametrize("letter", ["x", "😀"])
def test_a_long_cell_is_cut_and_says_so(letter):
    shown = cell(letter * 40_000)
    assert LONGEST_CELL - 2 < len(shown.encode("utf-16-le")) // 2 <= LONGEST_CELL and "[cut;" in shown


def test_labels_and_verdicts_come_back_through_labels_import(lead, annotators, scratch):
    run = make_run(scratch, "ppfe", trials=2)
    audit = audit_of(lead, [run], annotators)
    vote(audit, 0, annotators, "fff")
    vote(audit, 0, annotators, "ppu", note='Two\nlines, "quoted".')
    vote(audit, 3, annotators, "fff")
    run.entries.filter(case="1").update(case="007")
    found = {}
    for table in "labels", "verdicts":
        output("export", run.name, "--csv", table, "-o", scratch / "table.csv")
        output("labels", "import", run.name, scratch / "table.csv", "--audit", table)
        labels = Label.objects.filter(assignment__item__audit__name=table).order_by("assignment__item", "pk")
        found[table] = list(labels.values_list("assignment__queue__imported_name", "value", "note"))
    assert found["labels"][2:4] == [("annotator-c", "unsure", 'Two\nlines, "quoted".'), ("annotator-a", "fail", "")]
    assert len(found["labels"]) == 6
    assert [value for _, value, _ in found["verdicts"]] == ["pass", "pass", "fail", "unsure"]


def test_the_command_writes_a_file_or_stdout(run, scratch, capfdbinary):
    file = scratch / "out.jsonl"
    assert json.loads(output("export", run.name, "-o", file, "--json"))["bytes"] == file.stat().st_size
    assert lines_of(file)[-1]["records"]["trajectory"] == 4
    output("export")
    assert capfdbinary.readouterr().out.splitlines()[1:] == file.read_bytes().splitlines()[1:]
    for arguments, cause in [
        (["-o", scratch / "no/a"], "cannot be written"),
        (["-o", "a.csv"], "--csv"),
        (["x"], "no run"),
    ]:
        with pytest.raises(Refusal, match=cause):
            output("export", *arguments)


@pytest.mark.django_db(transaction=True)
def test_an_export_shows_one_moment_and_can_be_abandoned(scratch):
    make_run(scratch, "pf")
    chunks = export(None, [])
    next(chunks), next(chunks)
    other = connection.copy()
    with other.cursor() as cursor:
        cursor.execute("UPDATE benchmarks_run SET name = 'renamed meanwhile'")
    other.close()
    assert b"renamed meanwhile" not in b"".join(chunks)
    chunks = export(None, [])
    next(chunks), next(chunks)
    chunks.close()
    assert not connection.in_atomic_block and b"renamed meanwhile" in b"".join(export(None, []))
