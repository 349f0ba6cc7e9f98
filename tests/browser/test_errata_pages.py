from playwright.sync_api import expect

from benchmarks.actions.examining import examine_now
from tests.browser.support import more
from tests.errata.test_errata import run_of


def test_a_lead_corrects_a_case_and_sends_the_file(page_of, lead, scratch):
    run = run_of(scratch)
    page = page_of(lead, run.entries.get(case="0").get_absolute_url())
    page.get_by_role("link", name="Erratum").click()
    page.get_by_label("This case").select_option("corrected")
    page.get_by_label("Reason").fill("The policy forbids cancelling this order.")
    page.get_by_label("Expected calls").fill("[]")
    page.get_by_role("button", name="Save erratum").click()
    expect(page.get_by_text("Version 1: corrected")).to_be_visible()
    examine_now(run)
    page.goto(run.get_absolute_url())
    expect(page.get_by_text("0 unreliable and 1 undecided left out")).to_be_visible()
    page.get_by_role("link", name="Affected cases").click()
    expect(page.locator("#cases tbody tr")).to_have_count(1)
    more(page, "Site", "Errata")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download errata").click()
    page.get_by_label("Errata file").set_input_files(started.value.path())
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 0 errata, touching 0 runs; 1 known already.")).to_be_visible()
