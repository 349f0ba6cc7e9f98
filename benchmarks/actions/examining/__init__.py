"""Runs the detectors and corrected evaluators over a run: as a job after an import, or at once for a command."""

from contextlib import ExitStack
from hashlib import blake2b
from typing import Any

from django.db import transaction
from django.db.models import Sum

from benchmarks import codec
from benchmarks.actions.examining.batches import Batch, examine_batch, store_batch
from benchmarks.actions.examining.concluding import conclude
from benchmarks.actions.importing import lock_imports
from benchmarks.diagnostics.examination import EXAMINATION_VERSION
from benchmarks.errata.applying import errata_on
from benchmarks.evaluators.replay import Replay, can_replay, replayer_for
from benchmarks.models import Checkup, Run
from harnesslab import bulk
from harnesslab.celery import SHORT
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import discard, finish, start_job
from harnesslab.jobs.kinds import Conclusion, Kind, Live
from harnesslab.jobs.models import Job, Unit

_BATCH = 250
_EXAMINING_LOCK = 0x484C_0004


class Examining(Kind):
    name = "examine"
    queue = SHORT
    housekeeping = True

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._held = ExitStack()
        self._replay: Replay | None = None

    def work(self, unit: Unit, live: Live) -> Batch:
        run = self._run()
        self._replay = self._replay or self._held.enter_context(replayer_for(run.benchmark))
        first, last = unit.payload
        return examine_batch(run, first, last, self._replay, live.check)

    def keep(self, unit: Unit, output: Batch) -> str:
        return store_batch(output)

    @transaction.atomic
    def conclude(self, live: Live) -> Conclusion:
        lock_imports()
        run, units = self._run(), self.job.units.exclude(key=Unit.CONCLUSION)
        if units.filter(state=Unit.State.ERROR).exists():
            raise Refusal("Some trajectories could not be examined.")
        conclusion = Conclusion("The findings are on the run's page.", run.get_absolute_url())
        finish(self.job, conclusion)
        conclude(run, map(str, units.values_list("result", flat=True).iterator(20)))
        units.update(result=None)
        return conclusion

    def close(self) -> None:
        self._held.close()

    def _run(self) -> Run:
        if run := Run.objects.filter(pk=self.job.params["run"]).first():
            return run
        raise Refusal("The run has been deleted.")


@transaction.atomic
def start_examining(run: Run, *, again: bool = False) -> Job | None:
    """Starts nothing where the findings are up to date, or a job is already bringing them so."""
    checkup, wanted = _checkup(run)
    if not again and _covers(checkup, wanted) and (checkup.finished or (checkup.job and checkup.job.active)):
        return None
    _restart(checkup, wanted)
    units = {str(first): [first, last] for first, last in _spans(run)}
    checkup.job = start_job(Examining, f"Examine {run.name}", {"run": run.pk}, units)
    checkup.save()
    return checkup.job


def examine_now(run: Run, *, again: bool = False) -> None:
    """For commands, which need no worker. It takes over from a job that has not finished."""
    with transaction.atomic():
        checkup, wanted = _checkup(run)
        if not again and _covers(checkup, wanted) and checkup.finished:
            return
    with transaction.atomic(), replayer_for(run.benchmark) as replay:
        lock_imports()
        run.refresh_from_db()
        checkup, wanted = _checkup(run)
        if again or not (_covers(checkup, wanted) and checkup.finished):
            _restart(checkup, wanted)
            conclude(run, [store_batch(examine_batch(run, *span, replay)) for span in _spans(run)])


def is_outdated(checkup: Checkup, run: Run) -> bool:
    """The rules have changed since, or a harness has been installed."""
    return checkup.version < EXAMINATION_VERSION or checkup.replayed < can_replay(run.benchmark)


def _checkup(run: Run) -> tuple[Checkup, dict[str, Any]]:
    bulk.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_EXAMINING_LOCK, run.pk % 2**31])
    sources = run.evaluations.filter(corrects="")
    verdicts = sorted((one.name, one.pk == run.official_id, one.score.outcomes.total()) for one in sources)
    records = run.entries.aggregate(lacks=Sum("trajectory__lacks"), versions=Sum("trajectory__record_version"))
    errata = sorted({(one.case, one.digest, one.created_at) for one in errata_on(run).values()})
    basis = blake2b(codec.encode([run.size, verdicts, records, *errata]), digest_size=16).hexdigest()
    wanted = {"basis": basis, "version": EXAMINATION_VERSION, "replayed": can_replay(run.benchmark)}
    return Checkup.objects.get_or_create(run=run)[0], wanted


def _covers(checkup: Checkup, wanted: dict[str, Any]) -> bool:
    """Findings that a replay gave are not given up because this host lacks the harness."""
    same = (checkup.basis, checkup.version) == (wanted["basis"], wanted["version"])
    return same and checkup.replayed >= wanted["replayed"]


def _restart(checkup: Checkup, wanted: dict[str, Any]) -> None:
    if checkup.job and checkup.job.state != Job.State.DONE:
        discard(checkup.job)
    for name, value in (wanted | {"finished": False, "job": None}).items():
        setattr(checkup, name, value)
    checkup.save()


def _spans(run: Run) -> list[tuple[int, int]]:
    return [(first, first + _BATCH - 1) for first in range(1, run.size + 1, _BATCH)]
