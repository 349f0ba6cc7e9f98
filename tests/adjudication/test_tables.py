"""Tables of labels and verdicts, by command and by page."""

import io
import json
import random
import zipfile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import transaction
from django.urls import reverse

from adjudication.models import Audit, Label
from benchmarks.actions.outside_verdicts import add_verdicts
from benchmarks.formats import tables, workbooks
from benchmarks.formats.finding import named_file
from harnesslab.errors import Refusal
from tests.benchmarks.conftest import own_storage  # noqa: F401
from tests.benchmarks.support import imported_run, stored

CLEAN = "case,annotator,label,note\n1,a,pass,\n1,b,pass,\n2,a,fail,\n2,b,fail,\n7,a,pass,\n7,b,fail,\n"
ROWS = [line.split(",") for line in CLEAN.splitlines()]


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


SAVED = {
    "bom": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs in utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "capitals": CLEAN.upper(),
    "title": "Labels, March; final\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "all of them": "\ufeffsep=;\r\n" + CLEAN.title().replace(",", "; ").replace("\n", "\r\n\r\n"),
    "spellings": CLEAN.replace("a,pass", "a,Yes").replace("b,pass", "b,1").replace("fail", "FALSE"),
    "floats and repeats": CLEAN.replace("7,", "7.0,") + "1,A,success,\n",
    "json lines": "\n".join(
        json.dumps({"Case": int(c), "annotator": a, "label": v == "pass"}) for c, a, v, _ in ROWS[1:]
    ),
    "xlsx": workbook([["Read me"]], [["Title"], [], ROWS[0], *([float(c), a, v == "pass"] for c, a, v, _ in ROWS[1:])]),
}


