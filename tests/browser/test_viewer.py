"""Reading a trajectory: the keys, what loads on demand, and what the page weighs."""

import gzip
import re

from playwright.sync_api import expect

from adjudication.models import Label
from tests.browser.support import audit_of, expect_step, go, press, tau_call, tau_file
from tests.corpus import corpus
from tests.formats.samples import tau_results

FIRST_LOAD_LIMIT = 150_000


def review_page(page_of, annotator, path):
    queue = audit_of(path, [annotator]).queues.get()
    page, requests = page_of(annotator), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"/review/{queue.pk}/1/")
    return page, requests


def test_keys_and_parts_on_demand(page_of, outsider, scratch):
    rows = "\n".join(f"row {number}" for number in range(80))
    messages = [
        {"role": "user", "content": "Cancel **all** of it."},
        *tau_call("get_order_details", {"order_id": "#W1"}, rows, "c1"),
        *tau_call("get_user_details", {"user_id": "x"}, "Error: not found", "c2", error=True),
        *tau_call("cancel_pending_order", {"order_id": "#W1"}, "cancelled", "c3"),
        {"role": "assistant", "content": "Done."},
    ]
    info = tau_results()["info"]
    info["environment_info"]["tool_defs"] = {"get_order_details": {"name": "get_order_details", "doc": "Looks it up."}}
    page, requests = review_page(page_of, outsider, tau_file(scratch, messages, info=info))
    for key, step in [("k", 1), ("j", 2), ("x", 3), ("w", 4), ("k", 3), ("g", 5), ("j", 5), ("x", 3), ("g", 5)]:
        press(page, key)
        expect_step(page, step)
    press(page, "g", "r")
    card = page.locator(".step.current")
    expect(card).to_contain_text("Cancel **all** of it.")
    press(page, "r")
    expect(card.locator("strong")).to_have_text("all")

    press(page, "j")
    page.reload()
    expect_step(page, 2)
    folded = card.bounding_box()["height"]
    press(page, "o")
    assert card.bounding_box()["height"] > 2 * folded
    press(page, "o")
    assert card.bounding_box()["height"] == folded

    press(page, "?", "p")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, "Escape")
    for part, words in [("policy", "Be kind."), ("tools", "Looks it up.")]:
        assert words not in page.content() and not any(f"show={part}" in url for url in requests)
        page.locator(f"#main [data-part={part}] > summary").click()
        expect(page.locator("#main .side")).to_contain_text(words)
    assert not Label.objects.exists()


def test_two_thousand_steps_load_as_they_come_near(page_of, outsider, scratch):
    calls = (tau_call("get_order_details", {"n": n}, f"result {n}", f"c{n}") for n in range(1, 2001))
    page, _ = review_page(page_of, outsider, tau_file(scratch, [one for call in calls for one in call], cases=["1"]))
    expect(page.locator("#main .step")).to_have_count(2000)
    page.locator("#main .outline a").nth(999).click()
    expect(page.locator("#s-m1998c0")).to_contain_text("result 1000")
    page.wait_for_timeout(300)  # the cards around it settle, and must not push it away
    expect_step(page, 1000)

    page.locator(".steps").hover()
    page.mouse.wheel(0, 40_000)
    expect(page.locator(".step.current > header > a")).to_have_text(re.compile(r"1[1-9]\d\d"))

    # A note begun before its card arrives keeps the focus. Otherwise its "p" would be a verdict.
    held = []
    page.route("**/part/*", lambda route: held.append(route), times=1)
    with page.expect_request("**/part/*"):
        press(page, "g", "n")
    page.keyboard.type("it sto")
    held[0].continue_()
    expect(page.locator(".step.current")).to_contain_text("result 2000")
    page.keyboard.type("ps")
    expect(page.locator(".step.current textarea")).to_have_value("it stops")
    expect_step(page, 2000)
    assert page.locator(".step.pending").count() > 1500
    press(page, "Escape")
    go(page, "f")
    assert list(Label.objects.values_list("value", "step_notes")) == [("fail", {"m3998c0": "it stops"})]


def test_first_load_of_every_livemcpbench_item_is_light(page_of, outsider, client):
    """Chromium loads the heaviest item. Its static files, with each item's own requests, bound all the others."""
    queue = audit_of(corpus("livemcpbench/sonnet-4"), [outsider]).queues.get()
    client.force_login(outsider, "harnesslab.accounts.sessions.ModelBackend")

    def weight(body):
        return len(gzip.compress(body, 6))

    def weigh(url):
        """The page, and every card that it might ask for."""
        source = client.get(url).content
        total, waiting = weight(source), re.findall(r'class="step pending" id="s-(\w+)"', source.decode())
        while waiting:
            cards = client.get(f"{url}part/", {"step": waiting[0], "show": "onward"}).content
            total, waiting = total + weight(cards), waiting[cards.count(b"<article") :]
        return total

    weights = {one.get_absolute_url(): weigh(one.get_absolute_url()) for one in queue.assignments.all()}
    assert len(weights) == 95
    heaviest = max(weights, key=weights.get)
    page, replies = page_of(outsider), []
    page.on("response", lambda reply: replies.append(reply))
    page.goto(heaviest, wait_until="networkidle")
    loaded = {reply.url: weight(reply.body()) for reply in replies}
    shared = sum(size for url, size in loaded.items() if "/review/" not in url)
    bound = shared + sum(sorted(weights.values())[-2:])  # the next item is fetched too
    assert weights[heaviest] / 2 < sum(loaded.values()) <= bound < FIRST_LOAD_LIMIT
