import io
import json
import random

import pytest
from django.core.management import call_command

from adjudication.reports import build_report
from benchmarks.models import Run, Trajectory
from benchmarks.runners.bfcl import Bfcl
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import resume
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from tests.launching.support import CASES, number_of
from tests.llm_server import Reply


def command(*words):
    out = io.StringIO()
    call_command(*map(str, words), "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


def made(*words):
    return [Run.objects.named(run["name"]) for run in command(*words)["runs"]]


def launch(*more, cases=4):
    return made(
        "launch", "bfcl", "--suite=simple_python", "--model=scripted/scripted", "--cases", *CASES[:cases], *more
    )


def test_a_launch_keeps_provenance_output_and_log_but_never_the_key(model, scratch):
    model.script = lambda request: "right" if number_of(request) else Reply(f"bad key {model.key}", status=401)
    (run,) = launch("--seed=7", "--set=temperature=0.5", "--trials=2")
    assert (run.size, run.cases, run.model, run.official.score.passed) == (8, 4, "scripted", 6)
    facts = dict(run.provenance)
    assert (facts["Harness version"], facts["Local patches"]) == ("bfcl-eval 1.0", "none")
    assert "--temperature=0.5" in facts["Command"] and facts["Seed"].startswith("7")
    assert (run.job.calls, run.job.tokens) == (8, 90)
    assert {(one.headers["authorization"], one.body["model"]) for one in model.requests} == {
        (f"Bearer {model.key}", "scripted")
    }
    kept = b"".join(path.read_bytes() for path in (scratch / "artifacts").rglob("*") if path.is_file()).decode()
    assert "OPENAI_BASE_URL" in kept and "correct_count" in kept
    assert model.key not in kept + run.job.log and "HARNESSLAB_SECRET_KEY" not in kept
    assert not list((scratch / "artifacts").glob("launches/*"))


def test_identical_output_gives_separate_runs_and_scorings(model):
    (earlier,) = launch()
    runs = launch("--repeats=2", "--judgings=3")
    assert [run.size for run in Run.objects.all()] == [4, 4, 4] and Trajectory.objects.count() == 12
    assert runs[0].repeat_group == runs[1].repeat_group != earlier.repeat_group
    assert runs[0].job.result["url"].endswith(f"variance/?run={runs[0].pk}&run={runs[1].pk}")
    for run in runs:
        assert [(one.repeat, one.score.passed) for one in run.evaluations.filter(corrects="")] == [
            (1, 4),
            (2, 4),
            (3, 4),
        ]
    assert len(model.requests) == 12
    Run.objects.filter(pk=earlier.pk).update(job=None)  # as after an export
    with pytest.raises(Refusal, match="only runs that this site launched"):
        command("launch", "--rescore", earlier.name)


def test_the_built_in_judge_can_follow(model):
    (run,) = launch("--judge-with=scripted/scripted", cases=2)
    assert run.evaluations.get(evaluator__startswith="rubric").verdicts.count() == 2


def test_exit_0_without_results_is_a_failure(model):
    model.script = lambda request: "write nothing"
    with pytest.raises(Refusal, match="ended without results"):
        launch()
    assert not Run.objects.exists()
    model.script = lambda request: "right" if number_of(request) else "write nothing"
    (run,) = launch()
    assert list(run.entries.order_by("case").values_list("outcome", flat=True)) == ["error", "error", "pass", "pass"]
    model.script = lambda request: "right"
    assert made("retry", run.name)[0].official.score.passed == 4


def test_a_cap_is_exact_and_a_resume_does_not_redo_finished_cases(model):
    with pytest.raises(Refusal, match="reached its cap"):
        launch("--max-calls=13", "--concurrency=1", cases=20)
    job = Job.objects.get(kind="launch")
    assert (job.calls, len(model.requests), job.units_ended) == (13, 13, 1)
    resume(None, job, max_calls=None)
    run_here(job)
    assert (len(model.requests), Run.objects.get().official.score.passed) == (23, 20)


def test_run_again_says_that_the_harness_changed(model, scratch):
    (run,) = launch("--set=mode=prompt")
    assert made("launch", "--again", run.name)[0].notices == []
    (scratch / "bfcl/version").write_text("2.0")
    (again,) = made("launch", "--again", run.name)
    assert again.launch["spec"] == run.launch["spec"] and "was bfcl-eval 1.0 and is bfcl-eval 2.0" in again.notices[0]


def test_a_retry_of_outages_shares_the_rest_with_verdicts_and_labels(model, scratch):
    model.script = lambda request: [Reply(status=500), "wrong", "right", "right"][number_of(request)]
    (run,) = launch()
    (scratch / "labels.csv").write_text("case,annotator,label\n" + "".join(f"{case},a,pass\n" for case in CASES[:3]))
    command("labels", "import", run.name, scratch / "labels.csv")
    model.script = lambda request: "right"
    (merged,) = made("retry", run.name)
    assert len(model.requests) == 5 and not merged.diagnostic and merged.headline_run == merged
    old, new = (list(one.entries.order_by("position").values_list("trajectory", flat=True)) for one in (run, merged))
    assert old[1:] == new[1:] and old[0] != new[0]
    assert (Run.objects.named(run.name).official.score.passed, merged.official.score.passed) == (2, 3)
    assert (run.relatives, merged.relatives) == ([("Retried as", merged)], [("A retry of", run)])
    table = build_report(merged).official.comparison.table
    assert (table.total, table.false_negatives) == (2, 1)


def test_an_unchanged_agent_shows_no_headline_gain(model, client, admin):
    luck = random.Random(1)
    model.script = lambda request: luck.choice(["right", "wrong"])
    (run,) = launch(cases=40)
    (merged,) = made("retry", run.name, "--which=failed")
    assert merged.official.score.passed > run.official.score.passed
    report = command("report", merged.name)
    assert (report["diagnostic"], report["headline_run"], report["retry_of"]) == (True, run.name, run.name)
    assert report["headline"].startswith("Diagnostic retry")
    client.force_login(admin)
    assert "not to be reported" in client.get("/runs/").text
    page = client.get(merged.get_absolute_url()).text
    assert "Official score" not in page and "The score to report is that of" in page


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("--suite=nope", "no suite"),
        ("--cases=7", "no case"),
        ("--model=scripted/other", "no model"),
        ("--set=mode=; ls", "one of native"),
        ("--set=temperature=nan", "a number"),
        ("--set=x=1", "no setting"),
        ("--repeats=0", "from 1 to"),
        ("--concurrency=33", "at most 32"),
    ],
)
def test_a_mistake_is_refused_before_any_job(model, word, cause):
    with pytest.raises(Refusal, match=cause):
        launch(word)
    assert not Job.objects.exists()


