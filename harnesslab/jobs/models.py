from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

WORKER_SILENCE = timedelta(seconds=15)


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        CAPPED = "capped", "Stopped at its cap"

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.TextField()
    title = models.TextField()
    queue = models.TextField()
    params = models.JSONField(default=dict, help_text="Names from the operator's configuration, never keys")
    state = models.TextField(choices=State, default=State.QUEUED)
    concurrency = models.IntegerField(default=1, help_text="Units at once, over all workers")
    units_total = models.IntegerField(default=0)
    units_ended = models.IntegerField(default=0)
    units_failed = models.IntegerField(default=0)
    fraction = models.FloatField(default=0, help_text="How far it has come, from 0 to 1")
    calls = models.BigIntegerField(default=0)
    tokens = models.BigIntegerField(default=0)
    max_calls = models.BigIntegerField(null=True)
    max_tokens = models.BigIntegerField(null=True)
    log = models.TextField(default="", help_text="Its last lines")
    message = models.TextField(default="", help_text="What it came to, or why it stopped")
    result = models.JSONField(default=dict)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(db_default=Now())
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True, help_text="Or last resumed")
    started_fraction = models.FloatField(default=0)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["queue"], condition=Q(state__in=["queued", "running"]), name="active_jobs")]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def at_cap(self) -> bool:
        spent = (self.calls, self.max_calls), (self.tokens, self.max_tokens)
        return any(cap is not None and used >= cap for used, cap in spent)

    @property
    def seconds(self) -> float | None:
        return ((self.ended_at or timezone.now()) - self.started_at).total_seconds() if self.started_at else None

    @property
    def seconds_left(self) -> float | None:
        gained = self.fraction - self.started_fraction
        if self.state != self.State.RUNNING or not self.seconds or gained <= 0 or self.fraction >= 1:
            return None
        return self.seconds * (1 - self.fraction) / gained


class Lease(models.Model):
    """A process's right to the units that it has claimed. It lapses unless renewed."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="leases")
    holder = models.TextField()
    expires_at = models.DateTimeField()


class Unit(models.Model):
    """A small piece of a job, such as one case. Its outcome is kept exactly once."""

    class State(models.TextChoices):
        WAITING = "waiting"
        CLAIMED = "claimed"
        DONE = "done"
        ERROR = "error"

    CONCLUSION = ""
    """The key of every job's last unit, which waits for all the others."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="units", db_index=False)
    key = models.TextField()
    payload = models.JSONField()
    state = models.TextField(choices=State, db_default=State.WAITING.value)
    lease = models.ForeignKey(Lease, null=True, on_delete=models.DO_NOTHING, related_name="units", db_index=False)
    holder = models.TextField(db_default="", help_text="The process that last claimed it")
    attempts = models.SmallIntegerField(db_default=0)
    not_before = models.DateTimeField(db_default=Now())
    result = models.JSONField(null=True)
    error = models.TextField(db_default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "key"], name="unit_once_per_job")]
        indexes = [
            models.Index(fields=["job", "id"], condition=Q(state="waiting"), name="waiting_units"),
            models.Index(fields=["lease"], condition=Q(lease__isnull=False), name="claimed_units"),
        ]


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gt=Now() - WORKER_SILENCE)


class Worker(models.Model):
    name = models.TextField(primary_key=True)
    queue = models.TextField()
    processes = models.IntegerField()
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()
