from playwright.sync_api import expect

from harnesslab.api.urls import api


def test_a_token_is_made_and_revoked_and_the_reference_lists_every_operation(page_of, lead):
    page = page_of(lead, "/runs/")
    page.locator(".top > .menu summary").click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("What will use it?").fill("Nightly <b>CI</b>")
    page.get_by_role("button", name="Create token").click()
    headers = {"Authorization": f"Bearer {page.get_by_label('New token').input_value()}"}
    assert page.request.get("/api/v1/me", headers=headers).json()["username"] == "lead"
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke Nightly <b>CI</b>").click()
    expect(page.get_by_text("The token no longer works.")).to_be_visible()
    assert page.request.get("/api/v1/me", headers=headers).status == 401

    page.get_by_role("link", name="API reference").click()
    expect(page.locator(".operation")).to_have_count(
        sum(map(len, api.get_openapi_schema(path_prefix="")["paths"].values()))
    )
    page.get_by_text("List a run's trajectories").click()
    expect(page.locator("details[open]").get_by_text("pass | fail | error | abstain")).to_be_visible()
