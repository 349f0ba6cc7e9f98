from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse

from adjudication.models.audits import Audit, Item
from harnesslab import bulk


class Queue(models.Model):
    """One annotator's work in an audit. Someone whose labels were imported has a name and no account."""

    audit = models.ForeignKey(Audit, on_delete=models.CASCADE, related_name="queues")
    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="queues")
    imported_name = models.TextField(default="")
    size = models.IntegerField(default=0)
    done = models.IntegerField(default=0)
    last_position = models.IntegerField(default=0, help_text="Never reused, so an old link cannot open another item")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["audit", "annotator"], name="one_queue_per_account"),
            models.UniqueConstraint(
                fields=["audit", "imported_name"], condition=Q(annotator=None), name="one_queue_per_name"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("queue", args=[self.pk])

    @property
    def name(self) -> str:
        return self.annotator.username if self.annotator else self.imported_name

    @property
    def left(self) -> int:
        return self.size - self.done

    def upcoming(self, count: int, besides: int = 0) -> list[int]:
        """Positions of the unlabelled items that come next. Skipped ones come last."""
        statement = """SELECT position FROM adjudication_assignment WHERE queue_id = %s AND value = ''
                       AND position <> %s ORDER BY skips, position LIMIT %s"""
        return [position for (position,) in bulk.query(statement, [self.pk, besides, count])]


class Assignment(models.Model):
    """An item's place in a queue, with a summary of the labels given there."""

    queue = models.ForeignKey(Queue, on_delete=models.CASCADE, related_name="assignments", db_index=False)
    item = models.ForeignKey(Item, on_delete=models.CASCADE, related_name="assignments", db_index=False)
    position = models.IntegerField()
    tiebreak = models.BooleanField(db_default=False, help_text="Asked for because the first labels differed")
    skips = models.IntegerField(db_default=0)
    value = models.TextField(db_default="", help_text="The latest label's")
    independent_value = models.TextField(db_default="", help_text="The last before any ruling, or else the first")
    broken = models.BooleanField(db_default=False)
    unblinded = models.BooleanField(db_default=False)
    seconds = models.FloatField(db_default=0.0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["queue", "position"], name="one_item_per_position"),
            models.UniqueConstraint(fields=["item", "queue"], name="item_once_per_queue"),
        ]
        indexes = [
            models.Index(fields=["queue", "skips", "position"], condition=Q(value=""), name="waiting_work"),
            models.Index(fields=["queue"], include=["seconds"], condition=~Q(value=""), name="finished_work"),
            models.Index(fields=["item"], condition=Q(unblinded=True), name="unblinded_work"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.queue_id, self.position])

    @property
    def label(self) -> "Label | None":
        return self.labels.order_by("pk").last() if self.value else None


class Label(models.Model):
    """Append-only: a revision is a new row."""

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="labels")
    value = models.TextField()
    note = models.TextField(db_default="")
    step_notes = models.JSONField(db_default=models.Value({}, models.JSONField()), help_text="By step id")
    broken = models.BooleanField(db_default=False)
    seconds = models.FloatField(db_default=0.0)
    unblinded = models.BooleanField(db_default=False, help_text="Its author had opened this trajectory's verdicts")
    guideline_version = models.IntegerField(db_default=0)
    submission = models.UUIDField(null=True, help_text="Made by the browser, so that a repeated request counts once")
    created_at = models.DateTimeField(db_default=Now())
