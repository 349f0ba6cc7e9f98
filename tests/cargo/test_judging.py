import json
import os
import subprocess
import sys

import pytest

from benchmarks.cargo.embedding import local_embedder
from benchmarks.cargo.gate import Gate, risk_coverage, threshold_for
from benchmarks.cargo.golden import Golden, Point, read_golden
from benchmarks.cargo.judges import JUDGES, judge_named
from benchmarks.cargo.traces import Trace, read_traces, trace_of
from benchmarks.formats.finding import named_file
from benchmarks.trajectory import Step, Trajectory
from harnesslab.errors import Refusal
from harnesslab.llm.messages import Reply
from tests.cargo.development import development_set, write_files
from tests.llm_server import MODEL, LLMServer

DATA = development_set()
GOLDEN = {one["id"]: Golden(**one) for one in DATA["golden"]}
WINDOW = Golden("g", "Can I return it?", "Return it within 14 days.", [Point("constant", "The window", "14 days")])


def test_code_catches_most_contradictions_and_fails_no_right_answer():
    failed = {"pass": 0, "fail": 0}
    for item in DATA["bench"]:
        trace = Trace(item["id"], item["question"], item["answer"], item["context"])
        found = judge_named().decide(trace, GOLDEN[item["golden_id"]])
        failed[item["truth"]] += found.verdict == "fail"
        assert all(trace.answer[claim.start : claim.end] == claim.text for claim in found.claims)
        assert found.unchecked == ["free_text_claims", "procedure"]
    assert failed["pass"] == 0 and failed["fail"] >= 69


@pytest.mark.parametrize(
    "answer",
    [
        "Your order should arrive on 9 June.",
        "We added a $10 credit to your total.",
        "It should arrive on 9 June.",
        "Express postage would be $12.",
        "Your case number is CS-4410.",
        "Once it has been delivered, sign for it.",
        "It has not been delivered.",
        "Open Order History, or write to Customer Care.",
        "You could also collect it in Bristol.",
        "It is going to Leeds with Parcelforce, in two boxes.",
    ],
)
def test_what_the_context_does_not_speak_of_is_no_fault(answer):
    context = {"order_id": "ORD-7741", "ordered_on": "2025-06-02", "total": 80, "status": "shipped"}
    context |= {"city": "Leeds", "items": [{"name": "Desk Lamp", "qty": 3}]}
    assert judge_named().decide(Trace("t", "?", answer, context), WINDOW).verdict == "pass"


@pytest.mark.parametrize(
    ("answer", "quote", "status", "verdict"),
    [
        ("You have two weeks.", "you have two weeks", "kept", "pass"),
        ("You have ten days.", "ten days", "kept", "fail"),
        ("Send it back.", "within 14 days", "kept", "error"),
        ("Send it back.", "", "missing", "fail"),
        ("It is a gift.", "", "not_applicable", "pass"),
    ],
)
def test_code_checks_quotes_and_constants(answer, quote, status, verdict):
    said = {"claims": [], "flags": [], "points": [{"number": 1, "quote": quote, "note": "", "status": status}]}
    found = judge_named().decide(Trace("t", "?", answer), WINDOW, "m", lambda _: Reply(json.dumps(said), []))
    assert found.verdict == verdict


def test_each_judge_sees_only_its_material():
    trace = Trace("t", "?", "Yes.", {"a": 1})
    seen = {
        name: json.loads(judge_named(name, {"prompt": "x"}).requests(trace, WINDOW, "m")[0]["messages"][1]["content"])
        for name in JUDGES
    }
    assert [name for name in seen if "context" not in seen[name]] == ["direct"]
    assert [name for name in seen if "reference" not in seen[name]] == ["no-reference", "context-rubric"]


def test_the_gate_matches_by_meaning_or_says_that_it_cannot():
    gate = Gate(list(GOLDEN.values()), local_embedder())
    near, far = gate.match(["Someone stole my wallet with my bank card in it", "What's the weather tomorrow?"])
    assert (near.golden.id, near.covered, far.covered, gate.unchecked) == ("card", True, False, [])
    assert Gate([WINDOW], None).unchecked == ["semantic_gate"]


