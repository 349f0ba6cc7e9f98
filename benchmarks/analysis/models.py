from django.db import models

from benchmarks.models import Run


class GroupedRun(models.Model):
    """A run's place among the repeats that are kept under a name."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="repeat_groups", db_index=False)
    name = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="run_once_per_group")]
