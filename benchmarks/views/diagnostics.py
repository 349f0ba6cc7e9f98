"""What leads see of a trajectory's examination. Callers have recorded that its verdicts were opened."""

from collections import defaultdict
from typing import Any

from django.template.loader import render_to_string

from benchmarks.diagnostics.examination import Examination
from benchmarks.health import PART_TITLES
from benchmarks.models import Entry, Verdict
from benchmarks.models import Examination as Stored
from benchmarks.trajectory import Trajectory


def diagnostics_context(entry: Entry, record: Trajectory, verdicts: list[Verdict]) -> dict[str, Any]:
    stored = Stored.objects.filter(entry=entry).first()
    details = stored.details if stored else Examination()
    numbers = {step.id: number for number, step in enumerate(record.steps, 1)}
    after = defaultdict(list)
    for panel in details.panels:
        after[panel.after if panel.after in numbers else ""].append(panel)
    failed = [panel.after for panel in details.panels if panel.failed and panel.after in numbers]
    judges = [one for one in verdicts if one.evaluation.kind == "llm" and not one.evaluation.corrects]
    official = verdicts[0].evaluation.name if verdicts else ""
    alike = defaultdict(list)
    for finding in sorted(
        entry.findings.exclude(evaluator="").order_by("pk"), key=lambda one: one.evaluator != official
    ):
        alike[finding.kind, finding.sentence, finding.quote].append(finding)
    return {
        "opening_panels": after.pop("", []),
        "panels_after": {
            step: render_to_string("benchmarks/findings/panels.html", {"panels": panels})
            for step, panels in after.items()
        },
        "open_at": min(failed, key=numbers.__getitem__, default=""),
        "judges": judges if len(judges) > 1 else [],
        "findings": [(same[0], [one.evaluator for one in same]) for same in alike.values()],
        "parts": [(title, getattr(details.parts, part)) for part, title in PART_TITLES.items()] if stored else [],
    }
