"""The search index. All of it is derived from the trajectories, and rebuilt a span at a time."""

from django.db import models

SPAN = 1024
"""Trajectory ids to a span. The trigger that writes `SearchBacklog` divides by the same number."""


class SearchBacklog(models.Model):
    """Trajectories added, replaced or deleted since their span was indexed. A trigger writes it, so none is missed."""

    span = models.BigIntegerField()
    trajectories = models.IntegerField()


class SearchSegment(models.Model):
    """A sorted list of keys. A span has one, or several if its keys are too many to sort at once."""

    span = models.BigIntegerField()


class SearchBlock(models.Model):
    """Neighbouring keys, each with a bitmap of the span's trajectories that hold it."""

    segment = models.ForeignKey(SearchSegment, on_delete=models.CASCADE, related_name="blocks", db_index=False)
    first = models.BinaryField()
    packed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "first"], name="blocks_in_order")]
