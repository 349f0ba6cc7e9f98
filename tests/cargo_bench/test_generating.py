import json

import pytest

from benchmarks.cargo.bench.items import read_bench
from benchmarks.formats.finding import named_file
from harnesslab.errors import Refusal
from tests.cargo_bench.conftest import command


@pytest.mark.parametrize("seed", range(5))
def test_each_item_has_its_one_fault(files, tmp_path, seed):
    generate = ("cargo", "bench", "--golden", files[1], "--seed", seed, "--out")
    assert command(*generate, tmp_path / "a")["items"] == command(*generate, tmp_path / "b")["items"] == 18
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    items = {one.kind or one.family: one for one in read_bench(named_file(tmp_path / "a")) if one.golden_id == "g1"}
    clean, context = items["transfer"].answer, items["transfer"].context
    assert all(value in clean for value in context.values())
    assert not any(old in clean for old in ("AB-1041", "3 March 2025", "84.50"))
    assert context["order_id"] in items["transfer"].question
    for kind, field in {
        "id": "order_id",
        "date": "delivered_date",
        "amount": "total_amount",
        "status": "status",
    }.items():
        assert [name for name, value in items[kind].context.items() if value not in items[kind].answer] == [field]
    assert items["condition_inverted"].answer == clean.replace("If the", "Unless the")
    assert items["policy_swapped"].answer == clean.replace("30 days", "90 days")
    assert items["step_deleted"].answer in [
        clean.replace(s, "") for s in ("Open the returns page. ", "Print the label. ")
    ]
    with pytest.raises(Refusal, match="it exists"):
        command(*generate, tmp_path / "a")


def test_rewording_that_repairs_a_fault_is_dropped(files, tmp_path, server, transactional_db):
    def script(request):
        given = json.loads(request.messages[1]["content"])
        if "text" in given:
            return {"text": "Hello. " + given["text"].replace("90 days", "30 days").replace("Unless", "If")}
        return {"reasoning": "", "change_survives": "Unless" not in given["draft"], "nothing_else_changed": True}

    server.script, out = script, tmp_path / "out"
    made = command(
        "cargo", "bench", "--golden", files[1], "--out", out, "--endpoint", "scripted", "--model", "scripted"
    )
    assert (made["items"], made["dropped"]) == (14, {"fault_lost": 2, "values_changed": 2})
    assert all(item.answer.startswith("Hello.") for item in read_bench(named_file(out)))
