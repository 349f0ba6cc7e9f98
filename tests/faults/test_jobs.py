"""Judge jobs on a served site with real workers, while its processes, its broker and its endpoint fail."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter

import pytest
import redis

from tests.formats.samples import live_record
from tests.llm_server import LLMServer, Reply
from tests.site import Site, eventually

CASES = range(24)
ANSWERED_FIRST, CONCURRENCY = 8, 4


def record(case):
    messages = [{"role": "user", "content": f"Do case-{case}."}, {"role": "assistant", "content": "Done."}]
    return live_record(task_id=str(case), Question=f"Do case-{case}.", messages=messages)


def right_outcome(case):
    return "fail" if case % 3 else "pass"


class Judge:
    """Answers the first few cases at once and holds the others until `gate` opens, so a fault lands mid-job."""

    def __init__(self):
        self.gate, self.asked, self.faults = threading.Event(), [], {}

    def __call__(self, request):
        case = int(re.search(r"case-(\d+)", request.text)[1])
        self.asked.append(case)
        if case >= ANSWERED_FIRST:
            self.gate.wait()
        fault = self.faults.get(case, lambda times: None)(self.asked.count(case))
        return fault or Reply(json.dumps({"reason": "Scripted.", "verdict": right_outcome(case)}), delay=0.05)

    @property
    def asked_again(self):
        return {case: times for case, times in Counter(self.asked).items() if times > 1}


class Lab:
    def __init__(self, site, server):
        self.site, self.server = site, server
        code = "from tests.faults.job_driver import answer; answer()"
        self._driver = site.start("shell", "--no-imports", "-c", code, stdin=subprocess.PIPE)
        self.broker = redis.Redis(unix_socket_path=str(site.home.broker_socket))

    def ask(self, *call):
        print(json.dumps(call), file=self._driver.stdin, flush=True)
        return json.loads(self._driver.stdout.readline() or pytest.fail(self._driver.stderr.read()))

    def half_done(self):
        job = self.ask("judge", "patient", CONCURRENCY)
        asked = ANSWERED_FIRST + CONCURRENCY
        eventually(lambda: self.ask("facts", job)["ended"] == ANSWERED_FIRST and len(self.server.script.asked) == asked)
        return job

    def wait_for(self, job):
        eventually(lambda: self.ask("facts", job)["state"] not in ("queued", "running"))
        assert self.ask("facts", job)["state"] == "done"

    def finish(self, job, errors=()):
        """Every case ends with one verdict, its own, and the totals count each once."""
        self.server.script.gate.set()
        self.wait_for(job)
        expected = [[case, "error" if case in errors else right_outcome(case)] for case in CASES]
        outcomes = [outcome for _, outcome in expected]
        assert self.ask("verdicts", job) == [expected, [outcomes.count(one) for one in ("pass", "fail", "error")]]
        assert self.ask("facts", job)["ended"] == len(CASES)


@pytest.fixture(scope="module")
def served(migrated_home):
    home = shutil.copytree(migrated_home, f"{migrated_home}-faults")
    try:
        with LLMServer() as server, Site(home) as site:
            (site.home.path / "config.toml").write_text(server.toml("patient") + server.toml("hasty", timeout=1))
            site.env["HARNESSLAB_LEASE_SECONDS"] = "3"
            lab = Lab(site.serve(), server)
            lab.wait_for(lab.ask("upload", "cases", [record(case) for case in CASES]))
            yield lab
    finally:
        shutil.rmtree(home)


@pytest.fixture
def judge(served):
    served.server.script = script = Judge()
    yield script
    script.gate.set()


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
