import json
import re
from io import StringIO

import pytest
from django.core.management import call_command
from markdown_it import MarkdownIt

from adjudication.reports.table import Table
from benchmarks.models import Sighting
from harnesslab.errors import Refusal
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from tests.adjudication.support import make_run, output, report_json
from tests.adjudication.test_across import evaluated, labelled
from tests.llm.conftest import server  # noqa: F401

MARKUP = "<img src=x> a|b *c* [d](e) `f` &amp; \\ 5% $_#{}~^"


def test_evaluators_are_ranked_with_cases_as_the_unit(db, scratch):
    run = labelled(make_run(scratch, "p" * 12, trials=4), "f" * 8 + "p" * 4)
    evaluated(run, "shy", "f")
    evaluated(run, "right", "f" * 8 + "p" * 4)
    ranking = report_json(run)["ranking"]
    expected = [(1, "right"), (2, "tau2 (corrected)"), (3, "tau2"), (None, "shy")]
    assert [(one["rank"], one["name"]) for one in ranking] == expected
    gap = ranking[0]["over_official"]
    assert (gap["value"], gap["n"], gap["clear"]) == (pytest.approx(2 / 3), 3, False)
    with pytest.raises(Refusal, match="only 1 of the 12"):
        output("report", run.name, "--min-agreement", "0.1", "--evaluator", "shy")


def test_thresholds_need_peoples_rulings(run):
    labelled(run, "ppff", by_model=True)
    with pytest.raises(Refusal, match="no rulings by people"):
        output("report", run.name, "--min-agreement", "0")
    labelled(run, "pfff")
    output("report", run.name, "--min-agreement", "0.75", "--min-kappa", "0.5")
    for option, value in [("--min-agreement", "0.76"), ("--min-kappa", "0.51")]:
        out = StringIO()
        with pytest.raises(Refusal, match=f"below {value}"):
            call_command("report", run.name, "--json", option, value, stdout=out)
        assert json.loads(out.getvalue())["trajectories"] == 4
    for value in ("90", "nan"):
        with pytest.raises(Refusal, match="fraction"):
            output("report", run.name, "--min-agreement", value)


def test_the_file_is_inert_anonymous_and_self_contained(run, as_lead, scratch):
    assert "none has a ruling yet" in as_lead.get(f"/runs/{run.pk}/report/download/").text
    evaluated(labelled(run, "pfpf"), MARKUP, "pfpf")
    html = as_lead.get(f"/runs/{run.pk}/report/download/").text
    assert "wrong on 2 of 4 cases" in html and "Annotator 1" in html and run.files.get().artifact_id in html
    assert "&lt;img" in html and "rosalind" not in html
    assert not re.search(r"<(a|img|script|link)\b|url\(|@import|/audits/", html)
    assert Sighting.objects.count() == html.count("<article>") == 2
    output("report", run.name, "--html", scratch / "named.html", "--names")
    assert "rosalind" in (scratch / "named.html").read_text()
    with pytest.raises(Refusal, match="cannot be written"):
        output("report", run.name, "--html", scratch / "missing" / "report.html")


def test_copied_tables_keep_text_as_text():
    table = Table("t", ["Name", "n"], [[MARKUP, "1\n2"]], [1])
    tokens = MarkdownIt("commonmark").enable("table").parse(table.markdown())
    cells = [[(part.type, part.content) for part in token.children] for token in tokens if token.type == "inline"]
    assert cells[2:] == [[("text", MARKUP)], [("text", "1 2")]]
    assert r"\&amp; \textbackslash{} 5\% \$\_\#\{\}\textasciitilde{}\textasciicircum{} & 1 2 \\" in table.latex()


def test_a_judge_is_tried_on_the_ruled_trajectories_only(transactional_db, run, client, admin, server):  # noqa: F811
    labelled(run, "pf")
    client.force_login(admin)
    url = f"/runs/{run.pk}/ranking/judge/"
    asked = {"action": "start", "judge": "rubric", "prompt": "Be strict.", "repeats": 1, "model": "scripted: scripted"}
    assert "Judge run with rubric" in client.post(url, asked, follow=True).text
    server.script = lambda request: {"reason": "Scripted.", "verdict": "pass"}
    assert run_here(Job.objects.get(kind="judge")).units_total == 2
    assert len(client.get(f"/runs/{run.pk}/ranking/").context["ranking"]) == 2
    assert "Be strict." in client.get(url).text
