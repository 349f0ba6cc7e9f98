from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from adjudication.actions import ruling
from adjudication.disagreements import next_undiagnosed
from adjudication.models import CustomCause, Diagnosis
from benchmarks.actions.verdicts import open_verdicts
from benchmarks.models import Sighting
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, history, item_of, label, make_run, report_json, rule, vote


def at_once(*actions):
    """Each on a connection of its own. Returns how many were refused."""
    barrier = Barrier(len(actions))

    def refused(action):
        barrier.wait()
        try:
            action()
        except Refusal:
            return True
        finally:
            connection.close()
        return False

    with ThreadPoolExecutor(len(actions)) as pool:
        return sum(pool.map(refused, actions))


@pytest.mark.django_db(transaction=True)
def test_labels_given_at_once_all_count_and_only_one_of_two_leads_rules(audit, annotators, lead, admin):
    assert at_once(*(lambda u=u, v=v: label(audit, 0, u, v) for u, v in zip(annotators, "ppf", strict=True))) == 0
    mine, theirs = item_of(audit, 0), item_of(audit, 0)
    assert (mine.state, mine.passes, mine.fails) == ("disputed", 2, 1)
    seen = mine.version
    assert 1 == at_once(  # noqa: SIM300
        lambda: ruling.rule(lead, mine, "pass", "Mine.", seen), lambda: ruling.rule(admin, theirs, "fail", "No.", seen)
    )
    assert history(mine) == [("lead", item_of(audit, 0).outcome)]


def test_a_stale_page_does_not_rule_and_keeps_the_reason(as_lead, audit, annotators, admin):
    item = vote(audit, 0, annotators, "ppf")
    rule(admin, audit, 0, "pass")
    page = as_lead.post(item.get_absolute_url(), {"version": item.version, "outcome": "fail", "reason": "My words."})
    assert "changed while you were reading" in page.text and "My words." in page.text
    assert history(item) == [("lead", "pass")]


@pytest.mark.parametrize(("outcome", "reason"), [("pass", " "), ("unsure", "Because.")])
def test_a_ruling_needs_an_outcome_and_a_reason(audit, annotators, lead, outcome, reason):
    vote(audit, 0, annotators, "ppf")
    with pytest.raises(Refusal, match="with a reason"):
        rule(lead, audit, 0, outcome, reason)


def test_reopening_keeps_the_history(as_lead, audit, annotators, lead):
    item = vote(audit, 0, annotators, "ppp")
    as_lead.post(reverse("item_reopen", args=[item.pk]), {"version": item.version, "reason": "Look at step 2."})
    item = label(audit, 0, annotators[0], "p", note="I am still sure.")
    assert item.state == "disputed"
    with pytest.raises(Refusal, match="no ruling"):
        ruling.reopen(lead, item, "", item.version)
    assert history(rule(lead, audit, 0, "fail")) == [("unanimous", "pass"), ("reopened", ""), ("lead", "fail")]
    assert "Look at step 2." in as_lead.get(item.get_absolute_url()).text


def test_a_dispute_hides_names_and_shows_the_verdict_only_after_the_ruling(as_lead, run, audit, annotators, lead):
    url = vote(audit, 2, annotators, "ppf").get_absolute_url()
    evidence = "Counted checks that were not met"
    page = as_lead.get(url).text
    assert evidence not in page and "annotator-a" not in page and not Sighting.objects.exists()
    assert "annotator-a" in as_lead.get(url + "?names=1").text
    rule(lead, audit, 2, "pass")
    assert evidence in as_lead.get(url).text
    assert report_json(run)["audit"]["unblinded_rulings"] == 0


def test_the_report_counts_labels_and_rulings_given_after_seeing_the_verdicts(run, lead, annotators):
    people = [lead, annotators[0]]
    audit = audit_of(lead, [run], people)
    vote(audit, 3, people, "ff")
    for number in (0, 1, 3):
        open_verdicts(lead, run, item_of(audit, number).trajectory_id)
    for number, letters in enumerate(["pp", "pf", "pf"]):
        vote(audit, number, people, letters)
    rule(lead, audit, 1, "pass")
    rule(lead, audit, 2, "pass")
    assert [item_of(audit, number).unblinded for number in range(4)] == [True, True, False, False]
    counts = report_json(run)["audit"]
    assert (counts["unblinded_labels"], counts["unblinded_rulings"]) == (2, 2)


def test_root_causes_are_for_disagreements_and_a_change_is_a_new_row(run, audit, annotators, lead):
    right, wrong = vote(audit, 0, annotators, "ppp"), vote(audit, 1, annotators, "fff")
    for item, causes in ((right, ["exact_match"]), (wrong, []), (wrong, ["unheard_of"])):
        with pytest.raises(Refusal):
            ruling.diagnose(lead, item, [run.official], causes)
    assert next_undiagnosed(audit) == (wrong.pk, run.official_id)
    ruling.diagnose(lead, wrong, [run.official], ["exact_match"])
    ruling.diagnose(lead, wrong, [run.official], ["wrong_ground_truth", "broken_task"])
    assert (next_undiagnosed(audit), Diagnosis.objects.count()) == (None, 2)
    assert report_json(run)["evaluators"][0]["vs_human"]["root_causes"] == {"wrong_ground_truth": 1, "broken_task": 1}
    vote(audit, 1, annotators, "ppp")
    assert report_json(run)["evaluators"][0]["vs_human"]["root_causes"] == {}


def test_a_lead_adds_a_cause_and_uses_it(as_lead, run, audit, annotators):
    for name in ("Time & <zone>", "time & <ZONE>", "rubric drift"):
        as_lead.post(reverse("causes"), {"name": name, "definition": "The clock differs."})
    assert [cause.name for cause in CustomCause.objects.all()] == ["Time & <zone>"]
    item = vote(audit, 0, annotators, "fff")
    as_lead.post(item.get_absolute_url(), {"causes": ["custom:Time & <zone>"], "note": ""})
    assert report_json(run)["evaluators"][0]["vs_human"]["root_causes"] == {"custom:Time & <zone>": 1}
    assert "Time &amp; &lt;zone&gt;" in as_lead.get(reverse("run_report", args=[run.pk])).text


def test_the_root_cause_queue_ends_when_runs_share_a_trajectory(as_lead, lead, scratch):
    runs = [make_run(scratch, "pp", name, ids=["shared", name]) for name in ("first", "second")]
    audit = audit_of(lead, runs, [lead])
    assert audit.size == 3
    label(audit, 0, lead, "f")
    for _ in runs:
        url = as_lead.get(reverse("next_root_cause", args=[audit.pk])).url
        as_lead.post(url, {"causes": ["exact_match"], "note": ""})
    assert next_undiagnosed(audit) is None
    assert [report_json(run)["evaluators"][0]["vs_human"]["root_causes"] for run in runs] == [{"exact_match": 1}] * 2
