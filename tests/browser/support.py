"""Audits to open, and what people do on the review page."""

import re

from playwright.sync_api import expect

from adjudication.actions.audits import create_audit
from benchmarks.actions.examining import examine_now
from tests.benchmarks.support import imported_run
from tests.formats.samples import save, tau_results, tau_simulation, tau_task

BOUNCE_MS = 300  # as in review.js


def audit_of(path, annotators, **options):
    run = imported_run(path)
    examine_now(run)
    return create_audit(None, name="Under test", runs=[run], annotators=annotators, **options)


def tau_file(folder, messages, cases=("1", "2", "3"), **changes):
    """A τ² run in which every case has these messages."""
    tasks = [tau_task(case, number) for number, case in enumerate(cases)]
    simulations = [tau_simulation(case, number, messages=messages) for number, case in enumerate(cases)]
    return save(folder / "results.json", tau_results(tasks=tasks, simulations=simulations) | changes)


def tau_call(name, arguments, result, call_id="c1", **changes):
    call = {"id": call_id, "name": name, "arguments": arguments, "requestor": "assistant"}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "id": call_id, "content": result} | changes]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def write(page, key, text):
    """Opens a text box by its key, types, and leaves it."""
    press(page, key)
    page.keyboard.type(text)
    press(page, "Escape")


def go(page, key):
    """Presses a key that loads another page."""
    with page.expect_navigation():
        press(page, key)


def more(page, bar, name):
    """Follows a link in the More menu of the "Site" or the "Run" bar."""
    navigation = page.get_by_role("navigation", name=bar, exact=True)
    navigation.get_by_text("More", exact=True).click()
    navigation.get_by_role("link", name=name, exact=True).click()


def tab_to(page, control):
    target = control.element_handle()
    for _ in range(60):
        if target.evaluate("control => control === document.activeElement"):
            return
        press(page, "Tab")
    raise AssertionError(f"Tab does not reach {control}")


def expect_item(page, position):
    expect(page.locator("#main h1")).to_have_text(re.compile(rf"item {position}$"))


def label(page, key, then):
    """Gives a verdict, and waits until the item at position `then` takes one."""
    press(page, key)
    expect_item(page, then)
    page.wait_for_timeout(BOUNCE_MS)


def expect_step(page, number):
    step = page.locator(".step.current > header > a")
    expect(step).to_have_text(str(number))
    expect(step).to_be_in_viewport()
