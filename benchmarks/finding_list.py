from typing import Any

from django.db.models import QuerySet

from benchmarks.diagnostics.kinds import KINDS
from benchmarks.models import Finding


def findings_data(findings: QuerySet[Finding]) -> list[dict[str, Any]]:
    """As commands and the API give them. `evaluator` is null for a finding about conduct."""
    columns = ("kind", "entry__case", "entry__trial", "evaluator", "step", "sentence", "quote")
    rows = findings.order_by("entry__position", "kind", "evaluator", "step", "sentence").values_list(*columns)
    return [
        {
            "kind": kind,
            "case": case,
            "trial": trial,
            "evaluator": evaluator or None,
            "step": step or None,
            "sentence": sentence,
            "quote": quote,
            "suggested_cause": KINDS[kind].cause or None,
        }
        for kind, case, trial, evaluator, step, sentence, quote in rows
    ]
