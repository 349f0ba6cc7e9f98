"""Labelling: what is typed reaches the server once, whatever goes wrong on the way."""

import time

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from adjudication.actions import labelling, ruling
from adjudication.actions.audits import set_closed
from adjudication.models import Label, Ruling
from tests.browser.support import audit_of, expect_item, go, label, press, tau_call, tau_file, write
from tests.conftest import PASSWORD

MESSAGES = [
    {"role": "user", "content": "Cancel my order."},
    *tau_call("cancel_pending_order", {"order_id": "#W1"}, "cancelled"),
    {"role": "assistant", "content": "Done."},
]
NOTES = ("half a thought", {"m1c0": "wrong order"}, True)


@pytest.fixture
def queue(page_of, annotators, scratch):
    return audit_of(tau_file(scratch, MESSAGES), annotators[:1]).queues.get()


@pytest.fixture
def page(page_of, queue):
    return page_of(queue.annotator, f"/review/{queue.pk}/1/")


def saved():
    columns = ("assignment__position", "value", "note", "step_notes", "broken")
    return list(Label.objects.order_by("pk").values_list(*columns))


def take_notes(page):
    press(page, "j")
    write(page, "n", "wrong order")
    write(page, "c", "half a thought")
    press(page, "b")


def expect_notes(page):
    expect(page.locator("#s-m1c0 textarea")).to_have_value("wrong order")
    expect(page.locator("#main").get_by_label("Comment")).to_have_value("half a thought")
    expect(page.locator("#main").get_by_label("Broken task")).to_be_checked()
    expect(page.locator("#main .outline .noted i")).to_have_text(["2"])


def test_notes_skipping_and_revising(page):
    take_notes(page)
    label(page, "f", then=2)
    expect(page.locator("#done")).to_have_text("1 of 3")
    expect(page.locator("#main").get_by_label("Comment")).to_have_value("")
    expect(page.locator("#main").get_by_label("Broken task")).not_to_be_checked()

    press(page, "h")
    expect_item(page, 1)
    expect_notes(page)
    expect(page.get_by_role("button", name="Fail", pressed=True)).to_be_visible()
    label(page, "u", then=2)
    write(page, "c", "later")
    label(page, "s", then=3)
    label(page, "p", then=2)
    expect(page.locator("#main").get_by_label("Comment")).to_have_value("later")
    go(page, "p")
    expect(page.get_by_text("3 of 3 labelled")).to_be_visible()
    assert saved() == [
        (1, "fail", *NOTES),
        (1, "unsure", *NOTES),
        (3, "pass", "", {}, False),
        (2, "pass", "later", {}, False),
    ]


def test_notes_survive_a_reload_and_an_expired_login(page, queue, console):
    console.allow("status of 401")
    take_notes(page)
    page.reload()
    expect_notes(page)

    Session.objects.all().delete()
    press(page, "f")
    expect(page.get_by_role("alert")).to_contain_text("Not saved. You are signed out.")
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Username").fill(queue.annotator.username)
    page.get_by_label("Password").fill(PASSWORD)
    go(page, "Enter")
    expect_notes(page)
    expect(page.get_by_role("alert")).to_contain_text("“fail” is not saved yet")
    assert saved() == []
    page.get_by_role("button", name="Try again").click()
    expect_item(page, 2)
    assert saved() == [(1, "fail", *NOTES)]


def test_a_failed_save_is_shown_and_a_retry_counts_once(page, console, monkeypatch):
    console.allow("status of 500", "ERR_INTERNET_DISCONNECTED", "ERR_FAILED")
    alert, again = page.get_by_role("alert"), page.get_by_role("button", name="Try again")
    take_notes(page)
    page.context.set_offline(True)
    press(page, "f")
    expect(alert).to_contain_text("Not saved. The server did not answer.")
    expect(alert).to_be_in_viewport(ratio=1)
    page.context.set_offline(False)

    with monkeypatch.context() as patch:
        patch.setattr(labelling, "settle", lambda *_, **__: 1 / 0)
        again.click()
        expect(alert).to_contain_text("Not saved. The server failed (500).")
    expect_item(page, 1)
    assert saved() == []

    page.route("**/label/", lambda route: (route.fetch(), route.abort()), times=1)  # only the reply is lost
    again.click()
    expect(alert).to_contain_text("The server did not answer.")
    assert len(saved()) == 1
    again.click()
    expect_item(page, 2)
    expect(alert).to_be_hidden()
    expect(page.locator("#done")).to_have_text("1 of 3")
    assert saved() == [(1, "fail", *NOTES)]


