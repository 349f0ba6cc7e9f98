import subprocess
import sys

import msgspec
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from adjudication.models import Audit, Label
from benchmarks.models import Sighting, Trajectory
from benchmarks.trajectory import Trajectory as Record
from tests.adjudication.support import audit_of, label, make_run, place, report_json, rule, vote
from tests.api.support import Caller


@pytest.fixture
def run(db, scratch):
    return make_run(scratch, "pfpfe")


@pytest.fixture
def audit(lead, run, annotators):
    audit = audit_of(lead, [run], annotators)
    vote(audit, 0, annotators, "fff")
    vote(audit, 1, annotators, "pfp")
    rule(lead, audit, 1, "pass", "It did as asked.")
    return audit


def test_runs_and_their_evaluations(api, run):
    assert [(one["id"], one["trajectories"]) for one in api.all("runs", name=run.name)] == [(run.pk, 5)]
    assert api.all("runs", name="\0") == []
    (official,) = [one for one in api.get(f"runs/{run.pk}")["evaluations"] if one["official"]]
    assert official["verdicts"] == {"passed": 2, "failed": 2, "errors": 1, "abstained": 0}
    verdicts = api.all(f"evaluations/{official['id']}/verdicts", limit=2)
    assert {one["case"]: one["outcome"][0] for one in verdicts} == dict(zip("01234", "pfpfe", strict=True))


@pytest.mark.parametrize("limit", [1, 2, 5, 6])
def test_paging_gives_each_row_once_and_keeps_the_filters(api, run, limit):
    path = f"runs/{run.pk}/entries"
    assert [one["case"] for one in api.all(path, limit=limit)] == list("01234")
    failed = api.all(path, limit=limit, verdict="fail")
    assert [(one["case"], one["verdict"]) for one in failed] == [("1", "fail"), ("3", "fail")]
    assert (api.get(path, limit=limit)["next"] is None) == (limit >= 5)


def test_only_opening_verdicts_is_a_sighting(api, run, lead):
    stored = Trajectory.objects.earliest("pk")
    assert msgspec.convert(api.get(f"trajectories/{stored.pk}")["record"], Record) == stored.record
    assert not Sighting.objects.exists()
    first = api.get(f"runs/{run.pk}/trajectories/{stored.pk}/verdicts")["items"][0]
    assert (first["official"], first["outcome"]) == (True, "pass")
    assert first["evidence"]["checks"]
    assert list(Sighting.objects.values_list("user", "trajectory")) == [(lead.pk, stored.pk)]


def test_audits_labels_rulings_and_the_report(api, run, audit, annotators):
    label(audit, 2, annotators[0], "p")
    label(audit, 2, annotators[0], "u", note="On reflection.")
    assert [one["run_ids"] for one in api.all("audits", run=run.pk)] == [[run.pk]]
    labels = api.all(f"audits/{audit.pk}/labels", limit=3)
    assert len(labels) == 8
    assert [(one["case"], one["annotator"], one["value"], one["current"]) for one in labels[-2:]] == [
        ("2", "annotator-a", "pass", False),
        ("2", "annotator-a", "unsure", True),
    ]
    rulings = api.all(f"audits/{audit.pk}/rulings", limit=1)
    assert [(one["case"], one["outcome"], one["by"]) for one in rulings] == [("0", "fail", None), ("1", "pass", "lead")]
    (wrong,) = api.all(f"audits/{audit.pk}/items", against="false_positive")
    assert (wrong["case"], wrong["verdict"], wrong["ruling"]) == ("0", "pass", "fail")
    assert api.get(f"runs/{run.pk}/report")["examined"] is False
    assert report_json(run) == api.get(f"runs/{run.pk}/report") == api.get(f"runs/{run.pk}/report", audit=audit.pk)
    api.get(f"runs/{run.pk}/report", 404, audit=audit.pk + 1)


def test_an_annotator_works_through_a_queue(audit, annotators):
    api, own = Caller(annotators[0]), place(audit, 2, annotators[0])
    (queue,) = api.all("queues")
    assert (queue["name"], queue["done"], queue["size"]) == (audit.blind_name, 2, 5)
    assert len(api.all(f"queues/{queue['id']}/items", unlabelled=True, limit=2)) == 3
    path = f"queues/{queue['id']}/items/{own.position}"
    item = api.get(path)
    assert (item["label"], item["reference"], item["guideline"]) == (None, None, audit.guideline.text)
    said = {"value": "fail", "note": "No.", "step_notes": {item["record"]["steps"][0]["id"]: "Here."}, "broken": False}
    for _ in range(2):
        assert api.post(f"{path}/label", said) == {"done": 3, "size": 5}
    assert (api.get(path)["label"], Label.objects.filter(assignment=own).count()) == (said, 1)
    assert "`notes`" in api.post(f"{path}/label", {"value": "pass", "notes": "Misspelt."}, 422)["detail"]
    Audit.objects.update(closed_at=audit.created_at)
    assert "audit is closed" in api.post(f"{path}/label", {"value": "pass"}, 409)["detail"]


def test_every_mistake_is_json_with_a_sentence(api, run):
    entries = f"runs/{run.pk}/entries"
    assert "`limit`" in api.get(entries, 422, limit=1001)["detail"]
    assert "`after`" in api.get(entries, 422, after=10**30)["detail"]
    assert "pass, fail, error, abstain" in api.get(entries, 422, verdict="good")["detail"]
    assert "`case`" in api.get(entries, 422, case="\0")["detail"]
    assert "does not exist" in api.get(f"runs/{10**30}", 404)["detail"]
    assert api.all("audits", run=10**30) == []
    assert "/api/v1/docs" in api.get("nowhere", 404)["detail"]
    assert "method" in api.post(entries, {}, 405)["detail"]


def test_query_counts_do_not_grow_with_rows(api, lead, annotators, scratch):
    own = Caller(annotators[0])
    api.get("me"), own.get("me")

    def counts(name, size):
        run = make_run(scratch, "pf" * size, name)
        audit = audit_of(lead, [run], annotators)
        for number in range(size):
            vote(audit, number, annotators, "fff")
        paths = ["runs", "audits", "jobs", f"evaluations/{run.official_id}/verdicts"]
        paths += [f"runs/{run.pk}{part}" for part in ("", "/entries", "/report")]
        paths += [f"audits/{audit.pk}/{part}" for part in ("items", "labels", "rulings")]
        queue = audit.queues.get(annotator=annotators[0])
        for caller, path in [*((api, path) for path in paths), (own, "queues"), (own, f"queues/{queue.pk}/items")]:
            with CaptureQueriesContext(connection) as queries:
                caller.get(path)
            yield sum(not query["sql"].startswith('UPDATE "accounts_token"') for query in queries)

    assert list(counts("small", 2)) == list(counts("large", 8))


def test_the_pages_and_commands_load_neither_ninja_nor_pydantic():
    code = (
        "import sys, harnesslab.wsgi; from django.urls import reverse; reverse('tokens');"
        "print({'ninja', 'pydantic'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
