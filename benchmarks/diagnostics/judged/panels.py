"""Expected against observed: tools, claims or key points, and the answer."""

from collections import Counter

from benchmarks.diagnostics.examination import Panel, Row
from benchmarks.diagnostics.judged.calls import Work
from benchmarks.trajectory import Trajectory, Verdict

_LONGEST_ANSWER = 2_000


def panels_of(record: Trajectory, verdicts: list[Verdict], work: Work) -> list[Panel]:
    claims = [_claims(verdict) for verdict in verdicts if "claim_scores" in verdict.evidence.extra]
    claims = [panel for panel in claims if panel.rows]
    panels = [_tools(work), *(claims or [_key_points(record)]), _answer(record, work)]
    return [panel for panel in panels if panel.rows]


def _tools(work: Work) -> Panel:
    if not work.expected:
        return Panel("Tools")
    called = Counter(step.name for step in work.calls)
    failed = Counter(step.name for step in work.calls if step.failed)
    expected = set(work.expected)
    rows = [
        Row(name, "Called", _calls(called[name], failed[name]), called[name] > failed[name]) for name in work.expected
    ]
    rows += [Row(name, "", _calls(count, failed[name])) for name, count in called.items() if name not in expected]
    return Panel("Tools", rows, "The reference is one way to do the task. The score does not depend on following it.")


def _calls(count: int, failed: int) -> str:
    if not count:
        return "Not called"
    return f"{count} call{'s' if count > 1 else ''}" + (f", {failed} failed" if failed else "")


def _claims(verdict: Verdict) -> Panel:
    checks = [check for check in verdict.evidence.checks if check.kind == "claim"]
    scored = zip(checks, verdict.evidence.extra["claim_scores"], strict=False)
    rows = [
        Row(f"Claim {n}", check.subject, "Not judged" if check.met is None else f"{score:g}", check.met, check.detail)
        for n, (check, score) in enumerate(scored, 1)
    ]
    title = f"Claims, scored by {verdict.evaluator}"
    return Panel(title, rows, verdict.evidence.reason, failed=verdict.outcome == "fail")


def _key_points(record: Trajectory) -> Panel:
    rows = [Row(f"Point {n}", point) for n, point in enumerate(record.task.reference.criteria, 1)]
    return Panel("Key points", rows, "The files hold no score for each point.")


def _answer(record: Trajectory, work: Work) -> Panel:
    expected = record.task.reference.answer
    given = work.answer.text if work.answer else "No final answer"
    return Panel("Answer", [Row("Answer", _shortened(expected), _shortened(given))] if expected.strip() else [])


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_ANSWER else f"{text[:_LONGEST_ANSWER]}…"
