import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.formats.reading import BadFile
from benchmarks.trajectory import ExpectedCall, Trajectory, Verdict
from harnesslab.errors import Refusal
from tests.formats.atlas_samples import CLAIMS, history, output, score, scored, table, task
from tests.formats.samples import attempts_of, calls, everything, read, save
from tests.formats.test_files import damaged, quick

TURNS = [
    {
        "turn": 1,
        "tool_calls": [{"name": "maps_find", "parameters": {"q": 1}, "status": "error", "error_message": "No"}],
    },
    {"turn": 2, "assistant_reasoning": "Oslo.", "final_answer": "Oslo."},
]
PAPER = task() | {"script_model_response": "Oslo.", "agent_trajectory": TURNS, "errors": []} | score(1, 1)


def one(tmp_path, row):
    (attempt,) = attempts_of(tmp_path / "run.csv", table(row))
    return attempt


def test_a_scored_file_with_its_task_file(tmp_path):
    save(tmp_path / "tasks.csv", table(task()))
    save(tmp_path / "scored_model-x.csv", table(scored()))
    save(tmp_path / "stats.json", {"model_name": "model-x", "evaluator_model": "judge-y", "mean_coverage": 0.75})
    (reading,) = read(tmp_path)
    record, (verdict,) = reading.attempts[0].trajectory, reading.attempts[0].verdicts
    assert (reading.model, len(reading.files)) == ("model-x", 3)
    assert [step.result or step.text for step in record.steps] == ["Where is it?", "Oslo", "Oslo."]
    assert [tool.name for tool in record.tools] == ["maps_find", "maps_route"]
    assert record.task.reference.calls == [ExpectedCall("maps_find", {"q": "it"})]
    assert (verdict.evaluator, verdict.outcome, verdict.score) == ("judge-y", "pass", 0.75)
    assert [(check.subject, check.met) for check in verdict.evidence.checks] == [(CLAIMS[0], True), (CLAIMS[1], False)]


def test_v1_tells_the_reference_from_the_agent_s_calls(tmp_path):
    row = task() | {"script_model_response": "Oslo.", "trajectory": [{"tool_name": "other"}], "errors": "[]"}
    whole = one(tmp_path, row | {"raw_conversation_history": history("Error: no map")})
    assert [(call.name, call.failed) for call in calls(whole)] == [("maps_find", True)]
    summed = one(tmp_path, row)
    assert [step.name or step.text for step in summed.trajectory.steps] == ["Where is it?", "other", "Oslo."]
    assert summed.trajectory.task.reference.tools == ["maps_find"]


def test_the_paper_s_layout(tmp_path):
    attempt = one(tmp_path, PAPER)
    assert [(step.result or step.text, step.failed) for step in attempt.trajectory.steps[1:]] == [
        ("No", True),
        ("Oslo.", False),
    ]
    assert (attempt.verdicts[0].outcome, attempt.trajectory.ending) == ("pass", "")


@pytest.mark.parametrize(
    ("changes", "outcome", "problem"),
    [
        ({"coverage_score": 0.749}, "fail", ""),
        ({"coverage_score": "0,75"}, "pass", ""),
        ({"coverage_score": ""}, "error", "not_scored"),
        (score(0, 0) | {"response": ""}, "fail", "no_answer"),
        (
            score(0, 0) | {"response": "ERROR: model-x sk-abcdefgh", "raw_conversation_history": ""},
            "fail",
            "agent_error",
        ),
        (score(0, 0, reason="Evaluation failed: bad key sk-abcdefgh"), "fail", "judge_error"),
    ],
)
def test_verdicts_stay_as_the_scorer_counted_them(tmp_path, changes, outcome, problem):
    attempt = one(tmp_path, scored(**changes))
    (verdict,) = attempt.verdicts
    assert (verdict.outcome, verdict.problem) == (outcome, problem)
    assert verdict.evidence.extra.get("judge_outages") == ([0, 1] if problem == "judge_error" else None)
    assert "sk-abc" not in everything(attempt.trajectory, verdict)
    assert "model-x" not in everything(attempt.trajectory.steps)


@pytest.mark.parametrize("claims", [CLAIMS, repr(CLAIMS), "- " + "\n- ".join(CLAIMS), "• " + "\n• ".join(CLAIMS)])
@pytest.mark.parametrize("tools", [["a", "b"], [{"name": "a"}, {"name": "b"}], "a, b"])
def test_each_spelling_of_claims_and_tools(tmp_path, claims, tools):
    record = one(tmp_path, scored(GTFA_CLAIMS=claims, ENABLED_TOOLS=tools)).trajectory
    assert (record.task.reference.criteria, [tool.name for tool in record.tools]) == (CLAIMS, ["a", "b"])


def test_a_file_as_a_spreadsheet_saves_it(tmp_path):
    row = scored(raw_conversation_history=history("x" * 200_000))
    saved = b"\xef\xbb\xbfResults\r\n\r\n" + table({key.upper(): cell for key, cell in row.items()}, delimiter=";")
    assert attempts_of(tmp_path / "other.csv", saved + b";;\r\n") == [one(tmp_path, row)]


def test_task_files_that_disagree_add_nothing(tmp_path):
    save(tmp_path / "a.csv", table(task()))
    save(tmp_path / "b.csv", table(task(PROMPT="Where was it?")))
    save(tmp_path / "out.csv", table(output()))
    (reading,) = read(tmp_path)
    assert reading.attempts[0].trajectory.task.prompt == ""
    assert reading.notices == ["Tasks that the task files lack, or word in two ways: 1 of 1."]


def test_a_task_file_alone_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"tasks but no trajectories .* together with a run's output"):
        read(save(tmp_path / "tasks.csv", table(task())))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"coverage_score": 75}, "coverage_score in row 2 is '75', not a number from 0 to 1"),
        ({"raw_conversation_history": '[{"role'}, "raw_conversation_history in row 2 is JSON that is cut off"),
        ({"raw_conversation_history": "[" * 100_000}, "nested more than 200 levels"),
        (dict.fromkeys(scored(), "") | {"TASK": "Notes"}, "nothing but 'Notes' in row 2"),
        ({"TASK": ""}, "TASK in row 2 is empty"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, changes, cause):
    with pytest.raises(BadFile, match=cause):
        one(tmp_path, scored(**changes))


@pytest.mark.parametrize("row", [scored() | task(), PAPER], ids=["v2", "paper"])
@quick
@given(data=st.data())
def test_wrong_types_and_missing_keys_give_typed_records_or_a_refusal(tmp_path, row, data):
    try:
        attempt = one(tmp_path, data.draw(damaged(row).filter(lambda cells: "x\0\ud800" not in cells.values())))
    except BadFile as refusal:
        assert "run.csv: " in str(refusal)
        return
    record = json.loads(everything(attempt.trajectory, attempt.verdicts))
    assert msgspec.convert(record, tuple[Trajectory, list[Verdict]])[0].case


@quick
@given(data=st.data())
def test_a_cut_file_gives_its_whole_rows_or_a_refusal(tmp_path, data):
    whole = table(scored("t1"), scored("t2"))
    expected = attempts_of(tmp_path / "run.csv", whole)
    try:
        attempts = attempts_of(tmp_path / "run.csv", whole[: data.draw(st.integers(0, len(whole) - 1))])
    except BadFile:
        return
    assert attempts in (expected[:1], expected)
