"""A served site with a scripted judge, and ways to look inside it."""

import json
import re
import subprocess
import threading
from collections import Counter
from contextlib import closing, contextmanager
from uuid import uuid4

import psycopg
import pytest
import redis

from harnesslab.local.postgres import NAME
from tests.faults.people import Annotator, Person
from tests.formats.samples import live_record
from tests.llm_server import Reply
from tests.site import eventually

CASES = range(24)
ANSWERED_FIRST, CONCURRENCY = 8, 4


def record(case):
    messages = [{"role": "user", "content": f"Do case-{case}."}, {"role": "assistant", "content": "Done."}]
    return live_record(task_id=str(case), Question=f"Do case-{case}.", messages=messages)


def new_run(size):
    """The bytes of a run that no site has seen."""
    mark = uuid4().hex
    return json.dumps([record(f"{case}-{mark}") for case in range(size)]).encode()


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


class Driver:
    """Calls the functions of job_driver.py in one process of the site."""

    def __init__(self, site, **popen):
        code = "from tests.faults.job_driver import answer; answer()"
        self._process = site.start("shell", "--no-imports", "-c", code, stdin=subprocess.PIPE, **popen)
        self._turn = threading.Lock()

    def ask(self, *call):
        with self._turn:
            print(json.dumps(call, default=str), file=self._process.stdin, flush=True)
            reply = json.loads(self._process.stdout.readline() or pytest.fail(self._process.stderr.read()))
        assert "error" not in reply, reply["error"]
        return reply["value"]


class Lab:
    def __init__(self, site, server):
        self.site, self.server = site, server
        self.ask = Driver(site).ask
        self.broker = redis.Redis(unix_socket_path=str(site.home.broker_socket))

    def audit(self, annotators, run="cases", labels_per_item=3):
        """A new audit's id, and its annotators, signed in."""
        audit, people = self.ask("audit", run, annotators, labels_per_item)
        return audit, [Annotator(self.site, *person) for person in people]

    def lead(self):
        return Person(self.site, self.ask("new_lead"))

    def settle(self):
        eventually(lambda: self.site.healthy() and not self.ask("active_jobs"))

    def connection(self):
        return closing(psycopg.connect(host=str(self.site.home.postgres_sockets), user=NAME, dbname=NAME))

    @contextmanager
    def holding(self, statement):
        """Takes a lock, and yields a function that counts who waits for one: a fault then lands at a known point."""
        with self.connection() as connection:
            connection.execute(statement)
            yield lambda: connection.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]

    def imports_held(self):
        """An import stops with its trajectories written and its run not yet whole."""
        return self.holding("LOCK benchmarks_artifact IN SHARE MODE")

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