def test_check_says_what_is_ready_and_keeps_djangos_checks(model, monkeypatch):
    monkeypatch.delenv("LAUNCH_KEY")
    said = command("check")
    harnesses = {one["name"]: one for one in said["harnesses"]}
    assert harnesses["bfcl"]["suites"] == {"simple_python": 40} and "[harnesses.tau2]" in harnesses["tau2"]["lacks"]
    assert "LAUNCH_KEY" in said["endpoints"][0]["lacks"]
    out = io.StringIO()
    call_command("check", "--deploy", stdout=out, stderr=out)
    assert "System check identified" in out.getvalue() and "Harness bfcl" not in out.getvalue()


def test_only_admins_launch(client, lead):
    client.force_login(lead)
    for path in ("/jobs/launch/", "/runs/1/again/", "/runs/1/retry/", "/runs/1/rescore/"):
        assert client.post(path).status_code == 403


def test_an_imported_run_is_scored_again_only_by_a_scorer_that_executes_nothing(model, monkeypatch):
    (run,) = launch("--concurrency=1")
    Run.objects.update(job=None, launch={})

    def rescore(self, order, stored, workspace):
        for path in [*stored.rglob("*_result.json"), *stored.rglob("*_score.json")]:
            (workspace.output / path.name).write_bytes(path.read_bytes())

    monkeypatch.setattr(Bfcl, "rescore", rescore)
    words = "launch", "--rescore", run.name, "--judgings=2", "--model=scripted/scripted"
    with pytest.raises(Refusal, match="executes what is in a file"):
        command(*words)
    monkeypatch.setattr(Bfcl, "scorer_executes_output", False)
    command(*words)
    assert [one.score.passed for one in run.evaluations.filter(corrects="")] == [4, 4, 4]
