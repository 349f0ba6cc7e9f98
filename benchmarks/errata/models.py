from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from benchmarks import codec
from benchmarks.errata.shapes import Correction, Definition

DEFINITION = Definition._fields


class ErratumQuerySet(models.QuerySet["Erratum"]):
    def of(self, definition: Definition) -> "ErratumQuerySet":
        return self.filter(**definition._asdict())

    def latest_versions(self) -> "ErratumQuerySet":
        newest = Erratum.objects.order_by(*DEFINITION, "-created_at", "-pk").distinct(*DEFINITION)
        return self.filter(pk__in=newest.values("pk"))

    def in_force(self) -> "ErratumQuerySet":
        return self.latest_versions().exclude(kind="withdrawn")


class Erratum(models.Model):
    """One version of what is said about a case's definition. Rows are only ever added."""

    benchmark = models.TextField()
    suite = models.TextField()
    case = models.TextField()
    digest = models.TextField(help_text="The trajectories' case_digest, in hexadecimal")
    kind = models.TextField(help_text="unreliable, corrected or withdrawn")
    reason = models.TextField()
    packed = models.BinaryField(help_text="The expected outcome before and after a correction")
    created_at = models.DateTimeField(default=timezone.now)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")

    objects = ErratumQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "pk"]
        indexes = [models.Index(fields=["benchmark", "case"], name="errata_by_case")]

    def get_absolute_url(self) -> str:
        return reverse("erratum", query=self.definition._asdict())

    @property
    def definition(self) -> Definition:
        return Definition(self.benchmark, self.suite, self.case, self.digest)

    @cached_property
    def correction(self) -> Correction:
        return codec.unpack(self.packed, Correction)
