from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from adjudication.models.audits import Item
from benchmarks.models import Evaluation


class Ruling(models.Model):
    """Append-only. An item's latest row is in force; one without an outcome takes the earlier ruling back."""

    class Kind(models.TextChoices):
        UNANIMOUS = "unanimous", "The labels agreed"
        LEAD = "lead", "Ruled"
        REUSED = "reused", "Taken from an earlier audit"
        REOPENED = "reopened", "Reopened"
        WITHDRAWN = "withdrawn", "The labels no longer agreed"
        RETURNED = "returned", "A label changed, so it went back to the lead"

    item = models.ForeignKey(Item, on_delete=models.CASCADE, related_name="rulings")
    kind = models.TextField(choices=Kind)
    outcome = models.TextField(db_default="")
    reason = models.TextField(db_default="")
    unblinded = models.BooleanField(db_default=False)
    created_at = models.DateTimeField(db_default=Now())
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+", db_index=False
    )


class CustomCause(models.Model):
    """A root cause that a lead added to the taxonomy."""

    name = models.CharField(max_length=80, unique=True)
    definition = models.TextField(max_length=1_000)
    example = models.TextField(max_length=1_000, blank=True)
    created_at = models.DateTimeField(db_default=Now())
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")


class Diagnosis(models.Model):
    """Why an evaluator disagreed with a ruling. A change is a new row."""

    item = models.ForeignKey(Item, on_delete=models.CASCADE, related_name="diagnoses")
    evaluation = models.ForeignKey(Evaluation, on_delete=models.CASCADE, related_name="diagnoses")
    causes = ArrayField(models.TextField(), help_text="Keys of the taxonomy")
    note = models.TextField(default="")
    current = models.BooleanField(default=True)
    created_at = models.DateTimeField(db_default=Now())
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "evaluation"], condition=Q(current=True), name="one_diagnosis")
        ]
