"""A stand-in harness, launched through gunicorn, the broker and a Celery worker."""

from playwright.sync_api import expect

from tests.browser.test_upload import page  # noqa: F401
from tests.launching.support import CASES, install_stand_in, number_of
from tests.llm_server import LLMServer, Reply
from tests.site import eventually


def test_launch_watch_cancel_and_resume(page, site, scratch):  # noqa: F811
    with LLMServer(lambda request: Reply("right", hang=number_of(request) >= 10)) as model:
        (site.home.path / "config.toml").write_text(model.toml() + install_stand_in(scratch / "bfcl"))
        page.goto("/jobs/")
        page.get_by_role("link", name="Launch a benchmark").click()
        page.get_by_role("link", name="Set up BFCL").click()
        page.fill("[name=cases]", "nope")
        page.get_by_role("button", name="Launch").click()
        expect(page.get_by_role("alert")).to_contain_text("has no case 'nope'")
        page.fill("[name=cases]", ", ".join(CASES[:20]))
        page.get_by_role("button", name="Launch").click()
        expect(page.locator(".tiles")).to_contain_text("1 of 2", timeout=60_000)
        expect(page.locator(".log")).to_contain_text("generating simple_python_10")
        eventually(lambda: model.in_flight == 1)
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("h1")).to_contain_text("cancelled")
        eventually(lambda: not list(site.home.path.glob("work/job-*")))
        model.script = lambda request: "wrong"
        page.get_by_role("button", name="Resume").click()
        page.get_by_role("link", name="Open the result").click(timeout=60_000)
        expect(page.locator(".tiles").first).to_contain_text("50.0%")
        assert sorted(map(number_of, model.requests)) == sorted([*range(20), 10])