def test_the_default_threshold_separates_everyday_questions():
    gate = Gate(list(GOLDEN.values()), local_embedder())
    refused = {
        name: sum(not match.covered for match in gate.match([one["question"] for one in DATA[name]]))
        for name in ("covered", "uncovered")
    }
    assert refused["covered"] <= 4 and refused["uncovered"] >= 28


def test_the_curve_and_its_threshold():
    examples = [(0.9, True), (0.5, True), (0.4, False), (0.4, True)]
    assert risk_coverage(examples) == [(0.9, 0.25, 0), (0.5, 0.5, 0), (0.4, 1, 0.25)]
    assert threshold_for(examples) == 0.5


def test_readers(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"\xef\xbb\xbfTitle\r\nID;Question;Reference\r\n\r\ng;Why?;So.\r\n")
    assert read_golden(named_file(path)) == [Golden("g", "Why?", "So.")]
    path.write_text("id,question,answer,context\n1,q,a,[1]\n")
    with pytest.raises(Refusal, match="not a JSON object in row 2"):
        read_traces(named_file(path))
    steps = [
        Step("u", "user", text="q"),
        Step("c", "call", name="f", result='{"a":1}'),
        Step("a", "assistant", text="x"),
    ]
    assert trace_of(Trajectory("b", "7", steps=steps)) == Trace("7", "q", "x", {"f (c)": {"a": 1}})


def scripted(body):
    if body["response_format"]["json_schema"]["name"] == "Split":
        return json.dumps({"points": [{"kind": "step", "text": "Print the label.", "value": ""}]})
    return json.dumps(
        {"claims": [], "flags": [], "points": [{"number": 1, "quote": "", "note": "", "status": "missing"}]}
    )


def test_the_command_alone_with_batch_files_and_with_an_endpoint(tmp_path):
    files = write_files(tmp_path)
    files["bench"].write_text(json.dumps(DATA["bench"][0] | {"question": GOLDEN["refund"].question}))

    def judge(*more):
        words = ["cargo", "judge", files["bench"], "--golden", files["golden"], "--json", *more]
        env = os.environ | {"HARNESSLAB_HOME": str(tmp_path), "HARNESSLAB_EMBEDDINGS": "off"}
        env.pop("DJANGO_SETTINGS_MODULE", None)
        env["HARNESSLAB_CONFIG"] = str(tmp_path / "config.toml")
        done = subprocess.run([sys.executable, "manage.py", *words], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def answered(path):
        line = json.loads(path.read_text())
        body = {"choices": [{"message": {"content": scripted(line["body"])}}]}
        path.write_text(json.dumps({"custom_id": line["custom_id"], "response": {"status_code": 200, "body": body}}))
        return path

    with LLMServer(lambda request: scripted(request.body) if "messages" in request.body else "") as server:
        (tmp_path / "config.toml").write_text(server.toml())
        assert judge()["counts"] == {"pass": 1}
        one, two = tmp_path / "one", tmp_path / "two"
        assert judge("--model", "m", "--batch-out", one)["stage"] == "splits"
        assert judge("--model", "m", "--batch-in", answered(one), "--batch-out", two)["stage"] == "verdicts"
        batched = judge("--model", "m", "--batch-in", answered(two))
        assert batched["verdicts"][0]["reason"] == "Missing step: Print the label."
        assert judge("--model", f"scripted/{MODEL}") == batched
        assert len(server.requests) == 2
        labels = tmp_path / "labels.csv"
        labels.write_text(f"question,golden_id\n{GOLDEN['refund'].question},refund\nAre you hiring?,\n")
        assert judge("--calibrate", labels)["gate"]["threshold"] == 1
        remote = judge("--embeddings", f"scripted/{MODEL}")
        assert "semantic_gate" not in remote["verdicts"][0]["unchecked"]
        assert server.requests[-1].path.endswith("/embeddings")
