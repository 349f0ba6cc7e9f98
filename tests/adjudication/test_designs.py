import json
from collections import Counter, defaultdict
from io import StringIO

import pytest
from django.core.management import call_command

from adjudication.actions.audits import create_audit, extend_sample
from adjudication.models import Audit, Item
from adjudication.reports import build_report
from adjudication.reports.quality import quality_of
from adjudication.sampling import Plan
from benchmarks.actions.examining import examine_now
from benchmarks.analysis.suspects import suspects
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, item_of, label, make_run, report_json, rule, vote
from tests.benchmarks.support import imported_run
from tests.corpus import corpus


@pytest.fixture
def live(db):
    run = imported_run(corpus("livemcpbench/sonnet-4"))
    examine_now(run)
    return run, dict(run.audits.get().items.values_list("trajectory__entries__position", "outcome"))


def rule_as(audit, truth):
    for pk, position in audit.items.values_list("pk", "trajectory__entries__position"):
        Item.objects.filter(pk=pk).update(state="ruled", outcome=truth[position], ever_ruled=True)


def lift(run, truth, judges):
    """Errors among the first 19 over those expected in a random 19, pooled over judges and averaged over ties."""
    found = by_chance = 0
    for judge in judges:
        ties, left = defaultdict(list), 19
        for one in suspects(run, judge):
            ties[one.doubt].append(one.verdict != truth[one.position])
        for wrong in ties.values():
            taken = min(left, len(wrong))
            found, left = found + taken * sum(wrong) / len(wrong), left - taken
            by_chance += sum(wrong) * 19 / 95
    return found / by_chance


def test_suspects_find_errors_without_labels(live):
    run, truth = live
    judges = list(run.evaluations.filter(corrects=""))
    together = lift(run, truth, judges)

    def listed():
        out = StringIO()
        call_command("suspects", run.name, "--json", stdout=out)
        return json.loads(out.getvalue())["cases"]

    before = listed()
    Audit.objects.all().delete()
    assert listed() == before and len(before) == 95

    alone = []
    for judge in judges:
        run.evaluations.update(superseded=True)
        run.evaluations.filter(evaluator__in=[judge.name, f"{judge.name} (corrected)"]).update(superseded=False)
        errors = sum(one.verdict != truth[one.position] for one in suspects(run, judge))
        alone.append((lift(run, truth, [judge]), errors))
    pooled = sum(times * errors for times, errors in alone) / sum(errors for _, errors in alone)
    print(f"lift {together:.2f} with the other judges, {pooled:.2f} alone")
    assert together >= 2.2


def test_a_sample_is_seeded_weighted_and_silent_until_finished(live, lead, as_lead):
    run, truth = live
    first, same, other = (
        create_audit(lead, name="", runs=[run], annotators=[lead], plan=Plan("sample", 40, seed)) for seed in (1, 1, 2)
    )
    drawn = [set(audit.items.values_list("trajectory", flat=True)) for audit in (first, same, other)]
    assert drawn[0] == drawn[1] != drawn[2]
    assert Counter(first.items.values_list("stratum", flat=True)) == {"pass": 32, "fail": 8}

    first.items.filter(pk=first.items.first().pk).update(state="ruled", outcome="pass")
    unfinished = build_report(run, first)
    assert (unfinished.human_score, unfinished.score_bounds) == (None, (1 / 95, 1))
    assert "unfinished" in unfinished.caveats[0]

    rule_as(first, truth)
    passes = Counter(first.items.filter(outcome="pass").values_list("stratum", flat=True))
    data = report_json(run, "--audit", str(first.pk))
    assert data["audit"]["score"]["value"] == pytest.approx((75 * passes["pass"] / 32 + 20 * passes["fail"] / 8) / 95)
    wrong = (75 * (1 - passes["pass"] / 32) + 20 * passes["fail"] / 8) / 95
    assert data["evaluators"][0]["vs_human"]["disagreement_rate"]["value"] == pytest.approx(wrong)
    assert "an estimated" in as_lead.get(f"/runs/{run.pk}/report/?audit={first.pk}").text

    extend_sample(lead, first, 1000)
    rule_as(first, truth)
    whole = build_report(run, first)
    assert (whole.human_score.low, whole.human_score.high) == pytest.approx((67 / 95, 67 / 95))
    assert whole.official.comparison.kappa_value == pytest.approx(0.5029, abs=5e-5)
    assert first.exploratory and "exploratory" in whole.caveats[-1]
    extend_sample(lead, other, 5)
    assert (other.size, other.exploratory) == (45, False)
    with pytest.raises(Refusal, match="left to draw"):
        extend_sample(lead, first, 1)


