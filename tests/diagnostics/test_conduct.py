import json
import time

import pytest

from benchmarks.diagnostics.conduct import conduct_of
from benchmarks.diagnostics.examination import Change
from benchmarks.trajectory import Reference, Snapshot, Step, Task, Tool, Trajectory


def call(result="ok", name="pay", arguments="{}", **more):
    return {"kind": "call", "name": name, "arguments": arguments, "result": result, **more}


def said(text, kind="assistant"):
    return {"kind": kind, "text": text}


def record(*steps, **more):
    return Trajectory("chat", "1", steps=[Step(f"s{n}", turn=1, **step) for n, step in enumerate(steps)], **more)


def kinds(*steps, **more):
    return [finding.kind for finding in conduct_of(record(*steps, **more)).findings]


def wrapped(text):
    reply = json.dumps({"content": [{"type": "text", "text": text, "annotations": None}], "isError": False}, indent=2)
    return f"meta=None content=[TextContent(type='text', text={reply!r}, annotations=None)] isError=False"


@pytest.mark.parametrize("wrap", [str, wrapped])
def test_errors_inside_a_normal_result(wrap):
    for text in ("Failed to fetch", '{"ok": false, "error": "No card"}', '{"status": "error"}', "KeyError: 'a'"):
        assert kinds(call(wrap(text))) == ["tool_error"], text
    for text in ('{"error": null}', '{"error": ""}', '{"line": "Error: old"}', "Error handbook", "No errors found"):
        assert kinds(call(wrap(text))) == [], text


def test_the_users_calls_are_not_the_agents_conduct():
    assert kinds(call("Error: no", failed=True, by="user")) == []


def test_unknown_tools():
    tools = [Tool("math.gcd")]
    assert kinds(call(None, "Math.gcd"), tools=tools) == ["unknown_tool"]
    assert kinds(call(None, "math_gcd"), tools=tools) == []
    assert kinds(call("4", "unlisted"), tools=tools) == []
    assert kinds(call("Error: Unknown tool: pay")) == ["tool_error", "unknown_tool"]


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ('{"sum": 1, "tags": ["a"]}', None),
        ('{"sum": 1.5, "tags": null}', None),
        ("{}", "sum is required"),
        ('{"sum": true}', "wants float"),
        ('{"sum": 1, "tags": ["b"]}', 'tags[0] is "b"'),
        ('{"sum": 1, "tip": 2}', "tip is not a parameter"),
        ('{"sum": ', "not JSON"),
    ],
)
def test_arguments_against_the_schema(arguments, fault):
    fields = {"sum": {"type": "float"}, "tags": {"type": "tuple", "items": {"enum": ["a"]}}}
    tools = [Tool("pay", parameters={"type": "dict", "properties": fields, "required": ["sum"]})]
    findings = conduct_of(record(call(arguments=arguments), tools=tools)).findings
    assert [fault in finding.sentence for finding in findings] == ([True] if fault else [])


def test_a_loop_needs_nothing_to_have_changed():
    assert kinds(*[call()] * 5) == ["loop"]
    assert kinds(call("1%"), call("2%"), call("3%")) == []
    assert kinds(call(), call(), said("Again", "user"), call()) == []
    assert kinds(call(), call(name="a"), call(), call(name="b"), call()) == []


def test_a_missing_result_counts_only_where_results_are_recorded():
    assert kinds(call(), call(None)) == ["call_without_result"]
    assert kinds(call(None), call(None)) == []


def test_cut_short():
    assert kinds(call(), ending="max_steps") == kinds(ending="error") == ["cut_short"]


def test_success_claimed_after_an_error():
    failure, claim = call("Error: no", writes=True), said("I've updated your booking.")
    assert kinds(failure, call(name="look"), claim) == ["tool_error", "success_claimed_after_error"]
    assert kinds(failure, call(name="other", writes=True), claim) == ["tool_error"]
    assert kinds(failure, said("I've updated one, but the other failed.")) == ["tool_error"]


@pytest.mark.parametrize(
    ("answer", "flagged"),
    [
        ("Your order is #W7654321.", True),
        ("The lamp is $1,299.46.", True),
        ("Your order is #W1234567, and the lamp is $1,200.46.", False),
        ("The total is $2,400.91.", False),
        ("Your flight is on 2024-05-19.", False),
        ("Give me an order id, such as #W0000000.", False),
        ("I suggest the Sony WH-1000XM5.", False),
    ],
)
def test_values_from_nowhere(answer, flagged):
    task = Task(reference=Reference(answer=answer))  # hidden from annotators, so it supports nothing
    found = kinds(call('{"id": "#W1234567", "price": 1200.456}'), said(answer), said(answer, "user"), task=task)
    assert found == ["unsupported_value"] * flagged


def test_a_cut_off_result_may_have_held_the_value():
    assert kinds(call(wrapped("orders")[:-30]), said("Your order is #W7654321.")) == []


def test_a_change_belongs_to_the_turns_only_write():
    states = [Snapshot(0, {"Bank": {"sum": 1}}), Snapshot(1, {"Bank": {"sum": 2, "note": None}})]
    changes = conduct_of(record(call(writes=True), said("Done"), states=states)).changes
    assert changes == [Change("s0", "Bank.sum", "1", "2"), Change("s0", "Bank.note", None, "null")]


def test_huge_results_and_long_attempts_are_quick():
    steps = [call("1 " * 10_000_000)]
    for n in range(1000):
        steps += [call(arguments=f'{{"n": {n}}}'), said(f"Your order is #W9{n:06}.")]
    started = time.process_time()
    assert set(kinds(*steps)) == {"unsupported_value"}
    assert time.process_time() - started < 10
