import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from harnesslab.jobs.models import Job
from tests.benchmarks.support import imported, imported_run
from tests.formats.samples import live_judged, live_messages, save
from tests.search.support import index_now, said, store


@pytest.fixture
def page(client, lead):
    client.force_login(lead)
    return lambda path, **query: client.get(path, query).content.decode()


def test_matches_are_marked_and_stay_text(page):
    store({"<i>": [said("<script>refund</script>")]})
    html = page("/search/", q="refund <script>")
    assert "&lt;<mark>script</mark>&gt;<mark>refund</mark>" in html
    assert "step=m0#s-m0" in html
    assert "<script>refund" not in html and "><i><" not in html
    assert "at least one letter or digit" in page("/search/", q="#")
    assert "1 trajectory matches" in page("/search/", q="refund\0", skip="²")


def test_a_run_is_searched_within_its_filters(page):
    run = store({"one": [said("refund")], "two": [said("refund")], "three": [said("other")]})
    store({"elsewhere": [said("refund")]}, name="other")
    assert "3 trajectories match" in page("/search/", q="refund")
    assert "2 trajectories match" in page(run.get_absolute_url(), q="refund")
    html = page(run.get_absolute_url(), q="refund", verdict="fail")
    assert ">two</a>" in html and ">one</a>" not in html
    assert "No trajectory matches" in page(run.get_absolute_url(), q="refund", verdict="nonsense")


def test_an_import_queues_indexing_and_the_page_says_so(page, tmp_path):
    path = save(tmp_path / "run.json", [live_judged()])
    run = imported_run(path)
    for address in "/search/", run.get_absolute_url():
        assert "still being built: 1 trajectory is waiting" in page(address, q="saved")
    index_now()
    html = page("/search/", q="saved")
    assert "still being built" not in html and "<mark>Saved</mark>" in html
    imported(path)
    assert Job.objects.filter(kind="search index").count() == 1


def test_a_backlog_without_a_job_gets_one(page):
    store({"A": [said("word")]}, indexed=False)
    page("/search/", q="word")
    html = page("/search/", q="word")
    assert Job.objects.get(kind="search index").get_absolute_url() in html


def test_queries_do_not_grow_with_hits(page):
    store({f"c{n}": [said("common" if n else "common rare")] for n in range(40)}, id_gap=100)
    counts = []
    for word in "rare", "common":
        with CaptureQueriesContext(connection) as queries:
            assert f"<mark>{word}</mark>" in page("/search/", q=word)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_command_finishes_the_index_without_a_worker(site, tmp_path):
    records = [live_judged(), live_judged(task_id="b", messages=live_messages(result="order #W2378156"))]
    site.json("import", save(tmp_path / "run.json", records), "--name", "mine")
    answer = site.json("search", "W2378156", "save", "--run", "mine")
    assert (answer["total"], answer["waiting"], answer["hits"][0]["case"]) == (1, 0, "b")
    assert "order #W2378156" in [match["text"] for match in answer["hits"][0]["matches"]]
    assert "no run named" in site.refusal("search", "word", "--run", "absent")
