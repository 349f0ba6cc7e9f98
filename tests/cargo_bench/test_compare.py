import json
import re

import pytest

from benchmarks.cargo.bench.figures import compared
from benchmarks.cargo.bench.trials import Cost, Trial, Tried
from harnesslab.errors import Refusal
from tests.cargo_bench.conftest import command, lines, scripted
from tests.llm_server import USAGE


def answered(path):
    def answer(line):
        body = {"choices": [{"message": {"content": json.dumps(scripted(line["body"]))}}], "usage": USAGE}
        return {"custom_id": line["custom_id"], "response": {"status_code": 200, "body": body}}

    return lines(path.with_suffix(".out"), [answer(json.loads(line)) for line in path.read_text().splitlines()])


def test_batch_files_and_an_endpoint_give_the_same_figures(files, tmp_path, server, transactional_db):
    compare = ("cargo", "compare", files[0], "--golden", files[1], "--model", "scripted", "--repeats", 2)
    assert command(*compare, "--batch-out", tmp_path / "1") == {"round": "splits", "requests": 2}
    splits = answered(tmp_path / "1")
    assert command(*compare, "--batch-in", splits, "--batch-out", tmp_path / "2")["requests"] == 48
    assert not re.search("transfer|step_deleted|truth|family|g1", (tmp_path / "2").read_text())
    found = command(*compare, "--batch-in", splits, answered(tmp_path / "2"))
    assert [(j["name"], j["di"]["value"], j["calls"], j["tokens"]) for j in found["judges"]] == [
        ("direct", 0, 16, 240),
        ("published", 0.5, 16, 240),
        ("ours", 1, 18, 270),
    ]
    assert [(d["a"], d["b"], d["di"]["value"]) for d in found["differences"]][-1] == ("ours", "published", 0.5)
    server.script = lambda request: scripted(request.body)
    assert command(*compare, "--endpoint", "scripted") == found

    partial = command(*compare, "--batch-in", splits)["judges"][0]
    assert (partial["di"], partial["problems"]) == (None, {"unanswered": 16})
    with pytest.raises(Refusal, match="answer none"):
        command(*compare, "--model", "other", "--batch-in", splits)


def test_the_interval_resamples_golden_items_and_leaves_errors_out():
    def tried(golden_id, verdict):
        marks = [("transfer", "pass", "pass"), ("procedure", "fail", "error")] + [("procedure", "fail", verdict)] * 50
        trials = [Trial(f"{golden_id}{n}", f, "", truth, 1, said, "", "") for n, (f, truth, said) in enumerate(marks)]
        return Tried("ours", golden_id, trials, Cost())

    (judge,) = compared([tried("a", "fail"), tried("b", "pass")], "", 1).judges
    assert (judge.di.value, judge.di.low, judge.di.high, judge.di.n, judge.errors) == (0.5, 0, 1, 2, 2)
