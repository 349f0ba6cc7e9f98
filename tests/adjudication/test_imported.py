from adjudication.actions.imported import import_labels
from adjudication.models import Label as StoredLabel
from benchmarks.trajectory import Label
from tests.adjudication.support import VALUES, history, item_of, report_json


def give(run, letters, annotator="expert", by_model=False):
    trajectories = run.entries.order_by("position").values_list("trajectory", flat=True)
    pairs = zip(trajectories, letters, strict=False)
    return import_labels(None, run, [(pk, Label(annotator, VALUES[one], by_model=by_model)) for pk, one in pairs], "In")


def test_a_lone_label_is_the_ruling_and_importing_again_adds_none(run):
    assert (give(run, "pfu"), give(run, "pfu"), StoredLabel.objects.count()) == (3, 0, 3)
    audit = run.audits.get()
    assert [item_of(audit, n).outcome for n in range(3)] == ["pass", "fail", ""]
    assert (audit.imported, audit.size, audit.queues.get().done, item_of(audit, 2).state) == (True, 3, 3, "disputed")


def test_a_changed_label_is_a_revision_and_a_second_annotator_can_dispute(run):
    give(run, "pp")
    assert (give(run, "fp"), give(run, "ff", "other")) == (1, 2)
    audit = run.audits.get()
    assert history(item_of(audit, 0)) == [("unanimous", "pass"), ("unanimous", "fail")]
    assert item_of(audit, 1).state == "disputed"
    assert report_json(run)["annotators"]["raw"] == 0.5


def test_a_models_labels_are_never_peoples(run):
    give(run, "ffff", "one", by_model=True)
    give(run, "fffp", "two", by_model=True)
    report = report_json(run)
    evaluator = report["evaluators"][0]
    assert (evaluator["vs_human"], report["annotators"]) == (None, None)
    assert evaluator["vs_model"]["false_positives"] == 2
    assert "model's labels" in report["headline"]


def test_peoples_rulings_come_before_a_models_later_ones(run):
    give(run, "pp")
    give(run, "ffff", by_model=True)
    against = report_json(run)["evaluators"][0]["vs_human"]
    assert (against["labelled"], against["false_positives"]) == (2, 0)
    chosen = report_json(run, "--audit", str(run.audits.get(by_model=True).pk))
    assert chosen["evaluators"][0]["vs_human"] is None
