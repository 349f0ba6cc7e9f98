import re
from html import unescape

import pytest
from django.urls import reverse

from adjudication.actions import ruling
from adjudication.item_filter import ItemFilter
from adjudication.models import CustomCause
from adjudication.reports import build_report
from benchmarks.actions.verdicts import open_verdicts
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, item_of, label, make_run, output, report_json, rule, vote
from tests.benchmarks.support import imported_run
from tests.corpus import corpus

JUDGES = {  # passes, false positives, false negatives and kappa, as the corpus's SOURCES.md lists them
    "deepseek_deepseek-chat-v3-0324": (75, 13, 5, 0.5029),
    "openai_gpt-4.1-mini": (77, 12, 2, 0.6044),
    "qwen25_72b_int4_instruct": (74, 11, 4, 0.5904),
    "qwen_qwen3-32b": (48, 3, 22, 0.4714),
    "openai_gpt-4.1": (50, 5, 22, 0.4190),
    "claude-opus-4-20250514": (53, 8, 22, 0.3369),
    "deepseek_deepseek-r1-0528": (34, 3, 36, 0.2647),
}
LINK = re.compile(r'<a [^>]*?href="([^"]*(?:/items/|verdict=)[^"]*)"([^>]*)>(.*?)</a>', re.DOTALL)


def check_links(client, url):
    """Each link to a list leads to as many rows as it says. Returns the links' query strings."""
    links = LINK.findall(client.get(url, follow=True).text.partition("</nav>")[2].rpartition("</nav>")[2])
    for href, attributes, inner in links:
        href, text = unescape(href), re.sub(r"<[^>]*>", " ", inner).strip()
        rows = client.get(href).context["page"].paginator.count
        if "%" in text:
            compared = client.get(href.replace("=wrong", "=compared")).context["page"].paginator.count
            assert float(text.partition("%")[0]) == pytest.approx(100 * rows / compared, abs=0.051), href
        else:
            shown = re.match(r"\d+", text)[0] if text else re.search(r': (\d+)[^:]*"', attributes)[1]
            assert rows == int(shown), href
    return " ".join(href for href, _, _ in links)


def test_seven_judges_against_the_published_labels(as_lead):
    run = imported_run(corpus("livemcpbench/sonnet-4"))
    report = report_json(run)
    assert report["headline"] == "The official judge is wrong on 18 of 95 cases."
    found = {
        one["name"]: (one["passed"], human["false_positives"], human["false_negatives"], round(human["kappa"], 4))
        for one in report["evaluators"]
        if (human := one["vs_human"])["labelled"] == 95
    }
    assert found == JUDGES
    assert [one["name"] for one in report["evaluators"] if one["official"]] == ["deepseek_deepseek-chat-v3-0324"]
    assert (report["trajectories"], report["annotators"]) == (95, None)
    assert report["audit"]["score"]["value"] == pytest.approx(67 / 95)
    assert report["headline"] in output("report", run.name)
    assert check_links(as_lead, reverse("run_report", args=[run.pk])).count("false_negative") >= 7
    imported_run(corpus("livemcpbench/sonnet-4"))
    assert report_json(run) == report


def test_the_contracts_keys_before_and_after_an_audit(lead, annotators, scratch):
    run = make_run(scratch, "pppffe", trials=2)
    before = report_json(run)
    assert (before["trajectories"], before["annotators"]) == (6, None)
    assert before["findings"][0].keys() >= {"kind", "case", "trial", "evaluator"}
    expected = {"name": "tau2", "official": True, "passed": 3, "failed": 2, "errors": 1, "vs_human": None}
    assert expected.items() <= before["evaluators"][0].items()
    assert before["evaluators"][0]["pass_k"]["1"] == pytest.approx(0.5)

    audit = audit_of(lead, [run], annotators)
    for number, letters in enumerate(["ppp", "fff", "ppf", "ppp", "fff", "ppp"]):
        vote(audit, number, annotators, letters)
    rule(lead, audit, 2, "undecidable")
    after = report_json(run)
    expected = {"labelled": 4, "false_positives": 1, "false_negatives": 1, "kappa": 0}
    assert expected.items() <= after["evaluators"][0]["vs_human"].items()
    assert after["annotators"]["fleiss"] == pytest.approx(59 / 77)
    assert after["annotators"]["alpha"] == pytest.approx(60 / 77)
    assert after["headline"] == "The official evaluator is wrong on 2 of 4 trajectories."
    assert "Fleiss' kappa 0.77" in output("report", run.name)


