from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from benchmarks import codec, trajectory
from harnesslab.errors import Refusal
from harnesslab.jobs.models import Job
from harnesslab.storage import original_name

if TYPE_CHECKING:
    from benchmarks.models.evaluations import Evaluation

BENCHMARK_TITLES = {
    "chat": "Chat logs",
    "bfcl": "BFCL",
    "livemcpbench": "LiveMCPBench",
    "tau2": "τ²-bench",
    "tau-bench": "τ-bench",
    "inspect": "Inspect",
    "mcp-atlas": "MCP-Atlas",
    "veritas": "Tool-Veritas",
    "traces": "Production traces",
}
LONGEST_NAME = 200


def check_name(name: str, what: str = "A run's name") -> None:
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise Refusal(f"{what} is one line of at most {LONGEST_NAME} characters.")


class Artifact(models.Model):
    """An original file, byte for byte."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    size = models.BigIntegerField()
    created_at = models.DateTimeField(db_default=Now())

    @property
    def storage_name(self) -> str:
        return original_name(self.sha256)


class Trajectory(models.Model):
    """One attempt at a case. Verdicts and labels attach here, so they follow it into every run that lists it."""

    identity = models.BinaryField(unique=True)
    case_digest = models.BinaryField(help_text="Hash of the case's definition")
    title = models.TextField()
    calls = models.IntegerField()
    lacks = models.SmallIntegerField(help_text="How many things its files lack; -1 once a later file has corrected it")
    record_version = models.SmallIntegerField()
    packed = models.BinaryField()

    @cached_property
    def record(self) -> trajectory.Trajectory:
        return codec.unpack(self.packed, trajectory.Trajectory)


class RunQuerySet(models.QuerySet["Run"]):
    def current(self) -> "RunQuerySet":
        return self.filter(archived_at=None)

    def named(self, name: str) -> "Run":
        if run := self.filter(name=name).first():
            return run
        raise Refusal(f"There is no run named {name!r}; `harnesslab runs` lists them.")


class Run(models.Model):
    name = models.CharField(max_length=200, unique=True)
    benchmark = models.TextField()
    format = models.TextField()
    model = models.TextField(blank=True)
    provenance = models.JSONField(default=list, help_text="Pairs of label and value; jsonb would reorder an object")
    notices = models.JSONField(default=list)
    official = models.ForeignKey("Evaluation", null=True, on_delete=models.SET_NULL, related_name="+")
    official_stands_in = models.BooleanField(default=True, help_text="Until the benchmark's own evaluator arrives")
    size = models.IntegerField(default=0)
    cases = models.IntegerField(default=0)
    demo = models.BooleanField(default=False)
    launch = models.JSONField(default=dict, help_text="The settings and harness that it was launched with")
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+", help_text="That launched it")
    repeat_group = models.TextField(default="", help_text="Shared by the repeats of one launch")
    retry_of = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="retries")
    diagnostic = models.BooleanField(default=False, help_text="A retry whose score is not the agent's")
    archived_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(db_default=Now())
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")

    objects = RunQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    def evaluation_named(self, name: str) -> "Evaluation":
        evaluations = {evaluation.name: evaluation for evaluation in self.evaluations.current()}
        if name not in evaluations:
            raise Refusal(f"{self} has no evaluator named {name!r}; it has {', '.join(evaluations) or 'none'}.")
        return evaluations[name]

    @property
    def benchmark_title(self) -> str:
        return BENCHMARK_TITLES.get(self.benchmark, self.benchmark)

    @property
    def diagnostic_warning(self) -> str:
        cause = "cases were chosen by their outcome or rerun in another way, so this is not a score to report"
        return f"Diagnostic retry: {cause}." if self.diagnostic else ""

    @property
    def headline_run(self) -> "Run | None":
        """The run whose score is the one to report."""
        return (self.retry_of and self.retry_of.headline_run) if self.diagnostic else self

    @cached_property
    def relatives(self) -> list[tuple[str, "Run"]]:
        related = models.Q(pk=self.retry_of_id or 0) | models.Q(retry_of=self)
        related |= models.Q(repeat_group=self.repeat_group) if self.repeat_group else models.Q()
        return sorted(
            ((self._relation_to(other), other) for other in Run.objects.filter(related).exclude(pk=self.pk)),
            key=lambda pair: (pair[0], pair[1].pk),
        )

    def _relation_to(self, other: "Run") -> str:
        if other.pk == self.retry_of_id:
            return "A retry of"
        return "Retried as" if other.retry_of_id == self.pk else "Repeated in"

    @property
    def variance_url(self) -> str:
        repeats = [other.pk for _, other in self.relatives if other.repeat_group == self.repeat_group]
        return reverse("variance", query={"run": sorted([self.pk, *repeats])})


class RunFile(models.Model):
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="files")
    artifact = models.ForeignKey(Artifact, on_delete=models.PROTECT, related_name="uses")
    name = models.TextField()
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "artifact"], name="file_once_per_run")]


class Entry(models.Model):
    """A trajectory's place in a run. It repeats what lists filter by, so that they read this table alone."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="entries", db_index=False)
    trajectory = models.ForeignKey(Trajectory, on_delete=models.PROTECT, related_name="entries", db_index=False)
    position = models.IntegerField()
    suite = models.TextField()
    case = models.TextField()
    trial = models.IntegerField()
    category = models.TextField()
    tool_errors = models.IntegerField()
    outcome = models.TextField(help_text="The official verdict's")
    problem = models.TextField(help_text="The official verdict's")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "case", "trial", "suite"], name="one_trajectory_per_trial"),
            models.UniqueConstraint(fields=["trajectory", "run"], name="trajectory_once_per_run"),
        ]
        indexes = [
            models.Index(fields=["run", "position"], name="entries_in_order"),
            models.Index(fields=["run", "category"], condition=models.Q(category__gt=""), name="entry_categories"),
            models.Index(fields=["run", "problem"], condition=models.Q(problem__gt=""), name="entry_problems"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("trajectory", args=[self.run_id, self.trajectory_id])
