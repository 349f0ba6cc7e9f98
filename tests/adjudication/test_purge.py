import pytest
from django.db import connection
from django.urls import reverse

from adjudication.actions.purging import purge_run
from adjudication.models import Audit, Item, Label
from benchmarks.models import Run, Trajectory
from harnesslab.accounts.models import Event
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, label, make_run, output, report_json, vote
from tests.benchmarks.support import stored


def test_a_purge_leaves_the_site_as_it_was(lead, annotators, scratch, django_capture_on_commit_callbacks):
    make_run(scratch, "pf", "other")
    before, run = stored(), make_run(scratch, "ppf")
    vote(audit_of(lead, [run], annotators), 0, annotators, "fff")
    what = "run with 3 trajectories, 3 verdicts, 3 labels, 1 ruling, 3 audit items, 1 audit, 1 original file"
    with pytest.raises(Refusal, match=f"would delete {what}; add --yes"):
        output("delete", "run")
    with django_capture_on_commit_callbacks(execute=True):
        assert output("delete", "run", "--yes") == f"Deleted {what}.\n"
    connection.check_constraints()
    assert (stored(), Audit.objects.count(), Label.objects.count()) == (before, 0, 0)
    assert "3 labels" in Event.objects.get(action="deleted a run").detail


def test_an_audit_of_two_runs_keeps_the_other_runs_items(lead, annotators, scratch):
    first, second = make_run(scratch, "pp", "a", ["shared", "x"]), make_run(scratch, "pf", "b", ["shared", "y"])
    audit = audit_of(lead, [first, second], annotators)
    for number in (1, 2):
        vote(audit, number, annotators, "ppp")
    purge = purge_run(lead, first)
    connection.check_constraints()
    audit.refresh_from_db()
    assert (purge.goes["labels"], Label.objects.count(), Trajectory.objects.count()) == (3, 3, 2)
    assert (audit.size, list(audit.runs.all()), audit.items.filter(run=second).count()) == (2, [second], 2)
    assert set(audit.queues.values_list("size", "done")) == {(2, 1)}
    assert report_json(second)["evaluators"][0]["vs_human"]["false_negatives"] == 1


def test_labels_on_a_shared_trajectory_pass_to_the_other_run(lead, annotators, scratch):
    first, second = make_run(scratch, "ppp", "a", ["s", "t", "x"]), make_run(scratch, "ppp", "b", ["s", "t", "y"])
    vote(audit_of(lead, [first], annotators), 0, annotators, "fff")
    purge_run(lead, first)
    connection.check_constraints()
    assert Item.objects.get().run == second
    assert report_json(second)["evaluators"][0]["vs_human"]["false_positives"] == 1


def test_a_shared_original_stays(lead, scratch, django_capture_on_commit_callbacks):
    first, second = make_run(scratch, "p", "a"), make_run(scratch, "p", "b")
    second.files.create(artifact=first.files.get().artifact, name="tasks.json")
    before = stored()
    with django_capture_on_commit_callbacks(execute=True):
        assert purge_run(lead, first).stays["originals"] == 1
    assert (stored()["files"], stored()["Artifact"]) == (before["files"], before["Artifact"])


def test_only_an_admin_who_saw_what_goes_can_delete(client, admin, lead, annotators, scratch):
    run = make_run(scratch, "pp")
    url = reverse("run_delete", args=[run.pk])
    label(audit_of(lead, [run], annotators), 0, annotators[0], "p")
    client.force_login(lead)
    assert client.post(url, {"name": "run", "labels": 1}).status_code == 403
    client.force_login(admin)
    assert "<li>1 label</li>" in client.get(url).text
    assert "nothing was deleted" in client.post(url, {"name": "other", "labels": 1}).text
    assert "labels have changed" in client.post(url, {"name": "run", "labels": 0}).text
    assert Run.objects.exists()
    assert client.post(url, {"name": "run", "labels": 1}).status_code == 302
    assert not Run.objects.exists()
