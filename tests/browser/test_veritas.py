"""Tool-Veritas from the launch form to the turn view, through gunicorn, the broker and a Celery worker."""

from playwright.sync_api import expect

from tests.browser.test_upload import page  # noqa: F401
from tests.llm_server import LLMServer
from tests.veritas_agents import REPAIRING, SHOP, following, write_suite


def test_launch_and_read_gates_and_repairs(page, site, scratch):  # noqa: F811
    with LLMServer(following(lambda _: REPAIRING)) as model:
        (site.home.path / "config.toml").write_text(model.toml() + write_suite(scratch / "suite", "shop", SHOP))
        page.goto("/jobs/launch/")
        page.get_by_role("link", name="Set up Tool-Veritas").click()
        page.select_option("[name=suite]", "own")
        page.get_by_role("button", name="Launch").click()
        page.get_by_role("link", name="Open the result").click(timeout=60_000)
    page.get_by_role("link", name="shop/two-sales").first.click()
    for words in ("Turn 2: gates before repair 1", "The gates held only after repair.", "stock.pens: 5 → 3"):
        expect(page.locator("#main")).to_contain_text(words)
