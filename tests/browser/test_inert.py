"""Markup in a file or a note is shown as text. It runs nothing and asks for nothing."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.support import audit_of, go, press, tau_call, tau_file
from tests.formats.samples import live_judged, live_messages, live_record, save, tau_simulation, tau_task

# Every address is a path on the test's own server.
SHORT = '"\'><img src=/planted onerror="ran=1">'
MARKUP = f"""{SHORT}</pre></textarea></script></title><script>ran=1</script><script src="/planted.js"></script>
<div hx-get="/planted" hx-trigger="load" hx-on:click="ran=1" data-key="p" data-planted>x</div>
<a href="/planted">a</a> <iframe src="/planted"></iframe> <svg onload="ran=1"></svg>
<link rel="stylesheet" href="/planted.css"><style>@import "/planted.css";</style>
<meta http-equiv="refresh" content="0;url=/planted">

![image](/planted.png) [link](/planted) [script](javascript:ran=1) ![by name][n] &lt;b&gt;

[n]: /planted.png

| {SHORT} |
|:-:|
| **cell** |

```{SHORT}
{SHORT}
```"""
_LIVE_PARTS = """() => [...document.querySelectorAll("*")].filter((element) =>
    element.matches("iframe, style, [style], [data-planted], main img, meta[http-equiv], main script:not(#state)")
    || [...element.attributes].some(({name, value}) => /^(on|hx-(?!disable))/.test(name)
        || /^(href|src|action)$/.test(name) && /^(\\/planted|javascript:)/.test(value))
).map((element) => element.outerHTML.slice(0, 200))"""


def tau_run(folder):
    messages = [
        {"role": "system", "content": MARKUP},
        {"role": "user", "content": MARKUP},
        *tau_call(SHORT, {SHORT: MARKUP, "list": [SHORT]}, json.dumps({SHORT: [MARKUP]}), SHORT),
        *tau_call("get_order_details", {}, MARKUP, "c2"),
        {"role": "assistant", "content": MARKUP, "reasoning_content": MARKUP},
    ]
    tools = {SHORT: {"name": SHORT, "doc": MARKUP, "params": {SHORT: MARKUP}}}
    environment = {"domain_name": SHORT, "policy": MARKUP, "tool_defs": tools}
    task = tau_task(SHORT, 1) | {"user_scenario": {"instructions": MARKUP}}
    simulation = tau_simulation(SHORT, 1, messages=messages, termination_reason="user_stop")
    task["evaluation_criteria"]["communicate_info"] = [SHORT]
    simulation["reward_info"]["communicate_checks"] = [{"info": SHORT, "met": False, "justification": MARKUP}]
    info = {"agent_info": {"llm": f"{SHORT}-model"}, "environment_info": environment}
    return tau_file(folder, messages, info=info, tasks=[task], simulations=[simulation])


def live_run(folder):
    arguments = json.dumps({"server_name": SHORT, "tool_name": SHORT, "params": {SHORT: MARKUP}})
    result = (
        f"meta=None content=[TextContent(type='text', text={MARKUP!r}), "
        f"ImageContent(type='image', data='AAAA', mimeType={SHORT!r})] isError=False"
    )
    shared = {"task_id": SHORT, "category": SHORT, "messages": live_messages(arguments, result)}
    save(folder / "run/baseline/output/model.json", [live_record(Question=MARKUP, answers=MARKUP, **shared)])
    save(
        folder / "run/evaluator/output/judge/model.json", [live_judged(question=MARKUP, judge_reason=MARKUP, **shared)]
    )
    return folder / "run"


def expect_inert(page):
    for part in page.locator("[data-part]").element_handles():
        part.evaluate("part => part.open = true")
    expect(page.locator("[data-part]")).to_have_count(0)
    expect(page.locator("main")).to_contain_text("<img src=/planted")
    assert page.evaluate(_LIVE_PARTS) == []
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("written", [tau_run, live_run])
def test_markup_stays_text_on_every_page(written, page_of, lead, outsider, scratch):
    audit = audit_of(written(scratch), [outsider], guideline=MARKUP, show_reference=True)
    page, desk, requests = page_of(outsider), page_of(lead), []
    for one in (page, desk):
        one.on("request", lambda request: requests.append(request.url))

    page.goto(f"/review/{audit.queues.get().pk}/1/")
    expect_inert(page)
    for number in range(1, page.locator(".step").count() + 1):
        press(page, "r", "j")
        expect(page.locator(".step.raw")).to_have_count(number)
    for key in "nc":
        press(page, key)
        page.keyboard.insert_text(MARKUP)
        press(page, "Escape")
    expect_inert(page)
    go(page, "u")
    assert page.evaluate(_LIVE_PARTS) == []
    page.get_by_role("link", name="Item 1").click()
    expect(page.get_by_label("Comment")).to_have_value(MARKUP)
    expect(page.get_by_label("Note on this step")).to_have_value(MARKUP)
    expect_inert(page)

    desk.goto(f"/audits/{audit.pk}/next-dispute/")
    expect(desk.locator(".step-note")).to_contain_text(SHORT)
    expect_inert(desk)
    press(desk, "p")
    desk.keyboard.insert_text(MARKUP)
    go(desk, "Control+Enter")
    expect(desk.get_by_role("heading", name="Evaluators")).to_be_visible()
    expect_inert(desk)
    for path in (f"/audits/{audit.pk}/items/", audit.runs.get().get_absolute_url()):
        desk.goto(path)
        expect_inert(desk)
    with desk.expect_navigation():
        desk.locator("#cases tbody a").first.click()
    expect(desk.locator(".steps")).to_be_visible()
    expect_inert(desk)
    assert [url for url in requests if "planted" in url] == []


def test_the_policy_stops_markup_that_escaping_missed(page_of, outsider, console):
    console.allow("Content Security Policy", "CSP violation")
    page = page_of(outsider, "/review/")
    with page.expect_console_message(lambda message: "CSP violation: script-src-attr" in message.text):
        page.evaluate("""() => {
            document.body.append(Object.assign(document.createElement("script"), {textContent: "ran = 1"}));
            document.querySelector("main").innerHTML = '<button onclick="ran = 1">x</button>';
            document.querySelector("main button").click();
        }""")
    assert page.evaluate("window.ran") is None
