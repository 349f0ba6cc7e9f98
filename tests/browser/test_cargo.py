"""From a golden set to a judged trace, an abstention and an audit."""

from playwright.sync_api import expect

from adjudication.models import Audit
from benchmarks.models import Sighting
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from tests.browser.support import more
from tests.cargo_site.conftest import GOLDEN, by_words, lines, run  # noqa: F401


def test_from_a_golden_set_to_an_audit_of_abstentions(page_of, lead, annotators, run, tmp_path):  # noqa: F811
    page = page_of(lead, "/runs/")
    more(page, "Site", "CARGO")
    page.get_by_label("File").set_input_files(lines(tmp_path / "help.jsonl", GOLDEN))
    page.get_by_role("button", name="Save golden set").click()
    page.get_by_role("link", name="refund").click()
    page.get_by_label("Text of point 1").fill("Say how long a refund takes.")
    page.get_by_role("button", name="Save as a new version").click()
    expect(page.get_by_role("heading", name="help v2")).to_be_visible()

    page.goto(run.get_absolute_url())
    page.get_by_label("Run", exact=True).get_by_role("link", name="CARGO").click()
    page.get_by_role("button", name="Start judging").click()
    page.wait_for_url("**/jobs/*/")
    run_here(Job.objects.get(kind="cargo"))
    page.get_by_role("link", name="Open the result").click()
    expect(page.locator(".lead")).to_have_text("CARGO passed 1, failed 1 and abstained on 2.")
    expect(page.locator("#cases summary")).to_have_text("cabin 2")
    expect(page.locator("svg.chart")).to_contain_text("threshold")
    judged = page.url

    page.get_by_role("link", name="failed").click()
    page.get_by_role("link", name="Claims and steps").click()
    expect(page.locator("mark.contradicted")).to_have_text("✕ORD-2020")
    for words in ("<b>Call</b>", "Say how long a refund takes.", "help v2", "Leeds", "were not checked"):
        expect(page.locator("#main")).to_contain_text(words)
    assert Sighting.objects.get(user=lead).trajectory.record.case == "wrong"

    page.goto(judged)
    page.get_by_role("link", name="Promote dog").click()
    page.get_by_role("button", name="Save as a new version").click()
    expect(page.get_by_role("heading", name="help v3")).to_be_visible()
    expect(page.locator("#cases")).to_contain_text("Can my dog fly in the cabin?")

    page.goto(judged)
    page.get_by_role("link", name="Send to a blind audit").click()
    for annotator in annotators:
        page.get_by_role("checkbox", name=annotator.username).check()
    page.get_by_role("button", name="Create audit").click()
    page.wait_for_url(lambda url: "/new/" not in url)
    assert {item.trajectory.record.case for item in Audit.objects.get().items.all()} == {"dog", "cat"}

    review = page_of(annotators[0], "/")
    review.keyboard.press("r")
    expect(review.get_by_role("heading", name="Context the agent was given")).to_be_visible()
    shown = review.content()
    assert any(
        all(words in shown for words in one) for one in (("my dog", "Small dogs", "pug"), ("a cat", "Yes.", "tabby"))
    )
    assert "abstain" not in shown and "golden" not in shown
