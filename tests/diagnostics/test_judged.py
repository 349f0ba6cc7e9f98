from collections import Counter, defaultdict

import pytest

from benchmarks.diagnostics.conduct import conduct_of
from benchmarks.diagnostics.examination import Finding, Subject
from benchmarks.diagnostics.judged import examine
from benchmarks.trajectory import Evidence, Reference, Step, Task, Trajectory, Verdict
from tests.corpus import corpus
from tests.formats import atlas_samples as atlas
from tests.formats.samples import attempts_of, read

OUTAGE = "infrastructure_scored_as_failure"
# Verdicts recorded against the judge's own status, and passes by that status.
JUDGES = {
    "deepseek_deepseek-chat-v3-0324": (8, 67),
    "openai_gpt-4.1-mini": (0, 77),
    "qwen25_72b_int4_instruct": (0, 74),
    "qwen_qwen3-32b": (0, 48),
    "openai_gpt-4.1": (0, 50),
    "claude-opus-4-20250514": (6, 47),
    "deepseek_deepseek-r1-0528": (1, 33),
}


def examined(record, verdicts):
    return examine(Subject(record, verdicts, conduct_of(record).findings))


def call(name, result="done", failed=False):
    return Step(name, "call", name=name, arguments="{}", result=result, failed=failed)


def run(*calls, benchmark="livemcpbench", answer="Here it is.", **fields):
    return Trajectory(benchmark, "a", steps=[*calls, Step("end", "assistant", text=answer)], **fields)


def judged(outcome, reply=None, name="judge", problem=""):
    reply = reply or {"pass": "success", "fail": "failure"}.get(outcome)
    return Verdict(name, outcome, problem=problem, evidence=Evidence(extra={"judge": reply}))


def summary(record, *verdicts):
    result = examined(record, list(verdicts))
    return [finding.kind for finding in result.findings], [verdict.outcome for verdict in result.corrected]


def test_the_published_livemcpbench_run():
    labelled, _, *readings = read(corpus("livemcpbench/sonnet-4"))
    verdicts = defaultdict(list)
    for reading in readings:
        for attempt in reading.attempts:
            verdicts[attempt.identity] += attempt.verdicts
    results = [examined(attempt.trajectory, verdicts[attempt.identity]) for attempt in labelled.attempts]
    found = Counter(f.evaluator for one in results for f in one.findings if f.kind == "verdict_contradicts_judge")
    passes = Counter(v.evaluator for one in results for v in one.corrected if v.outcome == "pass")
    assert {judge: (found[judge], passes[judge]) for judge in passes} == JUDGES
    assert not [v for one in results for v in one.corrected if v.outcome == "abstain"]


def test_of_the_inspect_logs_only_the_missing_agent_binary_is_found():
    found = Counter()
    for reading in read(corpus("inspect")):
        for attempt in reading.attempts:
            result = examined(attempt.trajectory, attempt.verdicts)
            found.update((f.kind, "2026-01-26" in reading.files[0].name, "Errno 2" in f.quote) for f in result.findings)
            expected = ["error"] if result.findings else [verdict.outcome for verdict in attempt.verdicts]
            assert [verdict.outcome for verdict in result.corrected] == expected
    assert found == {(OUTAGE, True, True): 9}


def test_a_status_is_corrected_both_ways_and_never_guessed():
    assert summary(run(), judged("pass", "unsuccessful")) == (["verdict_contradicts_judge"], ["fail"])
    assert summary(run(), judged("fail", "Status: passed")) == (["verdict_contradicts_judge"], ["pass"])
    assert summary(run(), judged("pass", "It had some success with")) == ([], ["abstain"])


def test_inspect_grades_are_the_judges_words_and_not_the_agents():
    def scorer(reason, **extra):
        return Verdict("scorer", "fail", evidence=Evidence(reason, extra={"value": "I"} | extra))

    record = run(benchmark="inspect", answer="GRADE: C")
    assert summary(record, scorer("GRADE: C")) == ([], ["fail"])
    assert summary(record, scorer("Right.\nGRADE: C", history=[{}])) == ([], ["fail"])
    assert summary(record, scorer("Grade not found in model output: **GRADE**: C"))[1] == ["pass"]
    assert summary(record, scorer("Grade not found in model output: Hm.")) == ([], ["abstain"])


