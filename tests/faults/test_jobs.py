"""Judge jobs on a served site with real workers, while its processes, its broker and its endpoint fail."""

import os
import signal
import subprocess
import time

import pytest

from tests.faults.lab import ANSWERED_FIRST, CASES, CONCURRENCY, record
from tests.llm_server import Reply
from tests.site import Site, eventually


def test_a_repeated_message_asks_nothing_twice(served, judge):
    job = served.half_done()
    served.ask("send_again", job, 5)
    eventually(lambda: not served.broker.llen("long"))
    served.finish(job)
    served.ask("send_again", job, 5)
    eventually(lambda: not served.broker.llen("long") and not served.broker.hlen("unacked"))
    served.finish(job)
    assert judge.asked_again == {}


def test_an_upload_finishes_while_long_jobs_fill_their_queue(served, judge):
    jobs = [served.half_done()] + [served.ask("judge", "patient", CONCURRENCY) for _ in range(2)]
    eventually(lambda: sum(bool(served.ask("facts", job)["busy"]) for job in jobs) == 2)
    served.wait_for(served.ask("upload", "other", [record(100)]))
    assert sorted(served.ask("facts", job)["state"] for job in jobs) == ["queued", "running", "running"]
    for job in jobs:
        served.finish(job)
    assert judge.asked_again == dict.fromkeys(CASES, 3)


def test_two_workers_share_one_job(served, judge):
    with Site(served.site.home.path) as other:
        other.running = dict  # the servers are the first site's to stop
        other.env |= {"REDIS_URL": f"unix://{served.site.home.broker_socket}", "HARNESSLAB_LONG_WORKERS": "1"}
        other.env["HARNESSLAB_LEASE_SECONDS"] = "3"
        # A job that holds one of the first worker's two processes, so that it cannot take both shares.
        blocker = served.ask("judge", "patient", 1)
        eventually(lambda: served.ask("facts", blocker)["ended"] == ANSWERED_FIRST)
        other.start("worker", "--queue", "long")
        eventually(lambda: sum(name.startswith("long") for name in served.ask("workers")) == 2)
        job = served.ask("judge", "patient", CONCURRENCY)
        eventually(lambda: len(set(served.ask("facts", job)["busy"])) == 2)
        served.finish(job)
        served.finish(blocker)
        pids = set(served.ask("facts", job)["finishers"])
        assert len({subprocess.check_output(["ps", "-o", "ppid=", "-p", str(pid)]) for pid in pids}) == 2
    assert judge.asked_again == dict.fromkeys(CASES, 2)


@pytest.mark.parametrize("victim", ["pool process", "main process"])
def test_only_the_cases_in_flight_are_asked_again_after_kill_9(served, judge, victim):
    job = served.half_done()
    if victim == "pool process":
        os.kill(served.ask("facts", job)["busy"][0], signal.SIGKILL)
    else:
        served.site.kill("long-worker")
    eventually(lambda: judge.asked_again)
    served.finish(job)
    assert set(judge.asked_again) <= set(range(ANSWERED_FIRST, ANSWERED_FIRST + CONCURRENCY))
    assert set(judge.asked_again.values()) == {2}


def test_a_job_whose_message_was_emptied_from_the_broker_is_sent_again(served, judge):
    worker = served.site.running()["long-worker"]
    os.kill(worker, signal.SIGSTOP)
    try:
        time.sleep(1.5)  # its last request for a message lapses
        job = served.ask("judge", "patient", CONCURRENCY)
        assert served.broker.llen("long")
        served.broker.flushall()
    finally:
        os.kill(worker, signal.SIGCONT)
    eventually(lambda: served.ask("facts", job)["ended"] == ANSWERED_FIRST)
    served.site.kill("broker")
    served.finish(job)
    assert judge.asked_again == {}


def test_a_failing_endpoint_leaves_each_case_judged_or_in_error(served, judge):
    busy = Reply(status=429, headers={"Retry-After": "1"})
    passing = {0: busy, 1: Reply(status=500), 2: Reply(drop=True), 3: Reply(hang=True)}
    lasting = {4: busy, 5: Reply(status=500), 6: Reply(drop=True), 7: Reply(hang=True)}
    garbage = {8: Reply(raw=b"\xff<html>"), 9: Reply(raw=b""), 10: Reply("pass"), 11: Reply(None)}
    judge.faults = {case: lambda times, reply=reply: times == 1 and reply for case, reply in passing.items()}
    judge.faults |= {case: lambda times, reply=reply: reply for case, reply in (lasting | garbage).items()}
    served.finish(served.ask("judge", "hasty", 12), errors=lasting | garbage)
    assert judge.asked_again == dict.fromkeys(passing, 2) | dict.fromkeys(lasting, 5)
