import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.formats.inspect_ai.samples import NO_ATTACHMENT
from benchmarks.formats.reading import BadFile
from benchmarks.trajectory import Tool, Trajectory, Verdict
from tests.formats.inspect_samples import KEY, deflated, log, sample, zstd_packed
from tests.formats.samples import attempts_of, calls, everything, read, save
from tests.formats.test_files import damaged, quick

NAN = float("nan")


def outcomes(attempt):
    return [(verdict.evaluator, verdict.outcome, verdict.problem) for verdict in attempt.verdicts]


def test_a_sample(tmp_path):
    (reading,) = read(save(tmp_path / "log", log(sample(epoch=3))))
    (attempt,) = reading.attempts
    record, (call,) = attempt.trajectory, calls(attempt)
    assert (record.benchmark, record.suite, record.case, record.trial) == ("inspect", "pack/files", "1", 2)
    assert (call.name, call.arguments, call.result, call.failed) == ("bash", '{"cmd": "ls"}', "Too slow.", True)
    assert [step.text or step.reasoning for step in record.steps] == ["Count the files.", "Look first.", "", "Three."]
    assert record.tools == [Tool("bash", "Runs a command.", {"type": "object"})]
    assert outcomes(attempt) == [("match", "fail", ""), ("graded", "pass", "")]
    assert [(one.kind, one.official) for one in reading.evaluators] == [("deterministic", True), ("llm", False)]
    assert (reading.model, reading.provenance["Agent settings"]) == ("acme/model-x", '{"temperature": 0.5}')
    assert "model-x" not in everything(record)


def test_every_container_reads_the_same(tmp_path):
    content = log(sample(2), sample(10, scores={"match": {"value": "C"}}))
    expected = attempts_of(tmp_path / "log", content)
    assert len(expected) == 2
    for saved in deflated(content), deflated(content, False), zstd_packed(content), dict(reversed(content.items())):
        assert attempts_of(tmp_path / "log", saved) == expected


def test_the_task_s_first_scorer_is_official_whatever_the_order_of_the_scores(tmp_path):
    (reading,) = read(save(tmp_path / "log", log(scorers=[{"name": "graded"}, {"name": "match"}])))
    assert [one.name for one in reading.evaluators if one.official] == ["graded"]


def test_an_unfinished_log_says_so(tmp_path):
    (reading,) = read(save(tmp_path / "log", deflated(log(dataset={"sample_ids": [1, 2]}), finished=False)))
    assert reading.notices == [
        "The run did not finish (status 'started').",
        "The log holds 1 of the 2 samples that were planned.",
    ]


@pytest.mark.parametrize(
    ("outcome", "values"),
    [
        ("pass", ["C", 1, 1.0, True, "Yes", "true", "1"]),
        ("fail", ["I", "N", "P", 0, 0.99, False, "no", "0.5"]),
        ("error", [NAN, None, "nan", float("inf")]),
        ("abstain", ["good", 7, -1, [1], 10**400]),
    ],
)
def test_values(tmp_path, outcome, values):
    content = log(*(sample(n, scores={"s": {"value": value}}) for n, value in enumerate(values)))
    assert [one.verdicts[0].outcome for one in attempts_of(tmp_path / "log", content)] == [outcome] * len(values)


def test_unscored_samples_are_errors_of_every_evaluator_and_reveal_no_key(tmp_path):
    crashed = sample(1, scores=None, error={"message": f"model-x refused {KEY}", "traceback": KEY})
    scored = sample(3, scores={"s": {"value": {"a": "C", "b": 0}}})
    (reading,) = read(save(tmp_path / "log", log(crashed, sample(2, scores={"s": {"value": NAN}}), scored)))
    assert [outcomes(attempt) for attempt in reading.attempts] == [
        [("s/a", "error", "sample_error"), ("s/b", "error", "sample_error")],
        [("s/a", "error", "not_scored"), ("s/b", "error", "not_scored")],
        [("s/a", "pass", ""), ("s/b", "fail", "")],
    ]
    first = reading.attempts[0]
    assert (first.trajectory.ending, first.verdicts[0].evidence.reason) == ("error", "model-x refused [removed]")
    assert KEY not in everything(first.trajectory, first.verdicts, reading.provenance, reading.notices)


