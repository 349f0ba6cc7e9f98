from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import cast

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from benchmarks import codec
from benchmarks import trajectory as records
from benchmarks.models.runs import Run, Trajectory
from benchmarks.score import Score

WITH_ERRATA = " (with errata)"
UNRELIABLE = "unreliable_case"
"""The problem of a verdict that abstains because of an erratum."""


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def current(self) -> "EvaluationQuerySet":
        return self.filter(superseded=False)


class Evaluation(models.Model):
    """One pass of one evaluator over a run."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="evaluations")
    evaluator = models.TextField()
    kind = models.TextField(help_text="deterministic, llm or mixed")
    repeat = models.IntegerField(default=1)
    corrects = models.TextField(default="", help_text="For a corrected evaluator, the name of the evaluation it mends")
    superseded = models.BooleanField(default=False, help_text="A later correction stands in its place")
    tally = models.JSONField(default=dict, help_text="Its verdicts, counted whenever some are added")
    created_at = models.DateTimeField(db_default=Now())

    objects = EvaluationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["run", "evaluator", "repeat"], name="repeat_once")]

    @property
    def name(self) -> str:
        return self.evaluator if self.repeat == 1 else f"{self.evaluator} #{self.repeat}"

    @property
    def applies_errata(self) -> bool:
        """It mends the official evaluation by what people said, where another corrected one uses rules."""
        return bool(self.corrects) and self.evaluator.endswith(WITH_ERRATA)

    @property
    def is_official(self) -> bool:
        return self.run.official_id == self.pk

    @cached_property
    def score(self) -> Score:
        cases = {(passes, trials): count for passes, trials, count in self.tally.get("cases", [])}
        return Score(Counter(self.tally.get("outcomes", {})), cases)


def in_order(run: Run, evaluations: Iterable[Evaluation]) -> list[Evaluation]:
    """The official one first, and each corrected one after the one that it mends."""
    by_name = {evaluation.name: evaluation for evaluation in evaluations}

    def place(evaluation: Evaluation) -> tuple[bool, int, int]:
        source = by_name.get(evaluation.corrects, evaluation)
        return source.pk != run.official_id, source.pk, evaluation.pk

    return sorted(by_name.values(), key=place)


class Verdict(models.Model):
    evaluation = models.ForeignKey(Evaluation, on_delete=models.CASCADE, related_name="verdicts", db_index=False)
    trajectory = models.ForeignKey(Trajectory, on_delete=models.PROTECT, related_name="verdicts", db_index=False)
    outcome = models.TextField()
    score = models.FloatField(null=True)
    problem = models.TextField()
    digest = models.BigIntegerField(help_text="Of outcome, score and reason: tells a second judgement from a copy")
    packed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "trajectory"], name="one_verdict_each")]
        indexes = [
            models.Index(fields=["evaluation", "problem"], condition=models.Q(problem__gt=""), name="verdict_problems"),
            models.Index(fields=["trajectory"], include=["evaluation", "outcome"], name="verdicts_of_trajectory"),
        ]

    @cached_property
    def evidence(self) -> records.Evidence:
        return codec.unpack(self.packed, records.Evidence)

    def as_record(self, evaluator: str) -> records.Verdict:
        return records.Verdict(evaluator, cast(records.Outcome, self.outcome), self.score, self.problem, self.evidence)


class Sighting(models.Model):
    """This person has opened this trajectory's verdicts, so what they say of it afterwards is not blind."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+", db_index=False)
    trajectory = models.ForeignKey(Trajectory, on_delete=models.CASCADE, related_name="+")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "trajectory"], name="first_sighting_only")]
