from uuid import uuid4

import pytest

from adjudication.actions.audits import revise_guideline, set_closed
from adjudication.actions.labelling import Submission, save_label, skip
from adjudication.models import Audit, Label
from harnesslab.accounts.actions import deactivate
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, history, item_of, label, place, report_json, rule, vote


@pytest.mark.parametrize(
    ("letters", "state", "outcome"),
    [
        ("ppp", "ruled", "pass"),
        ("fff", "ruled", "fail"),
        *((letters, "disputed", "") for letters in ("ppf", "pfu", "ppu", "uuu")),
        *((letters, "open", "") for letters in ("pp", "pf")),
    ],
)
def test_only_a_unanimous_pass_or_fail_is_a_ruling(audit, annotators, letters, state, outcome):
    item = vote(audit, 0, annotators, letters)
    assert (item.state, item.outcome) == (state, outcome)
    assert history(item) == ([("unanimous", outcome)] if outcome else [])


def test_a_revision_recomputes_an_automatic_ruling(audit, annotators):
    vote(audit, 0, annotators, "ppp")
    assert label(audit, 0, annotators[0], "f").state == "disputed"
    item = vote(audit, 0, annotators, "fff")
    assert history(item) == [("unanimous", "pass"), ("withdrawn", ""), ("unanimous", "fail")]
    assert Label.objects.count() == 6
    assert [queue.done for queue in audit.queues.all()] == [1, 1, 1]


def test_a_revision_returns_a_leads_ruling_even_when_the_labels_now_agree(audit, annotators, lead):
    vote(audit, 0, annotators, "ppf")
    rule(lead, audit, 0, "fail")
    item = label(audit, 0, annotators[2], "p")
    assert (item.state, item.outcome) == ("disputed", "")
    assert history(item) == [("lead", "fail"), ("returned", "")]


def test_agreement_uses_the_labels_before_any_ruling(run, audit, annotators, lead):
    vote(audit, 0, annotators, "ppu")
    label(audit, 0, annotators[2], "f")
    vote(audit, 1, annotators, "ppp")
    rule(lead, audit, 0, "pass")
    before = report_json(run)["annotators"]
    assert before["raw"] == pytest.approx((1 / 3 + 1) / 2)
    assert before["fleiss"] == pytest.approx(-0.2)
    item = label(audit, 0, annotators[2], "p")
    label(audit, 1, annotators[0], "f")
    assert (item.passes, item.fails, item.unsures) == (2, 1, 0)
    assert report_json(run)["annotators"] == before


def test_a_repeated_request_counts_once_even_after_a_revision(audit, annotators):
    first = {"submission": uuid4(), "seconds": 5}
    label(audit, 0, annotators[0], "p", **first)
    label(audit, 0, annotators[0], "p", **first)
    label(audit, 0, annotators[0], "f", seconds=2)
    label(audit, 0, annotators[0], "p", **first)
    own = place(audit, 0, annotators[0])
    assert (own.value, own.seconds, own.labels.count(), own.queue.done) == ("fail", 7, 2, 1)


def test_saying_the_same_again_leaves_a_leads_ruling(audit, annotators, lead):
    vote(audit, 0, annotators, "ppf")
    rule(lead, audit, 0, "pass")
    assert label(audit, 0, annotators[2], "f").outcome == "pass"


def test_a_closed_audit_takes_rulings_and_no_labels(audit, annotators, lead):
    label(audit, 0, annotators[0], "p")
    with pytest.raises(Refusal, match="waiting for labels"):
        rule(lead, audit, 0, "pass")
    looked_up_earlier = place(audit, 0, annotators[0])
    set_closed(lead, audit, True)
    with pytest.raises(Refusal, match="closed"):
        save_label(looked_up_earlier, Submission("fail", uuid4()))
    assert rule(lead, audit, 0, "pass").outcome == "pass"
    set_closed(lead, audit, False)
    assert label(audit, 0, annotators[1], "f").state == "disputed"


def test_notes_are_kept_and_must_point_at_a_step(audit, annotators):
    item = label(audit, 0, annotators[0], "f", note=" a\0b ", step_notes={"m1c0": "Here.", "m0": " "}, broken=True)
    saved = Label.objects.get()
    assert (saved.note, saved.step_notes, item.flagged) == ("a\ufffdb", {"m1c0": "Here."}, True)
    with pytest.raises(Refusal, match="step"):
        label(audit, 0, annotators[0], "p", step_notes={"m99": "Nowhere."})
    assert Label.objects.count() == 1


def test_a_skipped_item_comes_last(audit, annotators):
    queue = audit.queues.get(annotator=annotators[0])
    skip(queue.assignments.get(position=1))
    assert queue.upcoming(9) == [2, 3, 4, 1]


def test_labels_survive_deactivation(run, audit, annotators, admin):
    vote(audit, 0, annotators, "fff")
    before = report_json(run)
    deactivate(admin, annotators[0])
    assert (Label.objects.count(), item_of(audit, 0).outcome) == (3, "fail")
    assert report_json(run) == before


def test_each_label_records_the_guideline_in_force(audit, annotators, lead):
    label(audit, 0, annotators[0], "p")
    revise_guideline(lead, audit, "Be strict.\r\nVery.")
    revise_guideline(lead, audit, "Be strict.\nVery. ")
    label(audit, 0, annotators[1], "p")
    assert list(Label.objects.order_by("pk").values_list("guideline_version", flat=True)) == [1, 2]
    assert (audit.guidelines.count(), audit.guideline.text) == (2, "Be strict.\nVery.")


def test_a_guideline_may_not_name_the_model(lead, run, annotators):
    with pytest.raises(Refusal, match="names the model"):
        audit_of(lead, [run], annotators, guideline="Watch MODEL-X closely.")
    assert not Audit.objects.exists()
