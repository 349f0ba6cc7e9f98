import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests.benchmarks.conftest import own_storage  # noqa: F401
from tests.llm.conftest import server  # noqa: F401

REFERENCE = (
    "Order AB-{n}041 was delivered on 3 March 2025, and its total is $84.50. Open the returns page. "
    "Print the label. If the seal is intact, we refund the card. Returns are accepted within 30 days."
)
GOLDEN = [
    {"id": f"g{n}", "question": f"How do I return order AB-{n}041?", "reference": REFERENCE.format(n=n)} for n in (1, 2)
]
FAMILIES = [("transfer", "", "pass"), ("unverifiable", "", "pass")]
FAMILIES += [("contradiction", "id", "fail"), ("procedure", "step_deleted", "fail")]


def lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def command(*words):
    out = StringIO()
    call_command(*map(str, words), "--json", stdout=out)
    return json.loads(out.getvalue())


def scripted(body):
    """Direct fails all, published catches "oops 2" alone, and ours catches both faults."""
    shape, said = body["response_format"]["json_schema"]["name"], body["messages"][1]["content"]
    if shape == "Split":
        return {"points": [{"kind": "step", "text": "Post it.", "value": ""}]}
    if shape == "Findings":
        point = {"number": 1, "quote": "Post it", "note": "", "status": "missing" if "oops" in said else "kept"}
        return {"claims": [], "flags": [], "points": [point]}
    return {"claims": [], "reasoning": "", "verdict": "fail" if shape == "Opinion" or "oops 2" in said else "pass"}


@pytest.fixture
def files(tmp_path):
    items = [
        {"id": f"{one['id']}-{family}", "golden_id": one["id"], "family": family, "kind": kind, "truth": truth}
        | {"question": "Returns?", "answer": f"Post it, {'oops' if truth == 'fail' else 'fine'} {n}.", "context": {}}
        for one in GOLDEN
        for n, (family, kind, truth) in enumerate(FAMILIES)
    ]
    return lines(tmp_path / "bench.jsonl", items), lines(tmp_path / "golden.jsonl", GOLDEN)