def test_a_log_in_which_every_sample_crashed_has_errors_for_its_declared_scorer(tmp_path):
    content = log(sample(scores={}, error={"message": "Down."}), status="error", scorers=[{"name": "match"}])
    assert outcomes(attempts_of(tmp_path / "log", content)[0]) == [("match", "error", "sample_error")]


def test_hosted_tools_limits_lost_attachments_and_an_answer_outside_the_messages(tmp_path):
    search = {"type": "tool_use", "name": "web_search", "arguments": '{"q": 1}', "result": "Found."}
    messages = [{"role": "assistant", "content": [search, {"type": "text", "text": "attachment://gone"}]}]
    (attempt,) = attempts_of(tmp_path / "log", log(sample(messages=messages, limit={"type": "token", "limit": 9})))
    record = attempt.trajectory
    assert [step.result or step.text for step in record.steps] == ["Found.", "attachment://gone", "Three."]
    assert (record.ending, record.lacks) == ("token_limit", [NO_ATTACHMENT])


def test_livemcpbench_through_openbench(tmp_path):
    reply = 'Thoughts: No success.\nStatus: "failure"'
    wrapped = {"server_name": "files", "tool_name": "write", "params": {"path": "a"}}
    judged = sample(
        messages=[
            {"role": "assistant", "tool_calls": [{"id": "c", "function": "execute-tool", "arguments": wrapped}]},
            {"role": "tool", "tool_call_id": "c", "content": '{"content": [], "isError": true}'},
        ],
        metadata={"annotator_metadata": {"Steps": "1. Write it", "Tools": "1. write"}},
        scores={"judge": {"value": 1.0, "metadata": {"grading_response": reply}}},
    )
    error = f"model-x refused {KEY}"
    outage = {"grading_response": f"Task failed due to execution error (x): {error}", "error_message": error}
    crashed = sample(
        2,
        output={"completion": error},
        metadata={"execution_error": "x", "error_message": error},
        scores={"judge": {"value": 0.0, "answer": error, "metadata": outage}},
    )
    first, second = attempts_of(tmp_path / "log", log(judged, crashed, task="livemcpbench"))
    (call,) = calls(first)
    assert (call.name, call.via, call.arguments, call.failed) == ("write", "files", '{"path": "a"}', True)
    assert (first.trajectory.benchmark, first.trajectory.task.reference.criteria) == ("livemcpbench", ["Write it"])
    assert (first.verdicts[0].outcome, first.verdicts[0].evidence.extra["judge"]) == ("pass", reply)
    assert outcomes(second) == [("judge", "fail", "agent_error")]
    assert KEY not in everything(second.trajectory, second.verdicts)
    assert "model-x" not in everything(second.trajectory.steps)


@pytest.mark.parametrize("task", ["files", "livemcpbench"])
@quick
@given(data=st.data())
def test_wrong_types_and_missing_keys_give_typed_records_or_a_refusal(tmp_path, task, data):
    try:
        attempts = attempts_of(tmp_path / "log", data.draw(damaged(log(task=task))))
    except BadFile as refusal:
        assert "log: " in str(refusal)
        return
    (attempt,) = attempts
    record = json.loads(everything(attempt.trajectory, attempt.verdicts))
    assert msgspec.convert(record, tuple[Trajectory, list[Verdict]])[0].case


@pytest.mark.parametrize("pack", [deflated, zstd_packed, lambda content: json.dumps(content).encode()])
@quick
@given(data=st.data())
def test_a_cut_log_is_always_refused(tmp_path, pack, data):
    whole = pack(log(sample(1), sample(2)))
    with pytest.raises(BadFile):
        attempts_of(tmp_path / "log", whole[: data.draw(st.integers(0, len(whole) - 1))])
