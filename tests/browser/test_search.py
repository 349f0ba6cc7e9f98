import pytest
from playwright.sync_api import expect

from tests.search.support import called, said, store

LINES = "a line of output\n"


@pytest.mark.parametrize(
    ("steps_before", "lines_before"), [(1, 300), (150, 300), (1, 40_000)], ids=["folded", "not loaded", "cut off"]
)
def test_a_result_opens_with_the_match_in_view(page_of, lead, steps_before, lines_before):
    before = [said("Working on it.", f"m{number}") for number in range(steps_before)]
    store({"A": [*before, called(step_id="x", result=LINES * lines_before + "order #W2378156\n" + LINES * 50)]})
    page = page_of(lead, "/runs/")
    page.keyboard.press("/")
    page.keyboard.type("#w2378156\n")
    page.locator(".snippet").click()
    expect(page.locator("#s-x.current.open mark")).to_have_text("W2378156")
    expect(page.locator("#s-x mark")).to_be_in_viewport()
