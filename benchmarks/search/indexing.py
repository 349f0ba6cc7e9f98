"""The job that brings the index up to date."""

from django.db.models import QuerySet, Sum

from benchmarks.models import SearchBacklog
from benchmarks.search import index
from harnesslab.celery import SHORT
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.kinds import Conclusion, Kind, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.jobs.shift import run_here


class Indexing(Kind):
    name = "search index"
    queue = SHORT
    housekeeping = True

    def work(self, unit: Unit, live: Live) -> None:
        def progress(fraction: float) -> None:
            live.check()
            live.fraction = fraction

        index.rebuild(int(unit.key), progress)

    def conclude(self, live: Live) -> Conclusion:
        if self.job.units.filter(state=Unit.State.ERROR).exists():
            raise Refusal("Some trajectories could not be indexed, so search does not find them.")
        return Conclusion("The trajectories can be searched.")


def backlog() -> int:
    """How many trajectories have changed since they were indexed."""
    return SearchBacklog.objects.aggregate(total=Sum("trajectories"))["total"] or 0


def start_indexing() -> Job | None:
    """Call it after adding, replacing or deleting trajectories, in the same transaction."""
    spans = SearchBacklog.objects.values_list("span", flat=True).distinct().order_by("-span")
    units: dict[str, object] = {str(span): {} for span in spans}
    return start_job(Indexing, "Index for search", {}, units) if units else None


def job_under_way() -> Job | None:
    """Starts one if there is a backlog and none is: after an upgrade, a cancelled job or a failed one."""
    return _active().first() or start_indexing()


def finish_indexing() -> None:
    """Beside the workers, or without any."""
    for job in _active():
        run_here(job)
    if last := start_indexing():
        run_here(last)


def _active() -> QuerySet[Job]:
    return Job.objects.filter(kind=Indexing.name, state__in=Job.ACTIVE).order_by("pk")
