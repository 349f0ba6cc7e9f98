"""Findings about conduct, and changes of state, as they appear on a step's card."""

from collections import defaultdict

from benchmarks.diagnostics.examination import Change, Conduct, Finding
from benchmarks.diagnostics.kinds import KINDS
from benchmarks.display.markup import escape

_CHANGES_SHOWN = 40


class ConductView:
    def __init__(self, conduct: Conduct, last_step: str) -> None:
        self._findings: dict[str, list[Finding]] = defaultdict(list)
        self._changes: dict[str, list[Change]] = defaultdict(list)
        for finding in conduct.findings:
            self._findings[finding.step or last_step].append(finding)
        for change in conduct.changes:
            self._changes[change.step].append(change)

    def mark(self, step_id: str) -> str:
        """One word for the outline."""
        findings = self._findings.get(step_id)
        return KINDS[findings[-1].kind].mark if findings else ""

    def errs(self, step_id: str) -> bool:
        return any(finding.kind == "tool_error" for finding in self._findings.get(step_id, ()))

    def notes(self, step_id: str, error_is_marked: bool) -> str:
        html = "".join(
            f'<p class="finding"><b>{KINDS[finding.kind].title}.</b> {escape(finding.sentence)}</p>'
            for finding in self._findings.get(step_id, ())
            if not (error_is_marked and finding.kind == "tool_error")
        )
        if changes := self._changes.get(step_id):
            lines = [_line(change) for change in changes[:_CHANGES_SHOWN]]
            if more := len(changes[_CHANGES_SHOWN:]):
                lines.append(f"and {more:,} more")
            html += (
                '<div class="part changes"><b>State changed</b><pre class="data">' + "\n".join(lines) + "</pre></div>"
            )
        return html


def _line(change: Change) -> str:
    before = "" if change.before is None else f"<del>{escape(change.before)}</del> → "
    after = "<i>removed</i>" if change.after is None else f"<ins>{escape(change.after)}</ins>"
    return f'<span class="k">{escape(change.path)}:</span> {before}{after}'
