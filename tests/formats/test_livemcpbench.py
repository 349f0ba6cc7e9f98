import json

import pytest

from benchmarks.formats.reading import BadFile
from benchmarks.readable import readable
from tests.corpus import corpus
from tests.formats.samples import attempts_of, calls, everything, live_judged, live_messages, live_record, read, save

# Passes, false positives and false negatives against the authors' labels.
JUDGES = {
    "deepseek_deepseek-chat-v3-0324": (75, 13, 5),
    "openai_gpt-4.1-mini": (77, 12, 2),
    "qwen25_72b_int4_instruct": (74, 11, 4),
    "qwen_qwen3-32b": (48, 3, 22),
    "openai_gpt-4.1": (50, 5, 22),
    "claude-opus-4-20250514": (53, 8, 22),
    "deepseek_deepseek-r1-0528": (34, 3, 36),
}


def test_the_published_run():
    labelled, plain, *judged = read(corpus("livemcpbench/sonnet-4"))
    human = {attempt.identity: attempt.labels[0].value for attempt in labelled.attempts}
    assert (len(human), list(human.values()).count("pass")) == (95, 67)
    assert {attempt.identity for attempt in plain.attempts} == set(human)
    figures = {}
    for reading in judged:
        pairs = [(attempt.verdicts[0].outcome, human[attempt.identity]) for attempt in reading.attempts]
        wrong_passes, wrong_fails = pairs.count(("pass", "fail")), pairs.count(("fail", "pass"))
        figures[reading.evaluators[0].name] = (pairs.count(("pass", "pass")) + wrong_passes, wrong_passes, wrong_fails)
    assert figures == JUDGES
    assert [reading.evaluators[0].official for reading in judged] == [True] + [False] * 6
    assert plain.model == "claude-sonnet-4-20250514"

    made = [step for attempt in plain.attempts for step in calls(attempt)]
    assert len(made) == 814
    assert "execute-tool" not in {step.name for step in made}
    assert [s.failed for s in made] == [readable(s.result).is_error or s.result == "Tool call timed out." for s in made]


def test_files_of_one_run_share_identities_and_the_fullest_comes_first(tmp_path):
    save(tmp_path / "a/my-judge/run.json", [live_judged()])
    save(tmp_path / "b/run.json", [live_record(task_success="Failure ")])
    (labelled,), (judged,) = (reading.attempts for reading in read(tmp_path))
    assert labelled.identity == judged.identity
    assert set(labelled.trajectory.lacks) < set(judged.trajectory.lacks)
    assert labelled.trajectory.task.reference.criteria == ["Find a tool", "Save 2.5 MB"]
    assert [(label.annotator, label.value) for label in labelled.labels] == [("LiveMCPBench authors", "fail")]
    (verdict,) = judged.verdicts
    assert (verdict.evaluator, verdict.outcome) == ("my-judge", "fail")
    assert verdict.evidence.extra == {"judge": "failure", "judge_reason": "Wrong place."}


def test_a_call_names_the_real_tool_and_keeps_its_numbers(tmp_path):
    (step,) = calls(attempts_of(tmp_path / "run.json", [live_record()])[0])
    assert (step.id, step.name, step.via, step.arguments) == ("m1c0", "save", "files", '{"size": 1.50}')


@pytest.mark.parametrize(
    ("arguments", "name"),
    [('{"tool_name": "sa', "execute-tool"), ('{"server_name": "s", "tool_name": "t", "params": {"x": NaN}}', "t")],
)
def test_odd_arguments_are_kept(tmp_path, arguments, name):
    (step,) = calls(attempts_of(tmp_path / "run.json", [live_record(messages=live_messages(arguments))])[0])
    assert step.name == name
    assert arguments in step.written + step.arguments


def test_repeats_of_a_task_become_trials_and_copies_are_dropped(tmp_path):
    again = live_record(messages=live_messages(result="DONE"))
    (reading,) = read(save(tmp_path / "run.json", [live_record(), again, again]))
    assert [attempt.trajectory.trial for attempt in reading.attempts] == [0, 1]
    assert len(reading.notices) == 2


def test_the_harness_s_exception_is_not_shown_as_the_agent_s_answer(tmp_path):
    error = "Error code: 401 - model-x refused sk-abcdef123456"
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": error}]
    (attempt,) = attempts_of(tmp_path / "run.json", [live_record(messages=messages)])
    assert attempt.trajectory.ending == "error"
    assert "model-x" not in everything(attempt.trajectory.steps)
    assert attempt.trajectory.extra["error"] == "Error code: 401 - model-x refused [removed]"


def test_an_unknown_label_is_refused(tmp_path):
    with pytest.raises(BadFile, match=r"record 2 .*'maybe'"):
        attempts_of(tmp_path / "run.json", [live_record(), live_record(task_success="maybe")])


def test_nul_nan_and_lone_surrogates_are_read(tmp_path):
    text = "a\x00b\ud83d"
    record = live_judged(messages=live_messages(result=text), reward=float("nan"), question=text)
    for data in (json.dumps([record]), json.dumps([record], ensure_ascii=False).replace("\\u0000", "\x00")):
        (attempt,) = attempts_of(tmp_path / "run.json", data.encode("utf-8", "surrogatepass"))
        assert (calls(attempt)[0].result, attempt.verdicts[0].outcome) == (text, "error")
