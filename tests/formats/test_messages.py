import msgspec

from benchmarks.formats.identity import identity
from benchmarks.formats.messages import Message, conduct, steps_from
from tests.formats.samples import exchange


def paired(*messages):
    steps = steps_from(msgspec.convert(messages, list[Message]))
    return [(step.name, step.result) for step in steps]


def calling(**ids):
    return {"role": "assistant", "tool_calls": [{"name": name, "id": call_id} for name, call_id in ids.items()]}


def result(text, call_id=None):
    return {"role": "tool", "content": text, "tool_call_id": call_id}


def test_results_pair_by_id_in_any_order():
    assert paired(calling(a="1", b="2"), result("B", "2"), result("A", "1")) == [("a", "A"), ("b", "B")]


def test_without_distinct_ids_order_decides():
    assert paired(calling(a=None, b=None), result("A"), result("B")) == [("a", "A"), ("b", "B")]
    assert paired(calling(a="0"), calling(b="0"), result("B", "0")) == [("a", None), ("b", "B")]


def test_a_result_without_its_call_is_kept_apart():
    assert paired(calling(a="1"), result("X", "9")) == [("a", None), ("(call not recorded)", "X")]


def test_stored_identities_stay_valid():
    messages = msgspec.convert(exchange("f", {"x": "é"}, "ok"), list[Message])
    assert identity(["case"], conduct(messages)).hex() == "fb703c0f6c3ddb7b179b65a977e7a25c"
