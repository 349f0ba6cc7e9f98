import io
import json

import pytest
from django.urls import reverse

from benchmarks.actions.examining import examine_now
from benchmarks.analysis.suspects import suspects
from benchmarks.errata import actions, files
from benchmarks.errata.applying import definitions_of
from benchmarks.errata.diffing import diff
from benchmarks.errata.models import Erratum
from benchmarks.errata.rejudging import rejudge
from benchmarks.errata.shapes import Row
from benchmarks.trajectory import Check, Evidence, ExpectedCall, Reference, Step, Task, Trajectory, Verdict
from harnesslab.errors import Refusal
from tests.benchmarks.support import imported_run
from tests.exchange.support import empty_the_site, exported
from tests.formats.samples import save, tau_results, tau_simulation, tau_task


def tasks():
    return [tau_task(str(n), n) for n in range(3)]


def run_of(folder, name="first", defined=None):
    simulations = [tau_simulation(str(n), n, id=f"{name}{n}") for n in range(3)]
    run = imported_run(save(folder / f"{name}.json", tau_results(tasks=defined or tasks(), simulations=simulations)))
    examine_now(run)
    return run


def row(run, case="0", kind="unreliable"):
    (definition,) = definitions_of(run.entries.filter(case=case)).values()
    return Row(*definition, kind, "The user is told two things.")


def with_errata(run):
    examine_now(run)
    return [dict(one.score.outcomes) for one in run.evaluations.current() if one.applies_errata]


def test_past_and_later_runs_of_one_wording_until_withdrawn(lead, scratch):
    past = run_of(scratch)
    before = suspects(past), past.checkup.totals
    actions.revise(lead, row(past), 0)
    reworded = tasks()
    reworded[0]["user_scenario"]["instructions"]["reason_for_call"] = "Cancel now."
    assert with_errata(past) == with_errata(run_of(scratch, "later")) == [{"fail": 2, "abstain": 1}]
    assert with_errata(run_of(scratch, "reworded", reworded)) == []
    past.refresh_from_db()
    assert (suspects(past), past.checkup.totals) == before
    assert past.official.score.failed == 3
    with pytest.raises(Refusal, match="meanwhile"):
        actions.revise(lead, row(past, kind="withdrawn"), 0)
    actions.revise(lead, row(past, kind="withdrawn"), 1)
    assert with_errata(past) == []
    assert actions.add_all(lead, [row(past)]).versions == 0
    assert Erratum.objects.count() == 2


def test_a_diff_travels_as_a_file_and_in_an_export(lead, scratch):
    run, new = run_of(scratch), tasks()
    new[0]["evaluation_criteria"]["actions"] = []
    new[1]["user_scenario"]["instructions"]["reason_for_call"] = "Return."
    new[2]["description"] = {"purpose": "Only a note."}
    new = save(scratch / "new.json", new)
    rows = diff(run.name, new).rows
    assert [(one.case, one.kind) for one in rows] == [("0", "corrected"), ("1", "unreliable")]
    assert diff(str(scratch / "first.json"), new).rows == rows
    assert diff(str(save(scratch / "old.json", tasks())), new, rows[0].suite).rows == rows
    text = files.written(rows)
    saved = b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")
    assert [actions.add_all(lead, files.read(io.BytesIO(each), "e")).versions for each in (text, saved)] == [2, 0]
    assert files.exported() == text
    assert with_errata(run) == [{"abstain": 2, "fail": 1}]
    site = exported(scratch / "site.jsonl", run)
    empty_the_site()
    imported_run(site), imported_run(site)
    assert (files.exported(), Erratum.objects.count()) == (text, 2)


@pytest.mark.parametrize(
    "change",
    [
        {"reason": " "},
        {"digest": "x"},
        {"kind": "corrected"},
        {"case": "0"},
        {"kind": "corrected", "expected": {"call": []}},
    ],
)
def test_a_bad_row_is_named_and_nothing_is_added(db, change):
    data = json.loads(files.written(Row("tau2", "retail", case, "a" * 32, "unreliable", "Why.") for case in "01"))
    data["errata"][1] |= change
    with pytest.raises(Refusal, match=r"rratum 2"):
        actions.add_all(None, files.read(io.BytesIO(json.dumps(data).encode()), "e"))
    assert not Erratum.objects.exists()


@pytest.mark.parametrize(
    ("stored", "basis", "played", "end", "outcome"),
    [
        ("pass", ["DB"], None, None, "abstain"),
        ("fail", ["DB"], {"result": "", "failed": False}, "same", "pass"),
        ("pass", ["DB"], {"result": "", "failed": False}, "other", "fail"),
        ("pass", ["DB"], {"result": "", "failed": True}, "same", "abstain"),
        ("pass", ["DB"], {}, "same", "abstain"),
        ("pass", ["DB", "ACTION"], {"result": "", "failed": False}, "same", "abstain"),
    ],
)
def test_the_old_checks_decide_nothing(stored, basis, played, end, outcome):
    step = Step("m1", "call", name="cancel_pending_order", arguments='{"order_id": "2"}', result="", writes=True)
    record = Trajectory("tau2", "1", task=Task(user_instructions="Cancel."), steps=[step])
    official = Verdict(
        "reward", stored, evidence=Evidence("", [Check("db", met=stored == "pass")], {"reward_basis": basis})
    )
    reply = {"calls": [{"result": "", "failed": False}], "expected": [played], "end": [{"a": "same"}, {"a": end}]}
    expected = Reference(calls=[ExpectedCall(step.name, {"order_id": "2"})])
    assert rejudge(record, official, expected, end and (lambda request: reply)).outcome == outcome


@pytest.mark.parametrize(("name", "value", "outcome"), [("f", 1, "pass"), ("g", 1, "fail"), ("f", True, "abstain")])
def test_a_single_bfcl_call(name, value, outcome):
    record = Trajectory("bfcl", "1", "simple_python", steps=[Step("m1", "call", name="f", arguments='{"x": 1}')])
    expected = Reference(calls=[ExpectedCall(name, {"x": value})])
    assert rejudge(record, Verdict("bfcl", "pass"), expected, None).outcome == outcome


def test_the_form_keeps_bad_input_and_annotators_are_refused(client, lead, outsider, scratch):
    run = run_of(scratch)
    url = reverse("erratum", query=row(run).definition._asdict())
    client.force_login(lead)
    page = client.post(url, {"kind": "corrected", "reason": "Kept words", "calls": '[{"nme": 1}]', "versions": 0})
    assert "call 1" in page.text
    assert "Kept words" in page.text
    client.force_login(outsider)
    assert client.get(url).status_code == 403
    assert not Erratum.objects.exists()
