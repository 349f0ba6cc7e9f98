"""Uploads through gunicorn, the broker and a Celery worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAPTOP
from tests.conftest import PASSWORD
from tests.formats.samples import live_judged, save, tau_results, tau_simulation, tau_task
from tests.site import eventually


def signed_in(chromium, site):
    site.serve().python("from tests.conftest import person; person('admin', 'admin')")
    page = chromium.new_page(base_url=site.url, viewport=LAPTOP)
    page.goto("/runs/upload/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_selector("#drop")
    return page


@pytest.fixture
def page(chromium, site, console):
    page = signed_in(chromium, site)
    page.on("console", lambda message: message.type == "error" and console.errors.append(message.text))
    page.on("pageerror", lambda error: console.errors.append(str(error)))
    yield page
    page.close()


def drop(page, path):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 200, "data": data})


def test_a_picked_and_a_dropped_folder_import_as_by_command(page, site, scratch):
    save(scratch / "judged/my-judge/model_embed.json", [live_judged()])
    save(scratch / "judged/.DS_Store", b"x")
    save(scratch / "many/results.json", tau_results(tasks=[tau_task(str(n), n) for n in range(1200)], simulations=[]))
    for n in range(1200):
        save(scratch / f"many/simulations/{n}.json", tau_simulation(str(n), n))
    page.set_input_files("#pick-folder", scratch / "judged")
    drop(page, scratch / "many")
    expect(page.locator("#chosen tbody td:nth-child(2)")).to_have_text(["1", "1,201"])
    page.click("#send")
    expect(page.locator(".notice.success")).to_contain_text("many: imported 1,200 trajectories", timeout=90_000)
    again = site.json("import", scratch / "judged", scratch / "many")["runs"]
    assert {run["name"]: sum(run["added"].values()) for run in again} == {"livemcpbench-model": 0, "many": 0}
    assert site.json("report", "livemcpbench-model")["evaluators"][0]["name"] == "my-judge"
    eventually(lambda: not [*site.home.path.glob("artifacts/uploads/*"), *site.home.run.glob("scratch/*")])

    page.goto("/runs/upload/")
    with (scratch / "huge.json").open("wb") as sparse:
        sparse.truncate(2**31 + 1)
    page.set_input_files("#pick-files", scratch / "huge.json")
    expect(page.locator("#problem")).to_contain_text("at most 2 GB")
    expect(page.locator("#send")).to_be_disabled()
    assert "Traceback" not in site.log
