import json

import pytest

from benchmarks.cargo_site.golden_sets import import_golden
from benchmarks.cargo_site.judging import start_cargo
from benchmarks.formats.finding import named_file
from benchmarks.models import Evaluation
from harnesslab.jobs.shift import run_here
from tests.benchmarks.conftest import own_storage  # noqa: F401
from tests.benchmarks.support import imported_run

GOLDEN = [
    {
        "id": "refund",
        "question": "When will I get the refund for order ORD-1001?",
        "reference": "Order ORD-1001 is refunded with $20.00. Refunds take up to 5 days. If it is late, call the bank.",
    },
    {"id": "password", "question": "How do I reset my password?", "reference": "Open Settings, then choose Reset."},
]


def refund(id, number=2002):
    answer = f"The refund amount for order ORD-{number} is $45.50. Refunds take up to 5 days. <b>Call</b> if late."
    context = {"order_id": f"ORD-{number}", "refund_amount": 45.5, "warehouse": "Leeds"}
    question = f"When will I get the refund for order ORD-{number}?"
    return {"id": id, "question": question, "answer": answer, "context": context}


TRACES = [
    refund("right"),
    refund("wrong") | {"answer": refund("", number=2020)["answer"]},
    {"id": "dog", "question": "Can my dog fly in the cabin?", "answer": "Small dogs may.", "context": {"pet": "pug"}},
    {"id": "cat", "question": "Is a cat allowed in the cabin?", "answer": "Yes.", "context": {"pet": "tabby"}},
]


def lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def judge(run, golden, user=None, **options):
    job = start_cargo(user, run, golden, **options)
    run_here(job)
    assert job.state == "done", job.message
    return Evaluation.objects.get(pk=job.params["evaluations"][0])


def outcomes(evaluation):
    return dict(evaluation.verdicts.values_list("trajectory__entries__case", "outcome"))


@pytest.fixture(autouse=True)
def by_words(monkeypatch):
    monkeypatch.setenv("HARNESSLAB_EMBEDDINGS", "off")


@pytest.fixture
def golden(transactional_db, tmp_path):
    return import_golden(None, "", named_file(lines(tmp_path / "help.jsonl", GOLDEN)))


@pytest.fixture
def run(transactional_db, tmp_path):
    return imported_run(lines(tmp_path / "live.jsonl", TRACES))
