import json

from django.apps import apps
from django.urls import reverse

from adjudication.models import Audit, Label
from benchmarks.models import Run
from tests.adjudication.support import item_of, label, output, report_json, rule
from tests.benchmarks.support import records, stored


def everything():
    models = [*apps.get_app_config("adjudication").get_models(), apps.get_model("accounts.Event")]
    return stored() | {model.__name__: list(model.objects.order_by("pk").values_list()) for model in models}


def test_a_newcomer_reaches_disputes_root_causes_and_the_report(as_lead, lead):
    page = as_lead.post(reverse("demo"), follow=True).text
    assert all(words in page for words in ("demo data", "model-labelled", "Scripted voter A", "Label yours"))
    audit, run = Audit.objects.get(), Run.objects.get()
    assert run.demo and not run.notices
    assert all(one.policy and one.tools and one.task.user_instructions and not one.lacks for one in records(run))
    assert sum(step.failed for one in records(run) for step in one.steps) == 1
    assert Label.objects.exclude(note="").count() == 16

    states = [label(audit, number, lead, letter).state for number, letter in enumerate("pfpffppp")]
    assert states.count("disputed") == 2
    assert as_lead.get(reverse("next_dispute", args=[audit.pk])).url == item_of(audit, 4).get_absolute_url()
    rule(lead, audit, 4, "pass")
    rule(lead, audit, 6, "undecidable")
    assert "Why did tau2 pass this?" in as_lead.get(reverse("next_root_cause", args=[audit.pk]), follow=True).text
    evaluator = report_json(run)["evaluators"][0]
    assert evaluator["vs_human"] is None
    assert (evaluator["vs_model"]["false_positives"], evaluator["vs_model"]["false_negatives"]) == (1, 1)


def test_loading_it_again_changes_nothing(admin, as_lead):
    assert json.loads(output("demo", "--json"))["annotator"] == "admin"
    before = everything()
    output("demo")
    as_lead.post(reverse("demo"))
    assert everything() == before


def test_without_an_admin_it_has_a_report_and_keeps_a_place_for_one(db, request):
    assert "create the first admin" in output("demo")
    assert report_json(Run.objects.get())["audit"]["disputed"] == 2
    admin = request.getfixturevalue("admin")
    output("demo")
    audit = Audit.objects.get()
    assert (audit.queues.get(annotator=admin).left, audit.labels_per_item) == (8, 3)
    assert label(audit, 0, admin, "p").outcome == "pass"
