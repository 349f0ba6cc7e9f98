import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import codec
from benchmarks.formats import find_files, recognise
from benchmarks.formats.chat.mapping import parse_fields
from benchmarks.formats.reading import ReadOptions
from benchmarks.trajectory import Trajectory
from harnesslab.errors import Refusal

ASK = {"role": "user", "content": "Where is #W1?"}
ANSWER = {"role": "assistant", "content": "It was lost."}
SCHEMA = {"type": "object"}
OPENAI = {
    "id": 7,
    "verdict": "Success",
    "tools": [{"type": "function", "function": {"name": "track", "parameters": SCHEMA}}],
    "context": {"tier": "gold"},
    "messages": [
        {"role": "system", "content": "Be brief."},
        ASK,
        {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "track", "arguments": '{"n": 1}'}}]},
        {"role": "tool", "tool_call_id": "a", "content": "lost"},
        ANSWER,
    ],
}
ANTHROPIC = OPENAI | {
    "system": [{"type": "text", "text": "Be brief."}],
    "tools": [{"name": "track", "input_schema": SCHEMA}],
    "messages": [
        ASK,
        {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "track", "input": {"n": 1}}]},
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "a", "content": [{"type": "text", "text": "lost"}]}],
        },
        {"role": "assistant", "content": [{"type": "text", "text": "It was lost."}]},
    ],
}
RESPONSES = OPENAI | {
    "messages": [
        {"role": "developer", "content": "Be brief."},
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Where is #W1?"}]},
        {"type": "reasoning", "summary": []},
        {"type": "function_call", "call_id": "a", "name": "track", "arguments": '{"n": 1}'},
        {"type": "function_call_output", "call_id": "a", "output": "lost"},
        ANSWER,
    ]
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("chat") / "log.txt"

    def attempts(content, *fields):
        text = content if isinstance(content, str) else "".join(json.dumps(record) + "\n" for record in content)
        path.write_bytes(text.encode())
        (reading,) = recognise(find_files([path]), ReadOptions(parse_fields(fields))).readings
        return list(reading.attempts)

    return attempts


def shown(attempt):
    return [(s.kind, s.turn, s.text or s.name, s.arguments, s.result) for s in attempt.trajectory.steps]


@pytest.mark.parametrize("record", [OPENAI, ANTHROPIC, RESPONSES])
def test_each_dialect_gives_the_same_trajectory(read, record):
    (one,) = read([record])
    assert shown(one) == [
        ("system", 0, "Be brief.", "", None),
        ("user", 1, "Where is #W1?", "", None),
        ("call", 1, "track", '{"n": 1}', "lost"),
        ("assistant", 1, "It was lost.", "", None),
    ]
    assert (one.trajectory.case, one.trajectory.context, one.verdicts[0].outcome) == ("7", {"tier": "gold"}, "pass")
    assert [(tool.name, tool.parameters) for tool in one.trajectory.tools] == [("track", SCHEMA)]


def test_blocks_keep_their_order_and_results_find_their_calls(read):
    def use(name):
        return {"type": "tool_use", "id": name, "name": name, "input": {}}

    said = [{"type": "thinking", "thinking": "Hm."}, use("a"), {"type": "text", "text": "And"}, use("b")]
    back = [
        {"type": "tool_result", "tool_use_id": "b", "content": "no", "is_error": True},
        {"type": "tool_result", "tool_use_id": "a", "content": [{"type": "file", "name": "x"}]},
        {"type": "image", "source": {"data": "AAAA"}},
    ]
    (one,) = read([{"messages": [{"role": "assistant", "content": said}, {"role": "user", "content": back}]}])
    assert [(s.id, s.reasoning or s.text or s.result, s.failed) for s in one.trajectory.steps] == [
        ("m0", "Hm.", False),
        ("m0c0", '[{"type": "file", "name": "x"}]', False),
        ("m0b2", "And", False),
        ("m0b2c0", "no", True),
        ("m1b1", "[image]", False),
    ]


def test_layout_does_not_change_identity_or_the_made_up_id(read):
    record = {"messages": [ASK, ANSWER]}
    layouts = [
        [record],
        json.dumps([record]),
        json.dumps(record, indent=1),
        json.dumps([ASK, ANSWER], indent=1),
        [ASK, ANSWER],
        f"\ufeff\r\n{json.dumps(record | {'loss': float('nan')})}\r\n\r\n",
    ]
    assert len({(one.identity, one.trajectory.case) for layout in layouts for one in read(layout)}) == 1


def test_ids_tell_equal_transcripts_apart_and_a_repeated_id_is_another_trial(read):
    found = read([OPENAI, OPENAI | {"id": "b"}, ANTHROPIC, OPENAI])
    assert [(one.trajectory.case, one.trajectory.trial) for one in found] == [("7", 0), ("b", 0), ("7", 1)]


def test_mapped_fields_and_unknown_ones_without_secrets(read):
    request = {"turns": [ASK], "api_key": "hunter2", "max_tokens": 5, "url": "https://u:pw@x.test/?key=abc&a=1"}
    record = {"request": request, "out": {"choices": [{"message": ANSWER}]}, "ok": [False], "author": "sk-" + "a" * 20}
    with pytest.raises(Refusal, match=r"--field messages=request\.turns"):
        read([record])
    (one,) = read([record], "messages=request.turns", "reply=out", "verdict=ok.0")
    assert [step.text for step in one.trajectory.steps] == ["Where is #W1?", "It was lost."]
    assert one.verdicts[0].outcome == "fail"
    assert one.trajectory.extra == {
        "request": {"max_tokens": 5, "url": "https://[removed]@x.test/?[removed]&a=1"},
        "ok": [False],
        "author": "[removed]",
    }


@pytest.mark.parametrize(
    ("second", "fields", "cause"),
    [
        ('{"messages": [', [], "cut off or damaged in line 2"),
        ('{"messages": [{"role": "user", "parts": []}]}', [], r"line 2 \(message 1: it has neither content"),
        ('{"messages": [], "verdict": 0.5}', [], "'0.5' is not pass"),
        ("[" * 300 + "]" * 300, [], "nested more than 200 levels deep in line 2"),
        ("[" * 100_000, [], "nested more than 200 levels deep in line 2"),
        (json.dumps(OPENAI | {"verdict": "no"}), [], "another verdict"),
        ("", ["verdict=typo"], "no record with a value at 'typo'"),
        ("", ["colour=x"], "NAME=PATH"),
    ],
    ids=range(8),
)
def test_faults_are_named(read, second, fields, cause):
    with pytest.raises(Refusal, match=cause):
        read(f"{json.dumps(OPENAI)}\n{second}", *fields)


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_a_damaged_record_is_refused_or_can_be_stored_and_spares_its_neighbour(read, data):
    record = holder = copy.deepcopy(data.draw(st.sampled_from([OPENAI, ANTHROPIC, RESPONSES])))
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 4))):
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([..., None, 1, 10**30, float("nan"), True, "", "\ud800", [], [[]], {}]))
    if holder[key] is ...:
        del holder[key]
    try:
        first, second = read([OPENAI | {"id": "whole"}, record])
    except Refusal as refusal:
        assert "line 2" in str(refusal)
    else:
        assert len(first.trajectory.steps) == 4
        assert codec.unpack(codec.pack(second.trajectory), Trajectory).case


def test_a_file_cut_inside_a_record_is_refused(read):
    for text in json.dumps(ANTHROPIC), json.dumps([OPENAI], indent=1):
        for end in range(0, len(text), 7):
            with pytest.raises(Refusal):
                read(text[:end])
