from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from benchmarks.models import Run, Trajectory


class Design(models.TextChoices):
    ALL = "all", "Everything"
    FILTER = "filter", "The cases of a filter"
    SAMPLE = "sample", "A random sample within each official verdict"
    SUSPECTS = "suspects", "Suspects first, mixed with a random sample of the rest"
    CALIBRATION = "calibration", "A calibration round on ruled cases"


class Audit(models.Model):
    name = models.CharField(max_length=200, help_text="For leads. Annotators see `blind_name`")
    runs = models.ManyToManyField(Run, related_name="audits")
    design = models.TextField(choices=Design, default=Design.ALL)
    seed = models.BigIntegerField(null=True)
    exploratory = models.BooleanField(default=False, help_text="Its sample was extended after labels had come in")
    third_on_split = models.BooleanField(default=False, help_text="Two labels each, and a third where they differ")
    reuses_rulings = models.BooleanField(default=False)
    labels_per_item = models.SmallIntegerField(default=3)
    show_reference = models.BooleanField(default=False)
    guideline_version = models.IntegerField(default=0)
    imported = models.BooleanField(default=False)
    by_model = models.BooleanField(default=False, help_text="Some or all of its labels are a model's")
    demo = models.BooleanField(default=False)
    size = models.IntegerField(default=0)
    created_at = models.DateTimeField(db_default=Now())
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("audit", args=[self.pk])

    @property
    def blind_name(self) -> str:
        """Leads name audits after models and suspicions, which annotators must not learn."""
        return f"{'Demo audit' if self.demo else 'Audit'} {self.pk}"

    @property
    def sampled(self) -> bool:
        return self.design in (Design.SAMPLE, Design.SUSPECTS)

    @cached_property
    def guideline(self) -> "Guideline | None":
        return self.guidelines.filter(version=self.guideline_version).first()


class Guideline(models.Model):
    audit = models.ForeignKey(Audit, on_delete=models.CASCADE, related_name="guidelines", db_index=False)
    version = models.IntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(db_default=Now())
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "version"], name="guideline_version_once")]


class Stratum(models.Model):
    """The trajectories of a run that had one official verdict when a sample was drawn, or those that were picked."""

    PICKED = "picked"

    audit = models.ForeignKey(Audit, on_delete=models.CASCADE, related_name="strata", db_index=False)
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="+")
    name = models.TextField()
    size = models.IntegerField()
    drawn = models.IntegerField(default=0, help_text="How many, from the start of `order`, are in the audit")
    order = models.JSONField(help_text="The positions of all its entries, as the seed shuffled them")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "run", "name"], name="stratum_once")]


class State(models.TextChoices):
    OPEN = "open", "waiting for labels"
    DISPUTED = "disputed", "with the lead"
    RULED = "ruled", "ruled"


class Item(models.Model):
    """A trajectory in an audit. All but its first five fields are derived from its labels and rulings."""

    audit = models.ForeignKey(Audit, on_delete=models.CASCADE, related_name="items", db_index=False)
    trajectory = models.ForeignKey(Trajectory, on_delete=models.PROTECT, related_name="items")
    run = models.ForeignKey(Run, on_delete=models.PROTECT, related_name="+", help_text="Where it was drawn from")
    stratum = models.TextField(db_default="", help_text="Its stratum's name, in a sampled audit")
    expected = models.TextField(db_default="", help_text="The earlier ruling, in a calibration round")
    state = models.TextField(choices=State, db_default=State.OPEN.value)
    outcome = models.TextField(db_default="", help_text="pass, fail or undecidable, while it is ruled")
    with_lead = models.BooleanField(db_default=False, help_text="A lead has acted on it, so only a lead rules it")
    ever_ruled = models.BooleanField(db_default=False)
    unblinded = models.BooleanField(db_default=False, help_text="Its ruling rests on someone who had seen verdicts")
    flagged = models.BooleanField(db_default=False, help_text="A label calls the task or simulated user broken")
    passes = models.SmallIntegerField(db_default=0, help_text="Among the independent labels, as are the next two")
    fails = models.SmallIntegerField(db_default=0)
    unsures = models.SmallIntegerField(db_default=0)
    version = models.IntegerField(db_default=0, help_text="Rises with each change, so a stale page cannot rule")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "trajectory"], name="trajectory_once_per_audit")]
        indexes = [models.Index(fields=["audit", "state", "id"], name="items_by_state")]

    def get_absolute_url(self) -> str:
        return reverse("item", args=[self.pk])