def test_the_report_draws_on_the_latest_audit_with_rulings(run, lead):
    audits = [audit_of(lead, [run], [lead], name=name) for name in ("old", "new", "unstarted")]
    for audit in audits[:2]:
        label(audit, 0, lead, "f")
    report = report_json(run)
    assert report["audit"]["name"] == "new"
    assert "ruled so far" in report["headline"] and "unfinished" in report["caveats"][0]
    assert report_json(run, "--audit", "old")["audit"]["id"] == audits[0].pk
    with pytest.raises(Refusal, match="has no audit"):
        report_json(run, "--audit", "absent")


def test_an_undecidable_ruling_is_not_called_no_ruling(run, audit, annotators, lead):
    vote(audit, 0, annotators, "uuu")
    rule(lead, audit, 0, "undecidable")
    assert report_json(run)["headline"].endswith("none of them is ruled pass or fail.")


def test_every_count_links_to_its_cases_in_an_audit_of_several_runs(as_lead, lead, annotators, scratch):
    runs = [make_run(scratch, "ppppfffepp", "long"), make_run(scratch, "pf", "short")]
    people = [lead, *annotators[:2]]
    audit = audit_of(lead, runs, people)
    open_verdicts(lead, runs[0], item_of(audit, 0).trajectory_id)
    for number, letters in enumerate(["ppp", "fff", "fff", "ppf", "ppp", "uuu", "pfu", "ppp", "pf", "f", "fff", "fff"]):
        vote(audit, number, people, letters, broken=number in (5, 10))
    rule(lead, audit, 3, "fail")
    rule(lead, audit, 5, "undecidable")
    CustomCause.objects.create(name="A & B #1", definition="Both.")
    for number, causes in ((1, ["exact_match", "custom:A & B #1"]), (2, ["exact_match"])):
        ruling.diagnose(lead, item_of(audit, number), [runs[0].official], causes)

    followed = check_links(as_lead, reverse("run_report", args=[runs[0].pk]))
    kinds = ("cause=custom", "cause=none", "undecidable", "mark=lead", "broken", "unblinded_label", "split", "=error")
    assert [kind for kind in kinds if kind not in followed] == []
    assert check_links(as_lead, reverse("run_report", args=[runs[1].pk]))
    assert check_links(as_lead, audit.get_absolute_url())
    page = as_lead.get(reverse("audit_report", args=[audit.pk])).text
    assert "is wrong on 4 of 5 cases ruled so far." in page and "is wrong on 1 of 2 cases." in page


def test_unblinded_labels_and_their_items_are_counted_apart(run, lead, admin):
    audit = audit_of(lead, [run], [lead, admin])
    for user in (lead, admin):
        open_verdicts(user, run, item_of(audit, 0).trajectory_id)
    vote(audit, 0, [lead, admin], "pp")
    report = build_report(run)
    assert (report.unblinded_labels, report.unblinded_items) == (2, 1)
    assert ItemFilter({"mark": "unblinded_label"}, audit).items().count() == 1


@pytest.mark.parametrize("query", ["run=0", "evaluation=x", "cause=%00", "against=no&page=-1", "state=%27"])
def test_a_filter_that_is_not_offered_matches_nothing(as_lead, audit, query):
    assert "No item matches" in as_lead.get(f"{reverse('items', args=[audit.pk])}?{query}").text
