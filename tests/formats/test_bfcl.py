import json
import random
from itertools import pairwise

import pytest
from msgspec.structs import replace

from benchmarks import codec
from benchmarks.formats.bfcl import attempts as gaps
from benchmarks.formats.bfcl.categories import row_id
from benchmarks.formats.bfcl.replies import calls_of
from benchmarks.trajectory import ExpectedCall, Trajectory
from harnesslab.errors import Refusal
from tests.corpus import corpus
from tests.formats.samples import calls, everything, read, save

RESULT = "result/model-x/multi_turn/BFCL_v4_multi_turn_base_result.json"
SCORE = "score/model-x/multi_turn/BFCL_v4_multi_turn_base_score.json"
QUESTION = [[{"role": "user", "content": "Make a folder."}]]
DATASET = "bfcl/dataset-bfcl-eval-2026.3.23"


def sample(logged=True):
    """Two cases in which the agent did the same. The second fails, by an answer that the dataset no longer has."""
    ids = ["multi_turn_base_0", "multi_turn_base_1"]
    replies = [[[{"mkdir": '{"dir_name": "a"}'}], "Done."]]
    step = [
        {"role": "handler_log", "model_response_decoded": ["mkdir(dir_name='a')"]},
        {"role": "tool", "content": "None"},
    ]
    before, after = ([{"class_name": "GorillaFileSystem", "content": {"root": root}}] for root in ("", "a"))
    log = {"inference_log": [before, {"begin_of_turn_query": QUESTION[0], "step_0": step}, after]} if logged else {}
    case = {"question": QUESTION, "initial_config": {"root": ""}, "involved_classes": ["GorillaFileSystem"]}
    error = {"error_type": "multi_turn:instance_state_mismatch", "error_message": "Differs.", "details": {"root": "b"}}
    failure = {"id": ids[1], "model_name": "model-x", "error": error, "prompt": case, "model_result_raw": replies}
    tool = {
        "name": "mkdir",
        "description": "This tool belongs to files.",
        "parameters": {"properties": {"dir_name": {}}},
    }
    return {
        RESULT: [{"id": one, "result": replies, "latency": [[1, 2]], **log} for one in ids],
        SCORE: [
            {"accuracy": 0.5, "correct_count": 1, "total_count": 2},
            failure | {"possible_answer": [["mkdir('b')"]]},
        ],
        "data/BFCL_v4_multi_turn_base.json": [{"id": one, **case} for one in ids],
        "data/possible_answer/BFCL_v4_multi_turn_base.json": [{"id": i, "ground_truth": [["mkdir('a')"]]} for i in ids],
        "data/multi_turn_func_doc/gorilla_file_system.json": [tool],
    }


def write(folder, files):
    for name, rows in files.items():
        save(folder / name, "".join(json.dumps(row) + "\n" for row in rows).encode())
    return folder


def outcomes(reading):
    return [verdict.outcome for attempt in reading.attempts for verdict in attempt.verdicts]


def test_a_run_with_its_score_and_dataset(tmp_path):
    (reading,) = read(write(tmp_path, sample()))
    assert (reading.name, reading.notices, len(reading.files)) == ("bfcl-model-x", [], 5)
    assert outcomes(reading) == ["pass", "fail"]
    passed, failed = (attempt.trajectory for attempt in reading.attempts)
    assert [(step.id, step.kind, step.result, step.writes) for step in passed.steps] == [
        ("t1q0", "user", None, False),
        ("t1s0c0", "call", "None", True),
        ("t1s1", "assistant", None, False),
    ]
    assert [(one.turn, one.state["GorillaFileSystem"]["root"]) for one in passed.states] == [(0, ""), (1, "a")]
    assert (passed.extra["decoded"], passed.extra["initial_config"]) == ([[["mkdir(dir_name='a')"]]], {"root": ""})
    assert passed.task.reference.calls == [ExpectedCall("mkdir", {"dir_name": "a"}, 1)]
    assert failed.task.reference.calls == [ExpectedCall("mkdir", {"dir_name": "b"}, 1)]
    (verdict,) = reading.attempts[1].verdicts
    assert (verdict.problem, verdict.evidence.extra["details"]) == ("multi_turn:instance_state_mismatch", {"root": "b"})


