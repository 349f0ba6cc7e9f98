from benchmarks.search.indexing import Indexing
from harnesslab.jobs.models import Job


def test_housekeeping_is_folded_away_only_once_it_is_done_without_errors(client, lead):
    for title, kind, state, failed in [
        ("running", Indexing.name, "running", 0),
        ("done", Indexing.name, "done", 0),
        ("with errors", Indexing.name, "done", 1),
        ("failed", Indexing.name, "failed", 0),
        ("upload", "upload", "done", 0),
    ]:
        Job.objects.create(title=title, kind=kind, queue="short", state=state, units_failed=failed)
    client.force_login(lead)
    folded, whole = client.get("/jobs/"), client.get("/jobs/?all=1")
    assert [job.title for job in folded.context["page"]] == ["running", "upload", "failed", "with errors"]
    assert "Show 1 finished indexing and examining job<" in folded.text
    assert len(whole.context["page"]) == 5
