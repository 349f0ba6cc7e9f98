from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.urls import reverse

from adjudication.models import Assignment, Audit, Item, State
from adjudication.reports.comparison import Comparison, compare, ruled_scores
from adjudication.reports.progress import Progress, progress_by_run
from benchmarks.models import Evaluation, Run
from benchmarks.models.evaluations import in_order
from harnesslab.stats import Estimate
from harnesslab.text import counted


@dataclass(frozen=True)
class Row:
    evaluation: Evaluation
    official: bool
    comparison: Comparison | None


@dataclass(frozen=True)
class Report:
    run: Run
    rows: list[Row]
    """The official evaluator first."""
    audit: Audit | None = None
    progress: Progress | None = None
    ruled_score: Estimate | None = None
    unblinded_labels: int = 0
    unblinded_items: int = 0
    """How many items those labels are on."""

    @property
    def official(self) -> Row | None:
        return next((row for row in self.rows if row.official), None)

    @property
    def judges(self) -> str:
        """Whose rulings these are. A model's are never called people's."""
        return "the model's labels" if self.audit and self.audit.by_model else "people"

    @property
    def unit(self) -> tuple[str, str]:
        return ("case", "cases") if self.run.size == self.run.cases else ("trajectory", "trajectories")

    @property
    def headline(self) -> str:
        return f"{self.run.diagnostic_warning} {self._finding}".lstrip()

    @property
    def _finding(self) -> str:
        official = self.official
        if not official:
            return "No evaluator has scored this run."
        subject = "The official judge" if official.evaluation.kind == "llm" else "The official evaluator"
        if not (official.comparison and self.audit and self.progress):
            score = official.evaluation.score
            lack = (
                "none of them is ruled pass or fail"
                if self.progress and self.progress.ruled
                else "none has a ruling yet"
            )
            return f"{subject} passes {score.passed:,} of {counted(score.scored, *self.unit)}; {lack}."
        table = official.comparison.table
        verb = "differs from the model's labels" if self.audit.by_model else "is wrong"
        scope = "" if self.progress.complete else " ruled so far"
        return f"{subject} {verb} on {table.disagreements:,} of {counted(table.total, *self.unit)}{scope}."

    @property
    def caveats(self) -> list[str]:
        """What the figures leave out."""
        if not (self.audit and self.progress):
            return []
        progress, sentences = self.progress, []
        if not progress.complete:
            sentences.append(
                f"This audit is unfinished, with {progress.waiting:,} waiting for labels and {progress.disputed:,} "
                "with the lead. Easy, unanimous items are ruled first, so these figures do not describe the run."
            )
        if progress.items < self.run.size:
            sentences.append(f"The audit covers {progress.items:,} of the run's {counted(self.run.size, *self.unit)}.")
        if self.audit.by_model:
            sentences.append("These rulings rest on a model's labels. They are not people's judgement.")
        return sentences

    @property
    def items_url(self) -> str:
        """Further filters of `ItemFilter` can be appended, each after an ampersand."""
        return reverse("items", args=[self.audit.pk], query={"run": self.run.pk}) if self.audit else ""


def audits_of(run: Run) -> QuerySet[Audit]:
    """A merged retry also has the audits of the trajectories that it kept."""
    if not run.launch.get("chosen_by"):
        return run.audits.all()
    return Audit.objects.filter(Exists(Item.objects.filter(audit=OuterRef("pk"), trajectory__entries__run=run)))


def default_audit(run: Run) -> Audit | None:
    """The latest with rulings, and people's before a model's."""
    ruled = Item.objects.filter(audit=OuterRef("pk"), state=State.RULED, trajectory__entries__run=run)
    return audits_of(run).annotate(has_rulings=Exists(ruled)).order_by("-has_rulings", "by_model", "-pk").first()


def build_report(run: Run, audit: Audit | None = None) -> Report:
    audit = audit or default_audit(run)
    return build_reports([run], audit)[0] if audit else Report(run, _rows(run, run.evaluations.current(), {}))


def build_reports(runs: Sequence[Run], audit: Audit) -> list[Report]:
    """In the same few queries, however many runs there are."""
    evaluations = defaultdict(list)
    for evaluation in Evaluation.objects.current().filter(run__in=runs):
        evaluations[evaluation.run_id].append(evaluation)
    comparisons, progress, scores = compare(audit, runs), progress_by_run(audit, runs), ruled_scores(audit, runs)
    unblinded = Assignment.objects.filter(item__audit=audit, unblinded=True).values_list(
        "item__trajectory__entries__run"
    )
    counts = {
        run_id: rest for run_id, *rest in unblinded.annotate(labels_n=Count("*"), items_n=Count("item", distinct=True))
    }
    return [
        Report(
            run,
            _rows(run, evaluations[run.pk], comparisons),
            audit,
            progress[run.pk],
            scores[run.pk],
            *counts.get(run.pk, ()),
        )
        for run in runs
    ]


def _rows(run: Run, evaluations: Iterable[Evaluation], comparisons: dict[int, Comparison]) -> list[Row]:
    evaluations = in_order(run, evaluations)
    return [Row(one, one.pk == run.official_id, comparisons.get(one.pk)) for one in evaluations]
