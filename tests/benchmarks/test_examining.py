import json
from collections import Counter
from io import StringIO

import pytest
from django.core.management import call_command

from benchmarks.actions import examining
from benchmarks.actions.examining import batches, examine_now, start_examining
from benchmarks.models import Checkup, Finding, Verdict
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from tests.benchmarks.support import imported_run
from tests.corpus import corpus
from tests.formats.samples import save, tau_results, tau_simulation, tau_task

OFFICIAL = "deepseek_deepseek-chat-v3-0324"


def report(run):
    out = StringIO()
    call_command("report", run.name, "--json", stdout=out)
    return json.loads(out.getvalue())


def tau_run(folder, model, rewards):
    simulations = [tau_simulation(str(n), n, id=f"{model}{n}") for n in range(len(rewards))]
    for simulation, reward in zip(simulations, rewards, strict=True):
        simulation["reward_info"]["reward"] = reward
        simulation["messages"].append({"role": "assistant", "content": f"Goodbye {len(model)}."})
    results = tau_results(tasks=[tau_task(str(n), n) for n in range(len(rewards))], simulations=simulations)
    results["info"]["agent_info"]["llm"] = model
    return imported_run(save(folder / f"{model}.json", results))


@pytest.mark.django_db(transaction=True)
def test_the_job_finds_the_contradictions_and_the_page_links_to_them(client, lead):
    run = imported_run(corpus("livemcpbench/sonnet-4"))
    client.force_login(lead)
    assert "being checked" in client.get(run.get_absolute_url()).text
    assert run_here(run.checkup.job).state == "done"

    page = client.get(run.get_absolute_url()).text
    assert "8 of 95 verdicts contradict the judge&#x27;s own words." in page
    for query in ("finding=verdict_contradicts_judge", "verdict=pass&corrected=fail&finding=verdict_contradicts_judge"):
        listed = client.get(f"{run.get_absolute_url()}?{query}").context["page"]
        assert 6 <= listed.paginator.count <= 8
    assert "Verdict contradicts the judge" in client.get(listed[0].get_absolute_url()).text

    data = report(run)
    contradicted = Counter(one["evaluator"] for one in data["findings"] if one["kind"] == "verdict_contradicts_judge")
    assert contradicted == {OFFICIAL: 8, "claude-opus-4-20250514": 6, "deepseek_deepseek-r1-0528": 1}
    official, corrected = data["evaluators"][:2]
    assert (official["passed"], corrected["passed"], corrected["corrects"]) == (75, 67, OFFICIAL)
    assert corrected["vs_human"]["labelled"] > 90
    assert {sum(counts.values()) for counts in data["parts"].values()} == {95}
    assert start_examining(run) is None


def test_every_count_of_the_summary_lists_that_many_cases(client, lead):
    run = imported_run(corpus("tau2/retail-toolorchestra-114"))
    examine_now(run)
    client.force_login(lead)
    health = client.get(run.get_absolute_url()).context["health"]
    counts = {f"finding={total.key}": total.trajectories for total in [*health.doubts, *health.conduct]}
    counts |= {f"verdict={old}&corrected={new}": count for old, new, count in health.changes}
    counts |= {f"part={part}:{outcome}": n for part, by, _ in health.parts for outcome, n in by.items()}
    assert health.doubts and health.changes
    assert {q: client.get(f"{run.get_absolute_url()}?{q}").context["page"].paginator.count for q in counts} == counts


def test_a_changed_rule_adds_verdicts_and_keeps_the_old_ones(db, tmp_path, monkeypatch):
    run = tau_run(tmp_path, "m", [1.0, 0.0])
    before = report(run)
    stored = set(Verdict.objects.values_list("pk", "outcome"))
    assert not Job.objects.filter(kind="examine").exists()
    examine_now(run, again=True)
    assert report(run) == before

    def abstaining(record, verdicts, replay, real=batches.examine):
        conduct, result = real(record, verdicts, replay)
        for verdict in result.corrected:
            verdict.outcome, verdict.evidence.reason = "abstain", "A new rule."
        return conduct, result

    monkeypatch.setattr(batches, "examine", abstaining)
    monkeypatch.setattr(examining, "EXAMINATION_VERSION", 10**6)
    assert examining.is_outdated(Checkup.objects.get(), run)
    evaluators = report(run)["evaluators"]
    assert [(one["name"], one["abstained"]) for one in evaluators] == [("tau2", 0), ("tau2 (corrected) #2", 2)]
    assert stored < set(Verdict.objects.values_list("pk", "outcome"))


def test_a_case_that_three_models_fail_is_marked_until_one_passes(db, tmp_path):
    marked = Finding.objects.filter(kind="every_model_fails").values_list("entry__case", flat=True)
    for model, rewards, expected in [
        ("a", [0.0, 1.0], []),
        ("bb", [0.0, 0.0], []),
        ("ccc", [0.0, 0.0], ["0"] * 3),
        ("dddd", [1.0, 0.0], []),
    ]:
        examine_now(tau_run(tmp_path, model, rewards))
        assert list(marked.all()) == expected
