from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from adjudication.actions import ruling
from adjudication.models import CustomCause
from adjudication.urls import urlpatterns
from benchmarks.models import Verdict
from tests.adjudication.support import audit_of, item_of, make_run, place, rule, vote
from tests.conftest import person


def grow(lead, folder, n):
    """An audit with more of everything as `n` rises. Returns the values of its URLs' parameters."""
    runs = [make_run(folder, "pppp" * n, f"run-{n}-{k}") for k in range(n + 1)]
    people = [lead, *(person(f"p-{n}-{k}") for k in range(n + 1))]
    for k in range(n):
        CustomCause.objects.create(name=f"Cause {n}-{k}", definition="Invented.")
        evaluation = runs[0].evaluations.create(evaluator=f"judge-{k}", kind="llm", tally=runs[0].official.tally)
        for verdict in Verdict.objects.filter(evaluation=runs[0].official):
            verdict.pk, verdict.evaluation = None, evaluation
            verdict.save()
        audit_of(lead, runs, people)
    audit = audit_of(lead, runs, people, labels_per_item=9)
    for number in range(2 * n):
        vote(audit, number, people, "p" + "f" * 9, note="A note.", step_notes={"m0": "Here."})
    for number in range(n):
        ruling.diagnose(lead, rule(lead, audit, number, "fail"), [runs[0].official], ["exact_match"])
    own = place(audit, audit.size - 1, lead)
    ids = {"audit_id": audit.pk, "run_id": runs[0].pk, "item_id": item_of(audit, 0).pk}
    return ids | {"queue_id": own.queue_id, "position": own.position}


def query_counts(client, values):
    counts = {}
    for pattern in urlpatterns:
        if pattern.name in (
            "demo",
            "audit_close",
            "audit_extend",
            "item_reopen",
        ):  # they only redirect to pages counted here
            continue
        url = reverse(pattern.name, kwargs={name: values[name] for name in pattern.pattern.converters})
        with CaptureQueriesContext(connection) as queries:
            if pattern.name in ("label", "skip"):
                reply = client.post(url, {"value": "pass", "submission": uuid4()}, content_type="application/json")
            else:
                reply = client.get(url, {"show": "policy"})
        assert reply.status_code in (200, 302), url
        counts[pattern.name] = len(queries)
    return counts


def test_no_page_makes_more_queries_for_more_rows(as_lead, lead, scratch):
    lead.role = "admin"
    lead.save()
    few = query_counts(as_lead, grow(lead, scratch, 1))
    assert query_counts(as_lead, grow(lead, scratch, 3)) == few