@pytest.fixture
def run(db, scratch):
    places = [(1, 0), (2, 0), (7, 0), ("twice", 0), ("twice", 1)]
    lines = [{"id": case, "trial": trial, "verdict": "pass", "messages": []} for case, trial in places]
    (scratch / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return imported_run(scratch / "log.jsonl")


def command(*words):
    out = io.StringIO()
    call_command(*words, "--json", stdout=out)
    return json.loads(out.getvalue())


@pytest.fixture
def add(run, scratch):
    def by_command(what, content, *options):
        (scratch / "judge.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return command(what, "import", run.name, str(scratch / "judge.csv"), *options)

    return by_command


def report_after(add, run, content):
    with transaction.atomic():
        assert add("labels", content)["labels"] == 6
        report = command("report", run.name)
        transaction.set_rollback(True)
    return report["evaluators"], report["annotators"]


def test_a_table_gives_the_same_report_however_it_was_saved(add, run):
    clean = report_after(add, run, CLEAN)
    assert (clean[0][0]["vs_human"]["labelled"], clean[0][0]["vs_human"]["false_positives"]) == (2, 1)
    for way, content in SAVED.items():
        assert report_after(add, run, content) == clean, way


def test_faulty_rows_are_listed_and_nothing_is_kept(add):
    before = stored()
    with pytest.raises(Refusal) as refusal:
        add("labels", CLEAN + "9,a,pass\n2,c,maybe\n1,a,fail\ntwice,a,pass\n2,,pass\n")
    assert refusal.value.faults == [
        "row 8: the run has no case '9'",
        "row 9: 'maybe' is not pass, fail or unsure",
        "row 10: it differs from row 2, which is about the same trajectory",
        "row 11: case 'twice' has 2 trajectories, so the row needs a trial",
        "row 12: the annotator needs a name of 1 to 200 characters",
    ]
    assert (stored(), Audit.objects.count()) == (before, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("case;label\n1;pass\n", "no column 'annotator'"),
        ("case,annotator,label,label\n", "2 columns named 'label'"),
        ("case,annotator,label\n", "no rows"),
        (CLEAN + '1,c,pass,"open\n2,c,pass,\n', "wrongly quoted in row 8"),
        (CLEAN + "1,c,pass,one,two\n", "more cells in row 8"),
        (CLEAN.encode() + b"1,\xe9,pass\n", "not valid UTF-8 in line 8"),
        (workbook(ROWS, ROWS), "keep one sheet"),
    ],
    ids=range(7),
)
def test_a_faulty_file_is_refused_with_its_cause(add, content, cause):
    with pytest.raises(Refusal, match=cause):
        add("labels", content)


def test_tables_share_an_audit_and_a_models_labels_stay_apart(add):
    first = add("labels", CLEAN)
    assert add("labels", CLEAN.upper()) == first | {"added": 0}
    assert add("labels", "case,trial,annotator,label\ntwice,1,a,pass\n7,,b,pass\n") == first | {"labels": 2, "added": 2}
    assert Label.objects.count() == 8
    add("labels", CLEAN, "--model")
    add("labels", CLEAN, "--audit", "Second look")
    assert list(Audit.objects.order_by("pk").values_list("name", "imported", "by_model")) == [
        ("Imported labels", True, False),
        ("Imported labels", True, True),
        ("Second look", True, False),
    ]


def test_verdicts_are_only_ever_added(add, run):
    table = "case;verdict;score;reason\n1;no;0,25;Wrong.\n2;error;;\n"
    assert add("verdicts", table) == {"verdicts": 2, "added": 2, "evaluator": "judge"}
    assert add("verdicts", table)["added"] == 0
    assert add_verdicts(None, run, "judge", [{"case": 7, "verdict": True}]).evaluation.name == "judge"
    for added in 1, 0:
        assert add("verdicts", "case,verdict\n1,pass") == {"verdicts": 1, "added": added, "evaluator": "judge #2"}
    figures = [
        (e["official"], e["passed"], e["failed"], e["errors"]) for e in command("report", run.name)["evaluators"]
    ]
    assert figures == [(True, 5, 0, 0), (False, 1, 1, 1), (False, 1, 0, 0)]
    verdict = run.evaluations.get(evaluator="judge", repeat=1).verdicts.get(outcome="fail")
    assert (verdict.score, verdict.evidence.reason) == (0.25, "Wrong.")


def test_the_page_takes_both_kinds_and_lists_faults_as_text(client, lead, run):
    def post(form, content, **fields):
        fields["file"] = SimpleUploadedFile("mine.csv", content.encode())
        data = {f"{form}-{name}": value for name, value in fields.items()}
        return client.post(reverse("run_tables", args=[run.pk]), data, follow=True).text

    client.force_login(lead)
    assert "Row 8: the run has no case &#x27;&lt;b&gt;" in post("labels", CLEAN + "<b>,a,pass", audit="Ours")
    assert "Ours: 6 labels, 6 new" in post("labels", CLEAN, audit="Ours")
    assert "mine: 1 verdict, 1 new" in post("verdicts", "case,verdict\n1,0", kind="llm")
    assert "has no column" in post("verdicts", CLEAN, kind="llm")


def test_huge_cells_and_headers_that_differ_only_by_case(scratch):
    cell = "line\r\n" * 500_000
    (scratch / "t").write_bytes(f'TASK,task\n"{cell}",b\n'.encode())
    assert list(tables.rows(named_file(scratch / "t"), ["task", "TASK"])) == [(2, {"TASK": cell, "task": "b"})]


def test_a_workbook_that_unpacks_too_far_is_refused(add, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10**6)
    out = io.BytesIO(workbook(ROWS))
    with zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("padding", bytes(10**6))
    with pytest.raises(Refusal, match="unpacks to more than 1 MB"):
        add("labels", out.getvalue())


@pytest.mark.parametrize("content", [CLEAN.encode(), SAVED["json lines"].encode(), SAVED["xlsx"]], ids=range(3))
def test_a_damaged_table_is_refused_whole_or_yields_only_its_own_labels(add, content):
    chance = random.Random(3)
    for _ in range(25):
        at = chance.randrange(len(content))
        damaged = content[:at] + chance.choice([b"", b"\xff" + content[at + 1 :], content[at + 1 :]])
        with transaction.atomic():
            try:
                add("labels", damaged)
            except Refusal:
                assert not Audit.objects.exists()
            else:
                kept = Label.objects.values_list("assignment__item__trajectory__entries__case", "value")
                assert set() < set(kept) <= {(case, value) for case, _, value, _ in ROWS}
            transaction.set_rollback(True)
