import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from benchmarks.models import Run
from benchmarks.search.indexing import finish_indexing
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from tests.adjudication.support import make_run, report_json
from tests.benchmarks.support import stored

RECORDS = [
    {"id": f"case-{number}", "verdict": verdict, "messages": [{"role": "user", "content": f"退款 {number}"}]}
    for number, verdict in enumerate(["pass", "fail", "pass"])
]
with_jobs = pytest.mark.django_db(transaction=True)


def pushed(api, body, content_type, name="pushed"):
    queued = api.post(f"uploads?name={name}", body, 202, content_type=content_type)
    run_here(Job.objects.get(pk=queued["id"]))
    return api.get(f"jobs/{queued['id']}")


@with_jobs
@pytest.mark.parametrize("way", ["list", "lines", "file"])
def test_chat_records_become_a_run_once(api, lead, way):
    lines = "\n".join(map(json.dumps, RECORDS))
    for created in (True, False):
        job = pushed(
            api,
            *{
                "list": (RECORDS, "application/json"),
                "lines": (lines, "application/x-ndjson"),
                "file": ({"files": SimpleUploadedFile("log.jsonl", lines.encode())}, MULTIPART_CONTENT),
            }[way],
        )
        assert job["result"].get("runs") == [{"name": "pushed", "trajectories": 3, "created": created}], job["message"]
    run = Run.objects.get(created_by=lead)
    assert [(one["case"], one["verdict"]) for one in api.all(f"runs/{run.pk}/entries")] == [
        (record["id"], record["verdict"]) for record in RECORDS
    ]


@with_jobs
def test_a_body_that_is_no_run_fails_its_job_with_the_cause(api):
    job = pushed(api, "[]", "application/json")
    assert (job["state"], job["active"], Run.objects.count()) == ("failed", False, 0)
    assert "empty list" in job["message"]


def test_requests_past_a_limit_are_refused_before_a_job_starts(api, scratch):
    run = make_run(scratch, "p")
    jobs = Job.objects.count()
    api.post("uploads", "a,b", 415, content_type="text/csv")
    api.post("uploads", "[]", 413, CONTENT_LENGTH=str(2**31 + 1))
    api.post("uploads", "[]", 411, CONTENT_LENGTH="")
    api.post(f"runs/{run.pk}/verdicts", "{}", 413, CONTENT_LENGTH=str(50 * 2**20 + 1))
    assert "at least one file" in api.post("uploads", {"name": "x"}, 409, content_type=MULTIPART_CONTENT)["detail"]
    many = {"files": [SimpleUploadedFile(f"{number}.json", b"[]") for number in range(101)]}
    assert "100 files" in api.post("uploads", many, 413, content_type=MULTIPART_CONTENT)["detail"]
    for body in ('{"evaluator": "j", "verdicts": [', "[" * 100_000, b"\xff", '{"evaluator": 1}'):
        api.post(f"runs/{run.pk}/verdicts", body, 422)
    assert Job.objects.count() == jobs


def test_verdicts_are_stored_once_and_all_or_none(api, scratch):
    run = make_run(scratch, "pf")
    path, before = f"runs/{run.pk}/verdicts", stored()
    rows = [{"case": 0, "verdict": False, "reason": "No."}, {"case": "1", "trial": 0, "verdict": "PASS", "score": 1}]
    refused = api.post(path, {"evaluator": "judge", "verdicts": [*rows, {"case": "9", "verdict": "pass"}]}, 409)
    assert "row 3: the run has no case" in refused["detail"]
    assert stored() == before
    replies = [api.post(path, {"evaluator": "judge", "kind": "llm", "verdicts": rows}) for _ in range(2)]
    assert [reply["added"] for reply in replies] == [2, 0]
    evaluation = replies[0]["evaluation"]
    assert (evaluation["official"], evaluation["verdicts"]["passed"]) == (False, 1)
    passed = api.all(f"runs/{run.pk}/entries", evaluation=evaluation["id"], verdict="pass")
    assert [(one["case"], one["verdict"]) for one in passed] == [("1", "pass")]


@pytest.mark.parametrize(
    ("by_model", "key", "other"), [(False, "vs_human", "vs_model"), (True, "vs_model", "vs_human")]
)
def test_labels_reach_the_report_as_a_persons_or_a_models(api, scratch, by_model, key, other):
    run = make_run(scratch, "pf")
    path = f"runs/{run.pk}/labels"
    rows = [{"case": case, "annotator": "first", "label": "no"} for case in "01"]
    api.post(path, {"labels": [*rows, rows[0] | {"annotator": "second", "label": "maybe so"}]}, 409)
    assert not run.audits.exists()
    assert api.post(path, {"labels": rows, "by_model": by_model}) == {
        "audit_id": run.audits.get().pk,
        "labels": 2,
        "added": 2,
    }
    official = report_json(run)["evaluators"][0]
    assert (official[key]["labelled"], official[key]["false_positives"], official[other]) == (2, 1, None)


@with_jobs
def test_search_pages_and_takes_the_filters(api, scratch):
    run = make_run(scratch, "pfp")
    finish_indexing()
    assert sorted(hit["case"] for hit in api.all("search", q="cancel", limit=1)) == ["0", "1", "2"]
    (hit,) = api.all("search", q="cancel", run=run.pk, verdict="fail")
    (snippet,) = hit["snippets"]
    assert (hit["case"], {text.lower() for text, matches in snippet["pieces"] if matches}) == ("1", {"cancel"})
    assert snippet["step"] in [
        step["id"] for step in api.get(f"trajectories/{hit['trajectory_id']}")["record"]["steps"]
    ]
    assert "needs `run`" in api.get("search", 422, q="cancel", verdict="fail")["detail"]


@with_jobs
@pytest.mark.parametrize("as_file", [False, True])
def test_pushed_records_may_keep_their_fields_elsewhere(api, as_file):
    body = json.dumps([{"trace": "t-1", "request": {"messages": RECORDS[0]["messages"]}}])
    name = "mapped&field=messages=request.messages"
    if as_file:
        form = {"files": SimpleUploadedFile("log.json", body.encode()), "field": "id=trace"}
        pushed(api, form, MULTIPART_CONTENT, name)
    else:
        pushed(api, body, "application/json", f"{name}&field=id=trace")
    (run,) = api.get("runs?name=mapped")["items"]
    assert [entry["case"] for entry in api.get(f"runs/{run['id']}/entries")["items"]] == ["t-1"]
    assert "NAME=PATH" in api.post("uploads?field=nothing=x", body, 409)["detail"]