@pytest.mark.parametrize("logged", [True, False])
@pytest.mark.parametrize("paths", [("result", "score"), ("result", "score", "data")])
def test_a_failure_looks_like_a_pass(tmp_path, logged, paths):
    write(tmp_path, sample(logged))
    (reading,) = read(*(tmp_path / path for path in paths))
    shown = [replace(one.trajectory, case="", extra={}) for one in reading.attempts]
    assert outcomes(reading) == ["pass", "fail"]
    assert everything(shown[0]) == everything(shown[1]).replace('"b"', '"a"').replace("'b'", "'a'")
    assert "model-x" not in everything(shown)
    assert (gaps.NO_QUESTIONS in shown[0].lacks) == (not logged and "data" not in paths)


def test_a_crash_shows_neither_key_nor_model(tmp_path):
    line = {"id": "simple_0", "result": "Error during inference: model-x refused sk-abcdef123456", "traceback": "x"}
    (reading,) = read(write(tmp_path, {"r.json": [line]}))
    record = reading.attempts[0].trajectory
    assert record.ending == "error"
    assert "sk-abc" not in everything(record)
    assert "model-x" not in everything(record.steps)


@pytest.mark.parametrize(
    ("line", "change", "cause"),
    [
        (0, {"correct_count": 2, "total_count": 3}, "counts 3 cases and the results hold 2"),
        (0, {"correct_count": 0}, "its failures number 1"),
        (1, {"id": "multi_turn_base_7"}, "which the results do not hold"),
        (1, {"model_result_raw": [["No."]]}, "judged another reply"),
    ],
)
def test_a_score_of_other_results_is_reported(tmp_path, line, change, cause):
    files = sample()
    files[SCORE][line] |= change
    (reading,) = read(write(tmp_path, files))
    assert (len(reading.attempts), outcomes(reading)) == (2, [])
    assert cause in reading.notices[0]


def test_a_clean_sheet_is_not_given_to_another_model(tmp_path):
    clean = [{"accuracy": 1, "correct_count": 2, "total_count": 2}]
    write(tmp_path, {RESULT: sample()[RESULT], SCORE.replace("model-x", "model-y"): clean})
    assert outcomes(read(tmp_path)[0]) == []
    assert outcomes(read(write(tmp_path, {SCORE: clean}))[0]) == ["pass", "pass"]


@pytest.mark.parametrize("named", [RESULT, SCORE])
def test_a_named_file_finds_its_own_partner(tmp_path, named):
    write(tmp_path, sample() | {name.replace("model-x", "model-y"): rows for name, rows in sample().items()})
    (reading,) = read(tmp_path / named)
    assert {file.path for file in reading.files} == {tmp_path / RESULT, tmp_path / SCORE}
    assert [outcomes(one) for one in read(tmp_path)] == [["pass", "fail"]] * 2


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("[a.b(x=1, y='p, q)'), c()]", [("a.b", {"x": 1, "y": "p, q)"}), ("c", {})]),
        ("```python\nf(2, d={'k': (1, -2.5e1), 3: None})\n```", [("f", {"#1": 2, "d": {"k": [1, -25.0], "3": None}})]),
        ("f(x=__import__('os').getcwd(), y=9**9**9)", [("f", {"x": "__import__('os').getcwd()", "y": "9**9**9"})]),
        ("[f(from=1L, m=new HashMap<A, B>())]", [("f", {"from": "1L", "m": "new HashMap<A, B>()"})]),
        ('f(ok=true, g=x => x, s="a\\n\\u4e2d\\d")', [("f", {"ok": True, "g": "x => x", "s": "a\n中\\d"})]),
        ('[{"name": "f", "arguments": {"x": 1}}]', [("f", {"x": 1})]),
        ('<tool_call>{"name": "f", "arguments": {}}</tool_call>\n' * 2, [("f", {})] * 2),
        ('<TOOLCALL>[{"function": "f", "parameters": {"x": 1}}]</TOOLCALL>', [("f", {"x": 1})]),
        (
            '<functions><function name="f"><param name="x" type="integer">1</param></function></functions>',
            [("f", {"x": 1})],
        ),
        ([{"f": '{"x": 1}'}], [("f", {"x": 1})]),
        *((text, []) for text in ("[]", "Paris (France)", "Use f(x=1).", "f(x='a)", '{"answer": "b"}', ["Hello."])),
    ],
)
def test_calls_are_parsed(reply, expected):
    assert [(name, json.loads(arguments)) for name, arguments in calls_of(reply)] == expected