def test_a_double_press_or_a_held_key_labels_one_item(page):
    # The second press comes while saving, the third just as the next item appears.
    page.evaluate("""() => document.addEventListener("viewer:shown", () => setTimeout(() =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "p", bubbles: true}))), {once: true})""")
    held = []
    page.route("**/label/", lambda route: held.append(route), times=1)
    with page.expect_request("**/label/"):
        page.keyboard.down("p")
    press(page, "f")
    expect(page.locator("#status")).to_have_text("Saving…")
    held[0].continue_()
    expect_item(page, 2)
    page.wait_for_timeout(400)
    page.keyboard.down("p")  # still down, so it repeats
    label(page, "s", then=3)
    assert saved() == [(1, "pass", "", {}, False)]


def test_time_is_counted_across_a_reload_but_not_while_idle(page_of, queue):
    page = page_of(queue.annotator)
    page.clock.install()
    page.goto(f"/review/{queue.pk}/1/")
    page.clock.fast_forward("01:00")
    page.reload()
    page.clock.fast_forward("00:40")
    label(page, "p", then=2)
    page.clock.fast_forward("02:00:00")
    label(page, "p", then=3)
    first, second = Label.objects.order_by("pk").values_list("seconds", flat=True)
    assert 100 <= first < 125
    assert 180 <= second < 200


def test_a_closed_audit_is_read_only(page, queue, lead, console):
    console.allow("status of 409")
    take_notes(page)
    label(page, "f", then=2)
    set_closed(lead, queue.audit, True)
    press(page, "p")
    expect(page.get_by_role("alert")).to_contain_text("Not saved. This audit is closed")

    page.goto(f"/review/{queue.pk}/1/")
    expect(page.locator("#main").get_by_text("This audit is closed.")).to_be_visible()
    press(page, "p", "b", "s", "n")
    write(page, "c", "more")
    expect_notes(page)
    expect(page.locator(".step-note")).to_have_count(1)
    expect(page.get_by_role("alert")).to_be_hidden()
    assert saved() == [(1, "fail", *NOTES)]


def test_escape_leaves_a_box_on_a_page_without_steps(page_of, queue, lead):
    desk = page_of(lead, queue.audit.get_absolute_url())
    desk.get_by_label("Guideline").focus()
    press(desk, "Escape")
    go(desk, "r")
    assert "/report/" in desk.url


def test_a_ruling_sent_twice_counts_once(page, page_of, queue, lead, monkeypatch):
    label(page, "u", then=2)
    rule = ruling.rule
    monkeypatch.setattr(ruling, "rule", lambda *args, **given: (rule(*args, **given), time.sleep(0.4)))
    desk = page_of(lead, f"/audits/{queue.audit_id}/next-dispute/")
    write(desk, "f", "Wrong order.")
    with desk.expect_navigation():
        desk.evaluate("""() => {
            const button = document.querySelector('[data-key="mod+Enter"]');
            button.click();
            setTimeout(() => button.click(), 200);
        }""")
    expect(desk.get_by_role("heading", name="Ruling")).to_be_visible()
    expect(desk.get_by_role("alert")).to_have_count(0)
    assert Ruling.objects.get().reason == "Wrong order."

    desk.get_by_text("Reopen").first.click()
    desk.get_by_role("button", name="Reopen").click()
    expect(desk.get_by_label("Reason")).to_have_value("")
