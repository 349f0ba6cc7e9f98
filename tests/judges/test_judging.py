import io
import json

import pytest
from django.core.management import call_command

from benchmarks.actions.judging import start_judging
from benchmarks.evaluators.judges import Claims, Rubric
from benchmarks.models import JudgeCalls
from benchmarks.trajectory import Reference, Step, Task, Trajectory
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import resume
from harnesslab.jobs.shift import run_here
from harnesslab.llm import messages
from tests.judges.conftest import by_result
from tests.llm_server import Reply, Request, body_of


def judged(run, judge="rubric", **options):
    return run_here(start_judging(None, run, judge, "scripted", "scripted", **options))


def tallies(run):
    return [one.tally.get("outcomes") for one in run.evaluations.filter(corrects="")]


def command(*arguments):
    out = io.StringIO()
    call_command("judge", *map(str, arguments), "--json", stdout=out)
    return json.loads(out.getvalue())


def test_repeats_are_asked_afresh_and_a_new_prompt_is_a_new_evaluator(run, server):
    server.script = by_result
    done = command(run.name, "--endpoint", "scripted", "--model", "scripted", "--repeats", 2)
    assert (done["calls"], done["tokens"], done["evaluations"][1]["passed"]) == (8, 120, 3)
    judged(run)
    judged(run, Rubric(prompt="Be strict."))
    evaluations = list(run.evaluations.all())
    assert [one.repeat for one in evaluations] == [1, 2, 3, 1]
    assert len({one.evaluator for one in evaluations}) == 2
    assert tallies(run) == [{"pass": 3, "fail": 1}] * 4
    assert len(server.requests) == JudgeCalls.objects.count() == 16
    assert server.requests[-1].text.startswith("Be strict.")
    assert {request.messages[1]["content"].count("</record>") for request in server.requests} == {1}
    assert list(run.entries.order_by("position").values_list("outcome", flat=True)) == ["pass"] * 3 + ["fail"]


@pytest.mark.parametrize("reply", [Reply("pass"), Reply(status=500), Reply(raw=b"\0"), Reply(finish_reason="length")])
def test_no_answer_is_an_error_verdict(run, server, reply):
    server.script = lambda request: reply
    assert (judged(run).state, tallies(run)) == ("done", [{"error": 4}])


def test_a_long_transcript_is_an_error_and_is_not_sent(run, server):
    judged(run, Rubric(max_characters=50))
    assert (tallies(run), server.requests) == ([{"error": 4}], [])


def test_a_refused_key_halts_the_job_and_resuming_judges_everything(run, server):
    server.script = lambda request: Reply(status=401)
    job = judged(run, concurrency=1)
    assert (job.state, len(server.requests), tallies(run)) == ("failed", 1, [None])
    server.script = by_result
    resume(None, job)
    assert (run_here(job).state, tallies(run)) == ("done", [{"pass": 3, "fail": 1}])


@pytest.mark.parametrize(("limit", "asked"), [(2, None), (2, 9), (8, 2)])
def test_requests_at_once_keep_to_the_lower_limit(run, server, limit, asked):
    server.configure(concurrency=limit)
    server.script, server.delay = by_result, 0.3
    judged(run, concurrency=asked)
    assert server.most_in_flight == 2


def test_a_capped_job_shows_what_it_finished(run, server):
    server.script = by_result
    job = judged(run, max_calls=2)
    assert (job.state, len(server.requests), tallies(run)) == ("capped", 2, [{"pass": 2}])


@pytest.mark.parametrize(
    ("coverage", "outcome", "score"),
    [(["full", "partial"], "pass", 0.75), (["full", "none"], "fail", 0.5), (["full"], "error", None)],
)
def test_claim_coverage(coverage, outcome, score):
    record = Trajectory("chat", "1", steps=[Step("m0", "assistant", text="Paris")])
    claims = [{"number": n, "reason": "", "coverage": one} for n, one in enumerate(coverage, 1)]
    reply = messages.Reply(json.dumps({"claims": claims}), [])
    assert Claims().decide(record, "m", lambda request: reply).outcome == "abstain"
    record.task = Task(reference=Reference(criteria=["Paris", "France"]))
    verdict = Claims().decide(record, "m", lambda request: reply)
    assert (verdict.outcome, verdict.score) == (outcome, score)


def answer(line):
    request = Request(0, line["url"], {}, line["body"], 0)
    body = body_of(request, Reply(json.dumps(by_result(request))))
    return {"custom_id": line["custom_id"], "response": {"status_code": 200, "body": body}, "error": None}


def test_batch_files_go_out_and_come_back_in_any_order(run, tmp_path):
    asked, answered = tmp_path / "asked.jsonl", tmp_path / "answered.jsonl"
    assert command(run.name, "--batch-out", asked, "--model", "any", "--repeats", 2) == {"requests": 8}
    answers = [answer(json.loads(line)) for line in asked.read_text().splitlines()]

    def read(lines):
        answered.write_text("\ufeff" + "\r\n".join(map(json.dumps, reversed(lines))))
        return command(run.name, "--batch-in", answered)

    with pytest.raises(Refusal, match="holds no answer"):
        command(run.name, "--batch-in", asked)
    with pytest.raises(Refusal, match="has changed"):
        read([*answers, answers[0] | {"custom_id": answers[0]["custom_id"][:-12] + "0" * 12}])
    assert tallies(run) == []
    answers[0] |= {"response": None, "error": {"code": "batch_expired"}}
    assert read(answers[:5]) == {"added": 5, "errors": 1, "unanswered": 3}
    assert [read(answers)["added"] for _ in range(2)] == [3, 0]
    assert tallies(run) == [{"pass": 2, "fail": 1, "error": 1}, {"pass": 3, "fail": 1}]


def test_only_admins_launch(run, server, client, lead):
    client.force_login(lead, "harnesslab.accounts.sessions.ModelBackend")
    form = {"action": "start", "judge": "rubric", "repeats": 1, "model": "scripted: scripted"}
    assert client.post(f"/runs/{run.pk}/judge/", form).status_code == 403
