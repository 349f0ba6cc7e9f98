"""The real bfcl-eval, from the dashboard, against a scripted endpoint."""

from playwright.sync_api import expect

from harnesslab.config import load_config
from tests.browser.conftest import chromium, console  # noqa: F401
from tests.browser.support import more
from tests.browser.test_upload import page  # noqa: F401
from tests.llm_server import LLMServer, Reply


def agent(request):
    """Right on simple_python_0 and _1, and wrong on the rest."""
    if "triangle" in request.text:
        return Reply(tool_calls=[("calculate_triangle_area", {"base": 10, "height": 5})])
    return Reply(tool_calls=[("math_factorial", {"number": 5})])


def test_bfcl_is_launched_retried_and_repeated(page, site, tmp_path):  # noqa: F811
    def see(name):
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)

    def start(button):
        page.get_by_role("button", name=button, exact=True).click()
        page.locator("h1 .pass, h1 .fail").wait_for(timeout=300_000)
        expect(page.locator("h1 .pass"), page.inner_text("main")).to_be_visible()
        see("job")
        page.get_by_role("link", name="Open the result").click()

    with LLMServer(lambda request: Reply(status=500) if "factorial" in request.text else agent(request)) as model:
        python = load_config().harnesses["bfcl"].python
        (site.home.path / "config.toml").write_text(f'{model.toml()}[harnesses.bfcl]\npython = "{python}"\n')
        page.goto("/jobs/launch/")
        see("choose")
        page.get_by_role("link", name="Set up BFCL").click()
        page.select_option("[name=suite]", "simple_python")
        page.fill("[name=cases]", "simple_python_0 simple_python_1 simple_python_2")
        page.fill("[name=concurrency]", "1")
        page.fill("[name=name]", "first")
        see("launch")
        start("Launch")
        first = page.url
        assert site.json("report", "first")["evaluators"][0]["passed"] == 1

        model.script, asked = agent, len(model.requests)
        more(page, "Run", "Retry or repeat")
        expect(page.get_by_label("Infrastructure errors (1)")).to_be_checked()
        see("retry")
        start("Retry")
        expect(page.locator("#lineage")).to_contain_text("A retry of first")
        expect(page.locator("main")).to_contain_text("66.7%")
        assert len(model.requests) == asked + 1
        see("merged")

        page.goto(f"{first}again/")
        page.fill("[name=repeats]", "2")
        page.fill("[name=concurrency]", "2")
        page.fill("[name=name]", "again")
        start("Launch")
        assert "/variance/?run=" in page.url
        spread = site.json("variance", "again-r1", "again-r2")
        assert (round(spread["mean"], 3), spread["spread"]) == (0.667, 0)


def test_a_multi_turn_case_is_generated_and_scored_again(site):
    with LLMServer(lambda request: "I cannot.") as model:
        python = load_config().harnesses["bfcl"].python
        (site.home.path / "config.toml").write_text(f'{model.toml()}[harnesses.bfcl]\npython = "{python}"\n')
        flags = ["--suite=multi_turn_base", "--cases=multi_turn_base_0", "--set=mode=prompt", "--judgings=2"]
        site.run("launch", "bfcl", "--model=scripted/scripted", "--name=turns", *flags)
        official = [one for one in site.json("report", "turns")["evaluators"] if "corrected" not in one["name"]]
        assert [(one["passed"], one["failed"]) for one in official] == [(0, 1), (0, 1)]
