from collections import Counter
from uuid import uuid4

import pytest

from adjudication.actions.allocation import reassign
from adjudication.actions.audits import set_closed
from adjudication.actions.labelling import Submission, save_label
from adjudication.models import Assignment, Audit
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, item_of, label, make_run, place, report_json, vote
from tests.conftest import person


def queue_of(audit, user):
    return audit.queues.get(annotator=user)


def test_one_annotator_alone(lead, run):
    audit = audit_of(lead, [run], [lead])
    assert (audit.labels_per_item, queue_of(audit, lead).size) == (1, 4)
    assert label(audit, 0, lead, "f").outcome == "fail"
    assert label(audit, 1, lead, "u").state == "disputed"
    assert report_json(run)["annotators"] is None


def test_a_pool_of_seven_has_even_loads_and_orders_of_its_own(lead, scratch):
    audit = audit_of(lead, [make_run(scratch, "pf" * 20)], [person(f"p{n}") for n in range(7)])
    shares = [list(q.assignments.order_by("position").values_list("item", flat=True)) for q in audit.queues.all()]
    assert sorted(map(len, shares)) == sorted(queue.size for queue in audit.queues.all()) == [17] * 6 + [18]
    assert Counter(item for share in shares for item in set(share)) == {item.pk: 3 for item in audit.items.all()}
    assert all(share != sorted(share) for share in shares)


def test_an_audit_needs_runs_and_people(lead, run):
    for runs, people in (([], [lead]), ([run], [])):
        with pytest.raises(Refusal, match="at least one"):
            audit_of(lead, runs, people)


def test_reassigning_moves_only_unlabelled_items(audit, annotators, lead, outsider):
    label(audit, 0, annotators[0], "p")
    taken_away = place(audit, 1, annotators[0])
    assert reassign(lead, queue_of(audit, annotators[0]), outsider, limit=1) == 1
    assert reassign(lead, queue_of(audit, annotators[0]), outsider) == 2
    giver, taker = queue_of(audit, annotators[0]), queue_of(audit, outsider)
    assert (giver.size, giver.done, taker.size, taker.upcoming(9)) == (1, 1, 3, [1, 2, 3])
    with pytest.raises(Refusal, match="someone else"):
        save_label(taken_away, Submission("pass", uuid4()))
    assert vote(audit, 1, [outsider, *annotators[1:]], "fff").outcome == "fail"


def test_work_that_comes_back_gets_new_positions(audit, annotators, lead, outsider):
    reassign(lead, queue_of(audit, annotators[0]), outsider)
    reassign(lead, queue_of(audit, outsider), annotators[0])
    assert queue_of(audit, annotators[0]).upcoming(9) == [5, 6, 7, 8]


def test_nobody_gets_an_item_twice(audit, annotators, lead):
    for taker in annotators[:2]:
        with pytest.raises(Refusal, match="does not already have"):
            reassign(lead, queue_of(audit, annotators[0]), taker)
    assert Assignment.objects.count() == 12


def test_dropped_work_settles_on_the_labels_that_remain(audit, annotators, lead):
    for number, letters in enumerate(["pp", "pf", "p"]):
        vote(audit, number, annotators, letters)
    assert reassign(lead, queue_of(audit, annotators[2]), None) == 4
    assert [item_of(audit, number).state for number in range(4)] == ["ruled", "disputed", "open", "open"]


def test_a_closed_audits_work_stays(audit, annotators, lead, outsider):
    set_closed(lead, audit, True)
    with pytest.raises(Refusal, match="open audit"):
        reassign(lead, queue_of(audit, annotators[0]), outsider)


def test_a_lead_manages_an_audit_through_its_pages(as_lead, run, annotators, outsider):
    form = {"runs": [run.pk], "annotators": [one.pk for one in annotators], "labels_per_item": 2}
    refused = as_lead.post("/audits/new/", form | {"guideline": "Is model-x right?"})
    assert "names the model" in refused.text and "Is model-x right?" in refused.text
    url = as_lead.post("/audits/new/", form | {"guideline": "Judge it."}).url
    audit = Audit.objects.get()
    as_lead.post(url, {"guideline": "Judge it well."})
    as_lead.post(url, {"queue": queue_of(audit, annotators[0]).pk, "to": outsider.pk, "limit": 1})
    as_lead.post(url + "close/")
    audit.refresh_from_db()
    assert (audit.name, audit.guideline.text, Assignment.objects.count()) == ("Audit of run", "Judge it well.", 8)
    assert audit.closed_at and queue_of(audit, outsider).size == 1
