import json

from playwright.sync_api import expect

from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from tests.browser.support import more
from tests.judges.conftest import by_result, refunds
from tests.judges.test_judging import answer
from tests.llm.conftest import server  # noqa: F401


def test_an_admin_judges_a_run_live_and_by_batch(page_of, admin, server, tmp_path):  # noqa: F811
    run, server.script = refunds(tmp_path), by_result
    page = page_of(admin, run.get_absolute_url())
    more(page, "Run", "Judge")
    page.get_by_label("Model that will answer").fill("later")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download requests").click()
    answers = [json.dumps(answer(json.loads(line))) for line in download.value.path().read_text().splitlines()]
    page.reload()  # the site ignores a form that is sent twice in quick succession
    page.get_by_role("button", name="Start judging").click()
    page.wait_for_url("**/jobs/*/")
    run_here(Job.objects.get(kind="judge"))

    page.goto(run.entries.get(case="case-3").get_absolute_url())
    page.get_by_role("link", name="Request and reply").click()
    expect(page.get_by_text("Say pass.")).to_be_visible()

    (tmp_path / "output.jsonl").write_text("\n".join(answers))
    more(page, "Run", "Judge")
    page.get_by_label("output or error file").set_input_files(tmp_path / "output.jsonl")
    page.get_by_role("button", name="Add verdicts").click()
    expect(page.get_by_text("4 new verdicts")).to_be_visible()
