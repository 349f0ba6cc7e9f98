"""The across-runs table in words, as a table and as data."""

from dataclasses import asdict
from typing import Any

from django.urls import reverse

from adjudication.reports.across import Across, Line
from adjudication.reports.comparison import Comparison
from adjudication.reports.table import Link, Table
from adjudication.taxonomy import Cause, all_causes
from harnesslab.commands import rate_text
from harnesslab.text import counted

_HEADINGS = ["Benchmark", "Evaluator", "Agent", "Audited", "Disagree", "Rate", "False pos.", "False neg."]


def across_sentences(across: Across) -> list[str]:
    """The finding, then what it rests on."""
    table, rate = across.total.table, across.total.error_rate
    found = f"{table.disagreements:,} of {counted(table.total, 'audited trajectory', 'audited trajectories')}"
    if not rate:
        sentences = ["No finished audit by people speaks for a whole run yet, so there is no total."]
    elif across.weighted:
        sentences = [
            f"Official evaluators are wrong on an estimated {rate_text(rate)} of these runs' trajectories.",
            f"They were wrong on {found}. Samples are weighted to their whole runs, and the 95% interval is for what "
            "checking every trajectory would have given.",
        ]
    else:
        sentences = [
            f"Official evaluators are wrong on {found}: {rate_text(rate)}.",
            "The 95% interval is for similar cases, and takes all attempts at one case as one unit.",
        ]
    if across.repeated:
        sentences.append(f"Shared trajectories count once, so the total is {across.repeated:,} short of the rows' sum.")
    if left_out := sum(bool(line.left_out) for line in across.lines):
        sentences.append(f"The total leaves out {counted(left_out, 'run')}; the last column says why.")
    if any(line.standing.audit.exploratory and not line.left_out for line in across.lines):
        sentences.append("A sample was extended after labels had come in, so the interval is exploratory.")
    return sentences


def across_table(across: Across) -> Table:
    known, rows = all_causes(), []
    for line in across.lines:
        one, run = line.standing, line.standing.run
        url = reverse("items", args=[one.audit.pk], query={"run": run.pk, "evaluation": run.official_id})
        agent = Link(_agent(line), one.report_url)
        status = f"no: {line.left_out}" if line.left_out else "yes, weighted" if one.sample else "yes"
        evaluator = run.official.name if run.official else ""
        rows.append([run.benchmark_title, evaluator, agent, *_cells(line.comparison, known, url), status])
    if across.total.error_rate:
        rows.append(["Total", "", "", *_cells(across.total, known, ""), ""])
    return Table("across", [*_HEADINGS, "Root causes", "In the total"], rows, range(3, 8))


def _agent(line: Line) -> str:
    run = line.standing.run
    return run.name if run.model in run.name else f"{run.model} ({run.name})"


def _cells(comparison: Comparison, known: dict[str, Cause], url: str) -> list[object]:
    def count(number: int, against: str) -> Link:
        return Link(f"{number:,}", url and f"{url}&against={against}")

    table = comparison.table
    causes = [f"{known[key].name} {n:,}" for key, n in comparison.causes.most_common()]
    causes += [f"{comparison.undiagnosed:,} not recorded"] * bool(comparison.undiagnosed)
    return [
        count(table.total, "compared"),
        count(table.disagreements, "wrong"),
        rate_text(comparison.error_rate),
        count(table.false_positives, "false_positive"),
        count(table.false_negatives, "false_negative"),
        "; ".join(causes) or "–",
    ]


def across_data(across: Across) -> dict[str, Any]:
    rows = [
        {
            "run": (run := line.standing.run).name,
            "benchmark": run.benchmark,
            "evaluator": run.official and run.official.name,
            "agent": run.model,
            "audit": line.standing.audit.pk,
            "weighted": bool(line.standing.sample),
            "left_out": line.left_out or None,
            **_figures(line.comparison),
        }
        for line in across.lines
    ]
    return {"rows": rows, "total": _figures(across.total) | {"weighted": across.weighted, "repeated": across.repeated}}


def _figures(comparison: Comparison) -> dict[str, Any]:
    table, rate = comparison.table, comparison.error_rate
    return {
        "audited": table.total,
        **{name: getattr(table, name) for name in ("disagreements", "false_positives", "false_negatives")},
        "rate": rate and asdict(rate),
        "root_causes": dict(comparison.causes.most_common()),
    }
