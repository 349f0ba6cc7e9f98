"""axe-core on every page, in light and dark, against WCAG 2.1 AA."""

from importlib.resources import files

from django.urls import reverse

from harnesslab.api import URLCONF
from tests.benchmarks.support import imported_run
from tests.blindness.access import PUBLIC
from tests.blindness.walking import routes
from tests.blindness.world import build_world
from tests.browser.support import tau_call, tau_file
from tests.cargo_site.conftest import by_words, golden, judge, run  # noqa: F401

AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text()
# Only colours change with the theme, and folded parts are opened so that they are checked too.
CHECK = """async () => {
    document.querySelectorAll("details:not(.menu)").forEach((part) => (part.open = true));
    const found = [];
    const themes = {
        light: {type: "tag", values: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]},
        dark: {type: "rule", values: ["color-contrast", "link-in-text-block"]},
    };
    for (const [theme, runOnly] of Object.entries(themes)) {
        document.documentElement.dataset.theme = theme;
        const {violations} = await axe.run({runOnly, resultTypes: ["violations"], preload: false});
        found.push(...violations.map(({id, nodes}) => `${theme} ${id}: ${nodes[0].html.slice(0, 150)}`));
    }
    return found;
}"""


def with_axe(page):
    page.add_init_script(AXE)
    return page


def test_the_check_sees_a_fault_in_either_theme(page_of):
    page = with_axe(page_of(None))
    page.goto("/login/")
    page.evaluate("document.querySelector('label').remove(); document.querySelector('h1').style.color = '#222'")
    assert [one.partition(":")[0] for one in page.evaluate(CHECK)] == ["light label", "dark color-contrast"]


def test_panes_that_scroll_can_be_reached_by_keyboard(page_of, lead, tmp_path):
    messages = [message for number in range(30) for message in tau_call("look", {}, "Found.", f"c{number}")]
    page = with_axe(page_of(lead))
    page.goto(imported_run(tau_file(tmp_path, messages, cases=["1"])).entries.get().get_absolute_url())
    assert page.locator(".outline").evaluate("pane => pane.scrollHeight > pane.clientHeight")
    assert page.evaluate(CHECK) == []


def test_every_page_passes(page_of, admin, lead, run, golden, tmp_path):  # noqa: F811
    world = build_world(tmp_path, lead, admin)
    world.move_on()
    values = world.parameters(0) | {"golden_id": golden.pk}
    cargo = {"evaluation_id": judge(run, golden).pk, "trajectory_id": run.entries.get(case="wrong").trajectory_id}
    special = {"cargo_judged": cargo, "cargo_trace": cargo}

    signed_in, stranger = with_axe(page_of(admin)), with_axe(page_of(None))
    found = {}
    for name, parameters in routes():
        known = values | special.get(name, {})
        url = reverse(name, URLCONF, kwargs={one: known[one] for one in parameters})
        url += "?q=order" if name == "search" else ""
        page = stranger if name in PUBLIC else signed_in
        reply = page.request.get(url, max_redirects=0)
        assert reply.status < 500, url
        # The rest are actions, downloads, fragments, JSON, and pages that need more than this address.
        if reply.ok and "content-disposition" not in reply.headers and reply.body().startswith(b"<!doctype html>"):
            page.goto(url)
            found[name] = page.evaluate(CHECK)
    assert {"login", "review", "item", "run_report", "cargo_trace", "api:openapi-view"} <= set(found)
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_the_erratum_form_passes(page_of, lead, tmp_path):
    page = with_axe(page_of(lead))
    page.goto(imported_run(tau_file(tmp_path, tau_call("look", {}, "Found."))).entries.first().get_absolute_url())
    page.get_by_role("link", name="Erratum", exact=True).click()
    page.get_by_role("button", name="Save erratum").wait_for()
    assert page.evaluate(CHECK) == []