@pytest.mark.parametrize("problem", ["judge_error", "agent_error", "no_answer"])
def test_recorded_outages_become_errors(problem):
    assert summary(run(), judged("fail", problem=problem)) == ([OUTAGE], ["error"])


def test_only_an_unrepaired_outage_excuses_a_failure():
    down, wrong = call("a", "Tool call timed out.", True), call("b", "Error: no such city", True)
    assert summary(run(down, call("route")), judged("fail")) == ([OUTAGE], ["error"])
    for calls in ([down, call("c")], [wrong], [wrong, down], [call("a"), down]):
        assert summary(run(*calls), judged("fail")) == ([], ["fail"])
    too_long = Trajectory("livemcpbench", "a", ending="error", extra={"error": "maximum context length"})
    assert summary(too_long, judged("fail")) == ([], ["fail"])
    explained = run(answer="Error 429 means that you reached a rate limit.")
    assert summary(explained, judged("fail")) == ([], ["fail"])


def test_blindness_needs_a_blind_judge_and_an_unrepaired_failure():
    broken = call("a", "Error: no", True)
    assert summary(run(broken), judged("pass"))[0] == ["judge_blind_to_failed_calls"]
    assert summary(run(broken, call("b")), judged("pass"))[0] == []
    assert summary(run(broken, benchmark="chat"), Verdict("logged verdict", "pass")) == ([], [])


@pytest.mark.parametrize(
    ("outcomes", "doubted"),
    [("pass", ""), ("pass fail", "01"), ("pass pass pass fail", "3"), ("pass pass fail", "012"), ("pass error", "")],
)
def test_disagreement_is_with_half_or_more_of_the_others(outcomes, doubted):
    verdicts = [judged(outcome, name=str(number)) for number, outcome in enumerate(outcomes.split())]
    assert "".join(finding.evaluator for finding in examined(run(), verdicts).findings) == doubted


@pytest.mark.parametrize(
    ("other", "kinds", "outcome"), [([1, 1, 1], [], "pass"), ([1, 1, 0], [OUTAGE], "error"), ([1, 0.5, 0], [], "fail")]
)
def test_atlas_is_decided_where_the_other_claims_settle_it(tmp_path, other, kinds, outcome):
    scores = atlas.score(*other, 0)
    scores["coverage_details_json"]["per_claim"][-1]["reason"] = "Evaluation failed: timeout"
    (attempt,) = attempts_of(tmp_path / "scored_m.csv", atlas.table(atlas.scored(**scores)))
    assert summary(attempt.trajectory, *attempt.verdicts) == (kinds, [outcome])
    (panel,) = examined(attempt.trajectory, attempt.verdicts).panels
    assert [row.actual for row in panel.rows] == [*map(str, other), "Not judged"]


def test_panels_set_expected_against_observed():
    task = Task(reference=Reference(tools=["a", "b"], criteria=["Save it"]))
    tools, points = examined(run(call("route"), call("a"), call("c", failed=True), task=task), []).panels
    assert [(row.label, row.actual, row.met) for row in tools.rows] == [
        ("a", "1 call", True),
        ("b", "Not called", False),
        ("c", "1 call, 1 failed", None),
    ]
    assert [row.expected for row in points.rows] == ["Save it"]


def test_three_parts():
    def parts(record, *verdicts, conduct=()):
        scored = examine(Subject(record, list(verdicts), list(conduct))).parts
        return [part.outcome for part in (scored.invocation, scored.completion, scored.verification)]

    assert parts(run()) == ["n/a", "n/a", "n/a"]
    assert parts(run(call("a", "price 1250"), answer="It costs 1,250."), judged("pass")) == ["pass", "pass", "pass"]
    assert parts(run(call("a", "price 91250"), answer="It costs 1,250."), judged("pass"))[2] == "n/a"
    claimed = [Finding("success_claimed_after_error", "Claimed.")]
    assert parts(run(call("a", "Error", True)), judged("pass", "failure"), conduct=claimed) == ["fail"] * 3
    task = Task(reference=Reference(tools=["a"]))
    assert [parts(run(call("b"), task=task, benchmark=name))[0] for name in ("mcp-atlas", "livemcpbench")] == [
        "fail",
        "pass",
    ]
