import csv
import io
import json

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from adjudication.actions.purging import purge_run
from adjudication.models import Audit
from benchmarks.cargo.golden import Point
from benchmarks.cargo_site.golden_sets import as_lines, change_item, upload_golden
from benchmarks.cargo_site.judging import start_cargo
from benchmarks.cargo_site.models import GoldenVersion, Judgement
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of
from tests.api.support import Caller
from tests.benchmarks.support import imported_run
from tests.cargo_site.conftest import GOLDEN, TRACES, judge, lines, outcomes, refund
from tests.exchange.support import empty_the_site, exported
from tests.llm.conftest import server  # noqa: F401

EXPECTED = {"right": "pass", "wrong": "fail", "dog": "abstain", "cat": "abstain"}


def test_a_spreadsheet_of_traces_is_the_same_run(run, tmp_path):
    with (tmp_path / "saved.csv").open("w", encoding="utf-8-sig", newline="") as out:
        rows = [[*list(one.values())[:3], json.dumps(one["context"])] for one in TRACES]
        csv.writer(out, delimiter=";").writerows([["Traces"], ["ID", "Question", "Answer", "Context"], [], *rows])
    again = imported_run(tmp_path / "saved.csv")
    assert (again.pk, again.size) == (run.pk, 4)


def test_versions_are_appended_and_a_stale_edit_is_refused(golden):
    edited = replace(golden.items[0], points=[Point("constant", "The wait", "5 days")])
    second = change_item(None, golden, "refund", edited)
    with pytest.raises(Refusal, match="has changed since version 1"):
        change_item(None, golden, "refund", None)
    with pytest.raises(Refusal, match="Another item"):
        change_item(None, second, None, edited)
    assert upload_golden(None, "help", io.BytesIO(as_lines(golden)), "a") == second  # the lead's points are kept
    assert upload_golden(None, "copy", io.BytesIO(as_lines(second)), "a").items == second.items
    assert change_item(None, golden, "password", None).items == [edited]
    assert GoldenVersion.objects.named("help", 1).items[0].points == []


def test_the_commands_judge_and_the_judgement_survives_export(run, tmp_path, client):
    call_command("cargo", "golden", lines(tmp_path / "help.jsonl", GOLDEN))
    call_command("cargo", "run", run.name, "--golden", "help")
    before = Judgement.objects.get()
    assert outcomes(before.evaluation) == EXPECTED
    items, file = before.golden.items, exported(tmp_path / "export.jsonl", run)
    empty_the_site()
    assert not GoldenVersion.objects.exists()
    restored = imported_run(file)
    after = Judgement.objects.get()
    assert (after.golden.items, after.curve, after.threshold) == (items, before.curve, before.threshold)
    purge_run(None, restored)
    assert not Judgement.objects.exists() and GoldenVersion.objects.exists()


def test_a_model_splits_an_item_once_and_its_requests_are_kept(run, golden, admin, server, client):  # noqa: F811
    def script(request):
        if "Extract the procedure" in request.text:
            return {"points": [{"kind": "step", "text": "Call the bank.", "value": ""}]}
        return {"claims": [], "flags": [], "points": [{"number": 1, "quote": "", "note": "No.", "status": "missing"}]}

    server.script = script
    evaluation = judge(run, golden, admin, model=("scripted", "scripted"))
    assert outcomes(evaluation) == EXPECTED | {"right": "fail"}
    assert len(server.requests) == 3
    assert GoldenVersion.objects.named("help", 2).item("refund").points == [Point("step", "Call the bank.")]
    verdict = evaluation.verdicts.get(trajectory__entries__case="right")
    client.force_login(admin, "harnesslab.accounts.sessions.ModelBackend")
    assert "missing" in client.get(f"/cargo/judged/{evaluation.pk}/{verdict.trajectory_id}/").text
    assert b"flagged_by_code" in json.dumps(server.requests[-1].body).encode() and verdict.calls.packed


def test_a_lead_uses_the_api_without_an_endpoint(run, lead):
    caller = Caller(lead)
    saved = caller.post("golden?name=help", "\n".join(map(json.dumps, GOLDEN)), content_type="application/x-ndjson")
    assert (saved["number"], saved["size"]) == (1, 2) and caller.all("golden") == [saved]
    refused = caller.client.post(
        f"/api/v1/runs/{run.pk}/cargo", {"golden": "help", "endpoint": "e", "model": "m"}, "application/json"
    )
    assert "Only admins" in refused.text
    assert caller.post(f"runs/{run.pk}/cargo", {"golden": "help"}, 202)["kind"] == "cargo"


def test_an_audits_rulings_set_the_threshold(golden, lead, annotators, tmp_path):
    run = imported_run(
        lines(tmp_path / "t.jsonl", [*(refund(f"r{n}", number=3000 + n) for n in range(10)), *TRACES[2:]])
    )
    judge(run, golden)
    audit = audit_of(lead, [run], annotators)
    with pytest.raises(Refusal, match="this audit has 0"):
        start_cargo(lead, run, golden, audit=audit.pk)
    audit.items.update(outcome="pass")
    assert "abstain" not in outcomes(judge(run, golden, audit=audit.pk)).values()
    audit.items.filter(trajectory__entries__case__in=["dog", "cat"]).update(outcome="fail")
    strict = judge(run, golden, audit=audit.pk)
    assert strict.score.abstained == 2 and "n = 12" in strict.cargo.basis
    Audit.objects.update(by_model=True)
    with pytest.raises(Refusal, match="this audit has 0"):
        start_cargo(lead, run, golden, audit=audit.pk)
