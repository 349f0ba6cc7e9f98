from playwright.sync_api import expect

from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from tests.browser.support import more
from tests.cargo_bench.conftest import files, scripted  # noqa: F401
from tests.cargo_bench.test_model_labels import annotating
from tests.judges.conftest import refunds
from tests.llm.conftest import server  # noqa: F401


def test_an_admin_compares_judges_and_has_models_label_a_run(page_of, admin, server, files, tmp_path):  # noqa: F811
    server.script = lambda request: scripted(request.body)
    page = page_of(admin, "/cargo/comparisons/")
    page.get_by_role("link", name="New comparison").click()
    page.get_by_label("Your own prompt").fill("Be strict.")
    page.get_by_label("Bench").set_input_files(files[0])
    page.get_by_label("Its golden set").set_input_files(files[1])
    page.screenshot(path=tmp_path / "form.png")
    page.get_by_role("button", name="Start comparing").click()
    page.wait_for_url("**/jobs/*/")
    run_here(job := Job.objects.get(kind="cargo_compare"))
    page.goto(job.result["url"])
    expect(page.get_by_text("fails 4 of 4 faulty answers and 0 of 4 right ones")).to_be_visible()
    assert sum("Be strict." in request.text for request in server.requests) == 8
    page.screenshot(path=tmp_path / "comparison.png", full_page=True)

    server.script = annotating
    page.goto(refunds(tmp_path).get_absolute_url())
    more(page, "Run", "Model labels")
    page.screenshot(path=tmp_path / "labels.png")
    page.get_by_role("button", name="Start labelling").click()
    page.wait_for_url("**/jobs/*/")
    run_here(job := Job.objects.get(kind="model_labels"))
    assert job.message.startswith("4 trajectories model-labelled.")