def test_suspects_count_as_known_and_are_not_extrapolated(live, lead):
    run, truth = live
    audit = create_audit(lead, name="", runs=[run], annotators=[lead], plan=Plan("suspects", 38, 1))
    picked = set(audit.items.filter(stratum="picked").values_list("trajectory__entries__position", flat=True))
    assert (picked, audit.size) == ({one.position for one in suspects(run, limit=19)}, 38)
    rule_as(audit, truth)
    expected = sum(
        stratum.size * audit.items.filter(stratum=stratum.name, outcome="pass").count() / stratum.drawn
        for stratum in audit.strata.all()
    )
    assert sum(stratum.size for stratum in audit.strata.all()) == 95
    assert build_report(run, audit).human_score.value == pytest.approx(expected / 95)


def test_the_form_forecasts_and_audits_a_filter(as_lead, run, annotators):
    chosen = {"runs": run.pk, "annotators": [one.pk for one in annotators], "labels_per_item": 3}
    assert "2.2" in as_lead.get("/audits/new/forecast/", chosen).text  # 4 trajectories, 3 labels, 11 minutes
    as_lead.post("/audits/new/", chosen | {"guideline": "Judge.", "design": "filter", "cases": "verdict=fail"})
    audit = Audit.objects.get()
    assert (audit.design, audit.size) == ("filter", 2)
    audit.items.update(state="ruled", outcome="pass")
    report = build_report(run, audit)
    assert (report.human_score, report.score_bounds) == (None, (0.5, 1))
    assert report.headline.endswith("2 of 2 cases that were audited.")


def test_a_third_annotator_only_where_two_differ(lead, run, annotators, django_capture_on_commit_callbacks):
    audit = audit_of(lead, [run], annotators, third_on_split=True)

    def people(number):
        return [one.queue.annotator for one in item_of(audit, number).assignments.order_by("pk")]

    with django_capture_on_commit_callbacks(execute=True):
        vote(audit, 0, people(0), "pp")
        vote(audit, 1, people(1), "pf")
    assert [(len(people(n)), item_of(audit, n).state) for n in (0, 1)] == [(2, "ruled"), (3, "open")]
    with django_capture_on_commit_callbacks(execute=True):
        label(audit, 1, people(1)[2], "p")
    item = item_of(audit, 1)
    assert (item.state, item.passes, item.fails, len(people(1))) == ("disputed", 1, 1, 3)
    assert sum(audit.queues.values_list("size", flat=True)) == 9


def test_reuse_calibration_and_quality(lead, annotators, scratch, as_lead):
    run = make_run(scratch, "ppff")
    earlier = audit_of(lead, [run], annotators)
    vote(earlier, 0, annotators, "ppp", seconds=60)
    vote(earlier, 1, annotators, "pff", seconds=120)
    rule(lead, earlier, 1, "pass")
    a, b, _ = quality_of(earlier)
    assert (a.with_others.value, a.with_rulings.value, a.with_lead.value, a.pass_rate.value) == (0.5, 1, 1, 1)
    assert (b.with_others.value, b.with_rulings.value, b.median_seconds, b.guideline_versions) == (0.75, 0.5, 90, [1])

    again = audit_of(lead, [run], annotators, reuses_rulings=True)
    assert [item_of(again, n).outcome for n in range(4)] == ["pass", "pass", "", ""]
    assert set(again.queues.values_list("size", flat=True)) == {2}

    practice = audit_of(lead, [run], annotators, plan=Plan("calibration", 10))
    assert practice.size == 2
    vote(practice, 0, annotators, "fff")
    assert {one.with_rulings.value for one in quality_of(practice)} == {0}
    assert build_report(run).audit == again
    assert "the earlier rulings" in as_lead.get(f"/audits/{practice.pk}/annotators/").text
