"""A real run, from a new audit to its report, without a pointer."""

from playwright.sync_api import expect

from adjudication.models import Audit, Diagnosis, Ruling
from benchmarks.models import Sighting, Verdict
from tests.benchmarks.support import imported_run
from tests.browser.support import expect_item, go, label, press, tab_to, write
from tests.corpus import corpus

REASON = "The refund that the user asked for was made."


def create_in_form(page, run, annotators):
    page.goto("/audits/new/")
    for name in [run.name, *(annotator.username for annotator in annotators)]:
        tab_to(page, page.get_by_role("checkbox", name=name))
        press(page, "Space")
    go(page, "Control+Enter")
    return Audit.objects.get()


def label_queue(page, queue, keys):
    """`keys` holds a verdict key and a note for each item."""
    go(page, "r")
    expect_item(page, 1)
    for assignment in queue.assignments.order_by("position"):
        key, note = keys[assignment.item_id]
        if note:
            press(page, "j")
            write(page, "n", f"At this step: {note}")
            write(page, "c", note)
        if assignment.position < queue.size:
            label(page, key, then=assignment.position + 1)
        else:
            go(page, key)
    expect(page.get_by_text("You have labelled everything")).to_be_visible()


def expect_blind_dispute(page, lead, item, annotators, votes):
    expect(page).to_have_url(item.get_absolute_url())
    expect(page.locator("#votes > li > .badge:first-child")).to_contain_text(votes)
    for vote in page.locator("#votes > li").all():
        expect(vote).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Rule")).to_be_in_viewport(ratio=1)
    expect(page.locator(".steps")).to_have_count(1)
    source = page.content()
    assert not [word for word in ("Evaluators", "not met", *(one.username for one in annotators)) if word in source]
    assert not Sighting.objects.filter(user=lead, trajectory=item.trajectory_id).exists()


def test_three_annotators_a_lead_and_the_report(page_of, lead, annotators):
    run = imported_run(corpus("tau2/airline-gpt-4.1-mini-5-v1.0"))
    desk = page_of(lead)
    audit = create_in_form(desk, run, annotators)
    official = dict(Verdict.objects.filter(evaluation=run.official_id).values_list("trajectory", "outcome"))
    items = list(audit.items.order_by("pk"))
    split, overruled, *_ = [item for item in items if official[item.trajectory_id] == "fail"]

    for annotator, on_split, on_overruled in zip(annotators, "pfu", "ffp", strict=True):
        keys = {item.pk: (official[item.trajectory_id][0], "") for item in items}
        keys |= {split.pk: (on_split, "see the fare rules"), overruled.pk: (on_overruled, "")}
        label_queue(page_of(annotator, "/"), audit.queues.get(annotator=annotator), keys)

    go(desk, "d")
    expect_blind_dispute(desk, lead, split, annotators, ["fail", "pass", "unsure"])
    expect(desk.locator(".step .step-note")).to_have_text(
        [f"Said {vote}: At this step: see the fare rules" for vote in ("fail", "pass", "unsure")]
    )
    write(desk, "c", "Half a reason")
    go(desk, "a")
    expect(desk.locator("#votes b")).to_have_text(["annotator-b", "annotator-a", "annotator-c"])
    expect(desk.get_by_label("Reason")).to_have_value("Half a reason")
    press(desk, "f")
    go(desk, "Control+Enter")
    expect(desk.get_by_role("heading", name="Evaluators")).to_be_visible()

    go(desk, "l")
    expect_blind_dispute(desk, lead, overruled, annotators, ["fail", "fail", "pass"])
    write(desk, "p", REASON)
    go(desk, "Control+Enter")
    expect(desk.get_by_role("heading", name="Evaluators")).to_be_in_viewport()
    cause = desk.locator('label:has([data-key="2"])').inner_text().removesuffix("2").strip()
    press(desk, "2")
    go(desk, "Control+Enter")
    expect(desk.get_by_text("Every disagreement so far has a root cause.")).to_be_visible()

    go(desk, "r")
    expect(desk.locator("p.lead")).to_contain_text("wrong on 1 of 5")
    expect(desk.get_by_role("link", name="0 wrongly passed")).to_be_visible()
    expect(desk.get_by_role("link", name="2 by a lead")).to_be_visible()
    expect(desk.locator("section", has_text="Root causes:")).to_contain_text(cause)
    expect(desk.get_by_text("Nobody had opened a trajectory's verdicts")).to_be_visible()
    tab_to(desk, desk.get_by_role("link", name="1 wrongly failed"))
    go(desk, "Enter")
    expect(desk.locator("tbody tr")).to_have_count(1)
    expect(desk.locator(f'tbody a[href^="{overruled.get_absolute_url()}"]').first).to_be_visible()
    by_lead = Ruling.objects.filter(created_by=lead).order_by("pk").values_list("item", "outcome", "reason")
    assert list(by_lead) == [(split.pk, "fail", "Half a reason"), (overruled.pk, "pass", REASON)]
    assert Diagnosis.objects.get().item == overruled
