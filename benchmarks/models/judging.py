from django.db import models

from benchmarks.models.evaluations import Verdict
from benchmarks.models.runs import Run


class JudgeSetup(models.Model):
    """What the hash in a built-in judge's name stands for."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="judge_setups", db_index=False)
    digest = models.TextField()
    judge = models.TextField()
    settings = models.JSONField(default=dict)
    endpoint = models.TextField(help_text="Empty for batch files")
    model = models.TextField()
    repeats = models.IntegerField(default=0, help_text="How many repeat numbers have been given out")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "digest"], name="judge_setup_once")]

    @property
    def evaluator(self) -> str:
        return f"{self.judge}:{self.model[:150]}:{self.digest}"


class JudgeCalls(models.Model):
    """The requests and replies behind a verdict. They are large, so they stand apart from its evidence."""

    verdict = models.OneToOneField(Verdict, on_delete=models.CASCADE, related_name="calls")
    packed = models.BinaryField()
