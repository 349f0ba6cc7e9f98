import threading
import time
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from harnesslab.errors import Refusal
from harnesslab.jobs import actions, ledger
from harnesslab.jobs.kinds import Conclusion, Kind, TryAgain
from harnesslab.jobs.models import Job, Lease, Unit
from harnesslab.jobs.shift import run_here, work_on
from harnesslab.jobs.sweeper import sweep

pytestmark = pytest.mark.django_db(transaction=True)


class Scripted(Kind):
    name = "scripted"
    script = None
    kept = Counter()

    def work(self, unit, live):
        live.spend(calls=1, tokens=10)
        return Scripted.script(unit, live)

    def keep(self, unit, output):
        Scripted.kept[unit.key] += 1
        return output

    def conclude(self, live):
        return Conclusion(f"sum {sum(unit.result or 0 for unit in self.job.units.all())}")


def start(script, count, **options):
    Scripted.script, Scripted.kept = script, Counter()
    return actions.start_job(Scripted, "test", {}, {str(n): n for n in range(count)}, **options)


def test_every_unit_is_kept_once_and_concurrency_is_respected():
    under_way, most = set(), []

    def script(unit, live):
        under_way.add(unit.key)
        most.append(len(under_way))
        time.sleep(0.05)
        under_way.remove(unit.key)
        return unit.payload

    job = run_here(start(script, 40, concurrency=8))
    assert (job.state, job.message, job.calls, job.tokens, job.fraction) == ("done", "sum 780", 40, 400, 1)
    assert set(Scripted.kept.values()) == {1}
    assert max(most) == 8
    work_on(job.pk)  # a repeated message
    assert Scripted.kept.total() == 40
    assert not Lease.objects.exists()


def test_faults_are_tried_again_and_then_recorded():
    def script(unit, live):
        if unit.key == "0":
            raise Refusal("Bad case.")
        if unit.key == "1" or unit.attempts == 1:
            raise TryAgain("Busy.", seconds=0)
        return 5

    job = run_here(start(script, 3))
    assert (job.state, job.message, job.units_failed) == ("done", "sum 5", 2)
    outcomes = job.units.exclude(key="").order_by("key").values_list("state", "attempts", "error")
    assert list(outcomes) == [("error", 1, "Bad case."), ("error", 3, "Busy."), ("done", 2, "")]


def test_cancel_stops_running_units_and_resume_does_the_rest():
    def script(unit, live):
        if unit.key == "2":
            actions.cancel(None, unit.job)
            live.stop.wait(10)
            live.check()
        return 1

    job = run_here(start(script, 5))
    assert (job.state, job.units_ended) == ("cancelled", 2)
    Scripted.script = lambda unit, live: 1
    actions.resume(None, job)
    assert run_here(job).message == "sum 5"
    assert set(Scripted.kept.values()) == {1}


def test_a_cap_on_calls_is_not_overshot():
    job = run_here(start(lambda unit, live: 1, 20, concurrency=8, max_calls=11))
    assert (job.state, job.calls) == ("capped", 11)
    with pytest.raises(Refusal, match="cap"):
        actions.resume(None, job)
    actions.resume(None, job, max_calls=20)
    assert (run_here(job).message, job.calls) == ("sum 20", 20)


def test_work_finished_after_the_lease_lapsed_is_thrown_away():
    def script(unit, live):
        if unit.attempts == 1:
            while Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1)):
                sweep(Scripted.queue)
            return 100
        return 1

    assert run_here(start(script, 1)).message == "sum 1"
    assert Scripted.kept == {"0": 1}


def test_a_unit_that_keeps_killing_its_worker_becomes_an_error():
    job = start(None, 1)
    for _ in range(Scripted.max_attempts):
        ledger.claim(job, job.leases.create(expires_at=timezone.now() - timedelta(seconds=1)), 1)
        sweep(job.queue)
    assert job.units.get(key="0").state == Unit.State.ERROR
    assert (run_here(job).state, job.units_failed) == (Job.State.DONE, 1)


def test_racing_processes_do_no_unit_twice():
    job = start(lambda unit, live: 1, 30, concurrency=4)

    def take_part():
        run_here(Job.objects.get(pk=job.pk))
        connections.close_all()

    threads = [threading.Thread(target=take_part) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert Scripted.kept == dict.fromkeys(map(str, range(30)), 1)
