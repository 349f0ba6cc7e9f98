from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from benchmarks import codec
from benchmarks.cargo.golden import Golden
from benchmarks.models import Evaluation
from harnesslab.errors import Refusal


class GoldenQuerySet(models.QuerySet["GoldenVersion"]):
    def newest(self) -> "GoldenQuerySet":
        """Each set's latest version, without its items."""
        return self.order_by("name", "-number", "-pk").distinct("name").defer("packed")

    def history(self, name: str) -> "GoldenQuerySet":
        return self.filter(name=name).order_by("-number", "-pk").defer("packed")

    def named(self, name: str, number: int | None = None) -> "GoldenVersion":
        versions = self.history(name)
        if found := (versions if number is None else versions.filter(number=number)).first():
            return found
        version = "" if number is None else f" with a version {number}"
        raise Refusal(f"There is no golden set named {name!r}{version}.")


class GoldenVersion(models.Model):
    """A golden set as it stood after one change. Append-only."""

    name = models.CharField(max_length=200)
    number = models.IntegerField()
    digest = models.TextField(help_text="Of its items: two sites may give one number to different versions")
    size = models.IntegerField()
    note = models.TextField(help_text="What changed")
    packed = models.BinaryField()
    created_at = models.DateTimeField(db_default=Now())
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")

    objects = GoldenQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "number", "digest"], name="golden_version_once")]

    def __str__(self) -> str:
        return f"{self.name} v{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("golden", args=[self.pk])

    @cached_property
    def items(self) -> list[Golden]:
        return codec.unpack(self.packed, list[Golden])

    def item(self, item_id: str) -> Golden | None:
        return next((item for item in self.items if item.id == item_id), None)


class Judgement(models.Model):
    """What a CARGO evaluation was judged against, and how its gate was set."""

    evaluation = models.OneToOneField(Evaluation, on_delete=models.CASCADE, related_name="cargo")
    golden = models.ForeignKey(GoldenVersion, on_delete=models.PROTECT, related_name="judgements")
    threshold = models.FloatField(null=True, help_text="Empty until the job has calibrated the gate")
    basis = models.TextField(default="", help_text="A sentence on where the threshold and the curve came from")
    curve = models.JSONField(default=list, help_text="Points of threshold, coverage and risk")


def judged_evaluations() -> "models.QuerySet[Evaluation]":
    """The latest first."""
    named = {"golden_name": models.F("cargo__golden__name"), "golden_number": models.F("cargo__golden__number")}
    return Evaluation.objects.exclude(cargo=None).select_related("run").annotate(**named).order_by("-pk")
