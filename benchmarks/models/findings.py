"""What the detectors made of a run. All of it is derived, and is replaced when the run is examined again."""

from functools import cached_property

from django.db import models

from benchmarks import codec
from benchmarks.diagnostics import examination
from benchmarks.diagnostics.kinds import KINDS, Kind
from benchmarks.models.runs import Entry, Run, Trajectory
from harnesslab.jobs.models import Job


class Conduct(models.Model):
    """The part that annotators see. A trajectory with nothing to remark has no row."""

    trajectory = models.OneToOneField(Trajectory, on_delete=models.CASCADE, related_name="conduct")
    packed = models.BinaryField()


def conduct_of(trajectory: Trajectory) -> examination.Conduct:
    stored = getattr(trajectory, "conduct", None)
    return codec.unpack(stored.packed, examination.Conduct) if stored else examination.Conduct()


class Examination(models.Model):
    entry = models.OneToOneField(Entry, on_delete=models.CASCADE, related_name="examination")
    invocation = models.TextField()
    completion = models.TextField()
    verification = models.TextField()
    packed = models.BinaryField(help_text="Its panels, and the evidence of its three parts")

    @cached_property
    def details(self) -> examination.Examination:
        return codec.unpack(self.packed, examination.Examination)


class Finding(models.Model):
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="findings", db_index=False)
    entry = models.ForeignKey(Entry, on_delete=models.CASCADE, related_name="findings")
    kind = models.TextField()
    evaluator = models.TextField(help_text="The name of the evaluation that it doubts; empty for conduct")
    step = models.TextField()
    sentence = models.TextField()
    quote = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["run", "kind", "entry"], name="findings_by_kind")]

    @property
    def about(self) -> Kind:
        return KINDS[self.kind]


class Checkup(models.Model):
    """Where a run's examination stands, and its totals."""

    run = models.OneToOneField(Run, on_delete=models.CASCADE, related_name="checkup")
    basis = models.TextField(default="", help_text="A hash of the records and verdicts that were examined")
    version = models.IntegerField(default=0)
    replayed = models.BooleanField(default=False)
    finished = models.BooleanField(default=False)
    totals = models.JSONField(default=dict)
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