def test_deep_calls_stay_text():
    assert calls_of("f(x=" + "[" * 5000 + "]" * 5000 + ")")[0].name == "f"
    assert calls_of('[{"name":' + "[" * 5000) == []


def test_ids_lead_to_their_rows():
    ids = ["simple_3", "java_1", "web_search_no_snippet_7", "memory_kv_0-a-0", "format_sensitivity_0:x=y:multiple_2"]
    assert list(map(row_id, ids)) == ["simple_python_3", "simple_java_1", "web_search_7", "memory_0-a-0", "multiple_2"]


def damage(value, rng):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.15:
        return rng.choice([None, 7, "x", "", [], {}, [[]], [None], {"a": 1}, True, float("nan"), "\ud800"])
    copy = value.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if rng.random() < 0.2:
        del copy[key]
    else:
        copy[key] = damage(copy[key], rng)
    return copy


def test_damage_gives_a_right_import_or_a_refusal(tmp_path):
    rng = random.Random(3)
    seen = set()
    for _ in range(600):
        files = sample()
        name = rng.choice(list(files))
        line = rng.randrange(len(files[name]))
        cut = rng.random() < 0.2
        if not cut:
            files[name][line] = damage(files[name][line], rng)
        path = write(tmp_path, files) / name
        if cut:
            path.write_bytes(path.read_bytes()[: rng.randrange(path.stat().st_size)])
        try:
            readings = read(tmp_path)
        except Refusal as refusal:
            seen.add("refused" if ".json" in str(refusal) else str(refusal))
            continue
        for attempt in (attempt for reading in readings for attempt in reading.attempts):
            codec.unpack(codec.pack(attempt.trajectory), Trajectory)
            for verdict in attempt.verdicts:
                assert (verdict.outcome == "fail") == (attempt.trajectory.case == "multi_turn_base_1")
            seen.add("scored" if attempt.verdicts else "unscored")
    assert seen == {"refused", "scored", "unscored"}


def test_every_real_change_of_state_follows_a_write():
    (reading,) = read(corpus("bfcl/v3-xlam-2-8b-fc"))
    changes = []
    for attempt in reading.attempts:
        states = attempt.trajectory.states
        for before, after in pairwise(states):
            if before.state != after.state:
                changes.append(any(step.writes for step in calls(attempt) if step.turn == after.turn))
    assert len(changes) > 300
    assert all(changes)


@pytest.mark.parametrize("run", ["v4-qwen3-4b-prompting", "v4-claude-sonnet-4.5-fc"])
def test_real_passes_hold_the_expected_calls(run):
    (reading,) = read(corpus(f"bfcl/{run}"), corpus(DATASET))
    passes = [
        one for one in reading.attempts if one.verdicts[0].outcome == "pass" and one.trajectory.task.reference.calls
    ]
    assert len(passes) > 300
    for one in passes:
        assert sorted(c.name for c in calls(one)) == sorted(c.name for c in one.trajectory.task.reference.calls)
