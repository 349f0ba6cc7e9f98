import pytest
from django.urls import reverse

from benchmarks.models import Run
from harnesslab.errors import Refusal
from tests.adjudication.support import make_run, output
from tests.benchmarks.support import imported_run
from tests.formats.samples import live_judged, save


@pytest.fixture
def run(db, scratch):
    for reward, judge in enumerate(["a", "b"]):
        save(scratch / "in" / judge / "out.json", [live_judged(reward=reward)])
    return imported_run(scratch / "in")


def test_corrections_keep_the_old_values_and_outlast_another_import(client, lead, run, scratch):
    client.force_login(lead)
    assert run.entries.get().outcome == "fail"
    said = {"name": "better", "model": "m-1", "official": run.evaluations.get(evaluator="b").pk}
    assert client.post(reverse("run_settings", args=[run.pk]), said).status_code == 302
    run = imported_run(scratch / "in")
    assert (run.name, run.model, run.official.name, run.entries.get().outcome) == ("better", "m-1", "b", "pass")
    assert run.provenance[-1][1].endswith("model from none to m-1; official evaluator from a to b")


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("name", "taken", "already a run"),
        ("name", " ", "needs a name"),
        ("model", "a\nb", "one line"),
        ("official", "c", "it has a, b"),
    ],
)
def test_bad_corrections_are_refused(run, scratch, option, value, cause):
    make_run(scratch, "p", "taken")
    with pytest.raises(Refusal, match=cause):
        output("correct", run.name, f"--{option}", value)


def test_an_archived_run_is_hidden_until_restored(client, lead, run):
    def listed_in():
        places = {url: client.get(url).text for url in ("/runs/", "/runs/?archived=1", "/audits/new/")}
        return {place for place, text in (places | {"command": output("runs")}).items() if run.name in text}

    client.force_login(lead)
    client.post(reverse("run_archive", args=[run.pk]), {"archived": "1"})
    assert listed_in() == {"/runs/?archived=1"}
    output("archive", run.name, "--undo")
    assert listed_in() == {"/runs/", "/audits/new/", "command"}
    assert Run.objects.get().size == 1
