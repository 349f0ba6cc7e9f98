from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.urls import reverse

from adjudication.models import Assignment, Audit, Design, Item, State
from adjudication.reports.comparison import Comparison, compare, ruled_scores
from adjudication.reports.progress import Progress, progress_by_run
from adjudication.reports.sample import Sample, samples_of
from benchmarks.models import Evaluation, Run
from benchmarks.models.evaluations import in_order
from harnesslab.stats import Estimate
from harnesslab.stats.sampled import Stratum, bounds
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
    sample: Sample | None = None
    """Where the audit is a finished random sample of this run. The rows' rates are then weighted to the whole run."""

    @property
    def human_score(self) -> Estimate | None:
        """The run's score by the rulings. None where they do not speak for the whole run."""
        if self.sample:
            return self.sample.score
        return self.ruled_score if self.progress and self.progress.ruled == self.run.size else None

    @property
    def estimated(self) -> bool:
        return bool(self.sample and self.sample.partial)

    @property
    def decided(self) -> int:
        """How many trajectories are ruled pass or fail."""
        return self.progress.outcomes["pass"] + self.progress.outcomes["fail"] if self.progress else 0

    def covers_enough(self, comparison: Comparison) -> bool:
        """An evaluator that answers only the easy cases would otherwise look the best."""
        return 2 * comparison.table.total >= self.decided

    @property
    def score_bounds(self) -> tuple[float, float] | None:
        """What is certain, whatever the unruled trajectories turn out to be."""
        if not self.progress or not (size := self.run.size - self.progress.undecidable):
            return None
        passes, fails = self.progress.outcomes["pass"], self.progress.outcomes["fail"]
        return bounds([Stratum(size, passes + fails, passes)])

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
        if self.sample and self.sample.partial and (rate := official.comparison.error_rate):
            share = f"{rate.value:.0%} of the run's {counted(self.run.size, *self.unit)}"
            return f"{subject} {verb} on an estimated {share} ({rate.low:.0%} to {rate.high:.0%})."
        scope = " ruled so far" if not self.progress.complete else "" if self.human_score else " that were audited"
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
        covered = f"{progress.items:,} of the run's {counted(self.run.size, *self.unit)}"
        if self.sample and self.sample.partial:
            sentences.append(
                f"The audit sampled {covered}. Rates are weighted to the whole run, and their intervals are for what "
                "checking every one would have given; counts are as found in the sample."
            )
        elif progress.items < self.run.size and (progress.complete or not self.audit.sampled):
            sentences.append(f"The audit covers {covered}. They are no random sample, so nothing is extrapolated.")
        if self.audit.exploratory:
            sentences.append("The sample was extended after labels had come in, so its intervals are exploratory.")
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
    audits = audits_of(run).exclude(design=Design.CALIBRATION)
    return audits.annotate(has_rulings=Exists(ruled)).order_by("-has_rulings", "by_model", "-pk").first()


def build_report(run: Run, audit: Audit | None = None) -> Report:
    audit = audit or default_audit(run)
    return build_reports([run], audit)[0] if audit else Report(run, _rows(run, run.evaluations.current(), {}))


def build_reports(runs: Sequence[Run], audit: Audit) -> list[Report]:
    """In the same few queries, however many runs there are."""
    evaluations = defaultdict(list)
    for evaluation in Evaluation.objects.current().filter(run__in=runs):
        evaluations[evaluation.run_id].append(evaluation)
    comparisons, progress, scores = compare(audit, runs), progress_by_run(audit, runs), ruled_scores(audit, runs)
    samples = samples_of(audit, [run for run in runs if progress[run.pk].complete])
    for sample in samples.values():
        comparisons |= sample.weighted(comparisons)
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
            unblinded_labels=counts.get(run.pk, (0, 0))[0],
            unblinded_items=counts.get(run.pk, (0, 0))[1],
            sample=samples.get(run.pk),
        )
        for run in runs
    ]


def _rows(run: Run, evaluations: Iterable[Evaluation], comparisons: dict[int, Comparison]) -> list[Row]:
    evaluations = in_order(run, evaluations)
    return [Row(one, one.pk == run.official_id, comparisons.get(one.pk)) for one in evaluations]
