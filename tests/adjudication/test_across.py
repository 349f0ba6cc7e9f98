import json

import pytest
from django.utils import timezone

from adjudication.actions import ruling
from adjudication.actions.imported import import_labels
from adjudication.reports import build_report
from adjudication.reports.ranking import rank_evaluators
from adjudication.sampling import Plan
from benchmarks.actions.verdicts import recount
from benchmarks.models import Run, Verdict
from benchmarks.trajectory import Label
from tests.adjudication.support import VALUES, audit_of, make_run, output


def labelled(run, letters, by_model=False):
    ids = run.entries.order_by("position").values_list("trajectory", flat=True)
    labels = [Label(annotator="rosalind", value=VALUES[letter], by_model=by_model) for letter in letters]
    import_labels(None, run, list(zip(ids, labels, strict=False)), "Labels")
    return run


def evaluated(run, name, letters, **fields):
    evaluation = run.evaluations.create(evaluator=name, kind="llm", **fields)
    verdicts = run.official.verdicts.filter(trajectory__entries__run=run).order_by("trajectory__entries__position")
    for verdict, letter in zip(verdicts, letters, strict=False):
        verdict.pk, verdict.evaluation, verdict.outcome = None, evaluation, VALUES[letter]
        Verdict.save(verdict)
    recount(evaluation)


def sampled(lead, run):
    """Of 30 passes and 10 fails, 4 and 2 are drawn. People pass everything."""
    audit = audit_of(lead, [run], [lead], plan=Plan("sample", 6, 1))
    audit.items.update(state="ruled", outcome="pass")
    assert audit.items.filter(stratum="fail").count() == 2


def data(command):
    return json.loads(output(command, "--json"))


def test_the_published_total(as_lead, lead, scratch):
    for wrong, size in [(11, 112), (40, 200), (12, 89), (29, 95)]:
        run = labelled(make_run(scratch, "p" * size, f"run-{size}"), "f" * wrong + "p" * (size - wrong))
    ruling.diagnose(lead, run.audits.get().items.filter(outcome="fail")[0], [run.official], ["exact_match"])
    total = data("across")["total"]
    assert (total["disagreements"], total["audited"], total["root_causes"]) == (92, 496, {"exact_match": 1})
    assert total["rate"]["low"] < total["rate"]["value"] == pytest.approx(92 / 496)
    assert "92 of 496 audited trajectories: 18.5%" in as_lead.get("/across/").text


def test_only_peoples_whole_audits_are_pooled_and_shared_trajectories_once(lead, scratch):
    labelled(make_run(scratch, "pp", "a", ids=["x", "y"]), "fp")
    labelled(make_run(scratch, "pp", "b", ids=["x", "z"]), "fp")
    for name, letters in {"model": "ff", "picked": "f", "open": "fu", "demo": "ff", "old": "ff"}.items():
        labelled(make_run(scratch, "pp", name), letters, by_model=name == "model")
    Run.objects.filter(name="demo").update(demo=True)
    Run.objects.filter(name="old").update(archived_at=timezone.now())
    found = data("across")
    reasons = [None, None, "a model's labels", "hand-picked", "unfinished", "demo data"]
    assert [row["left_out"] for row in found["rows"]] == reasons
    assert [found["total"][key] for key in ("disagreements", "audited", "repeated")] == [1, 3, 1]


def test_a_sample_is_weighted_everywhere(lead, scratch):
    run = make_run(scratch, "p" * 30 + "f" * 10)
    evaluated(run, "lenient", "p" * 40)
    sampled(lead, run)
    labelled(make_run(scratch, "p" * 10, "whole"), "p" * 10)
    assert data("across")["total"]["rate"]["value"] == pytest.approx(10 / 50)
    first, second = rank_evaluators(build_report(run))
    assert (first.to_official.estimate.value, second.agreement.value) == pytest.approx((0.25, 0.75))
    top, below = data("leaderboard")["boards"][0]["runs"]
    assert (below["human"]["value"], below["human"]["n"]) == (1, 6)
    assert top["verdict"] == "too close to call, by human scores"


def test_the_leaderboard_says_which_leads_hold(as_lead, scratch):
    labelled(make_run(scratch, "p" * 20, "flattered"), "f" * 20)
    honest = labelled(make_run(scratch, "p" * 12 + "f" * 8, "honest"), "p" * 12 + "f" * 8)
    for suffix, letters in [("with errata", "p" * 13 + "f" * 7), ("corrected", "f" * 20)]:
        evaluated(honest, f"{honest.official.name} ({suffix})", letters, corrects=honest.official.name)
    for name, passes in [("weak", 2), ("weaker", 1), ("retry", 20)]:
        make_run(scratch, "p" * passes + "f" * (20 - passes), name)
    Run.objects.filter(name="retry").update(diagnostic=True)
    runs = data("leaderboard")["boards"][0]["runs"]
    assert [(one["run"], one["verdict"]) for one in runs] == [
        ("flattered", "reversed, by human scores"),
        ("honest", "holds, by corrected scores"),
        ("weak", "too close to call, by official scores"),
        ("weaker", None),
    ]
    assert runs[1]["corrected"]["value"] == pytest.approx(0.65)
    assert runs[0]["lead"]["official"]["p_value"] == pytest.approx(2 / 2**8)
    assert "reversed" in as_lead.get("/leaderboard/").text
