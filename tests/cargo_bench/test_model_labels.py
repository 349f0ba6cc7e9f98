import re

from adjudication.models import Audit
from tests.cargo_bench.conftest import command

MODEL = ("--endpoint", "scripted", "--model", "scripted")


def annotating(request):
    """The first annotator passes everything; the second and the reconciler see the fault."""
    lenient = "Start from what the user" in request.text
    return {"note": "Seen.", "label": "fail" if "oops" in request.text and not lenient else "pass"}


def test_the_reconciled_label_is_the_ruling(files, server, transactional_db):
    server.script = annotating
    command("import", files[0], "--name", "bench")
    done = command("annotate", "bench", *MODEL, "--bench", files[0], "--golden", files[1])
    assert (done["labelled"], done["disagreements"], done["calls"], done["against_truth"]) == (8, 4, 20, [])
    assert all("Print the label" in one.text for one in server.requests)
    assert not any(re.search("transfer|step_deleted|truth|g1", one.text) for one in server.requests)
    audit = Audit.objects.get(pk=done["audits"][0])
    assert audit.by_model
    assert sorted(audit.items.values_list("outcome", flat=True)) == ["fail"] * 4 + ["pass"] * 4
    assert Audit.objects.get(name__endswith="before reconciling").items.filter(state="disputed").count() == 4
    assert command("annotate", "--audit", audit.pk, *MODEL)["labelled"] == 8
