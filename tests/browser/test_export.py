from tests.adjudication.support import make_run
from tests.exchange.support import lines_of


def test_a_lead_downloads_a_run_from_its_tab(page_of, lead, scratch):
    run = make_run(scratch, "ppff")
    page = page_of(lead, run.get_absolute_url())
    page.get_by_role("link", name="Export", exact=True).click()
    with page.expect_download() as started:
        page.get_by_role("link", name="Download this run").click()
    assert started.value.suggested_filename == "run.jsonl"
    assert lines_of(started.value.path())[-1]["records"]["verdict"] == 4
