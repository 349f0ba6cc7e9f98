"""A real `harnesslab serve` with its default settings."""

import json
import re
import time
from contextlib import ExitStack, redirect_stdout
from io import StringIO
from uuid import uuid4

from tests.perf.browser import sign_in
from tests.perf.client import Client
from tests.perf.memory import peak_of
from tests.perf.products.product import ANNOTATORS, PASSWORD, Cost, Product
from tests.perf.products.servers import query, table_bytes
from tests.site import Site

_PATIENCE = 600
_LEAD = "lead"
_INDEXING = "search index"
_FETCH = {"X-Requested-With": "fetch"}
_CREATE_AUDIT = f"""
import json, time
from django.db import connection
from django.db.models import F
from adjudication.actions.audits import create_audit
from adjudication.models import Assignment
from benchmarks.models import Run
from harnesslab.accounts.models import User

people = [User.objects.create_user(name, {PASSWORD!r}) for name in {ANNOTATORS!r}]
User.objects.create_user({_LEAD!r}, {PASSWORD!r}, role="lead")
began = time.perf_counter()
audit = create_audit(None, name="Benchmark", runs=[Run.objects.get()], annotators=people)
seconds = time.perf_counter() - began

# Undo each queue's shuffle. Going through negative positions keeps them unique.
Assignment.objects.update(position=audit.items.earliest("pk").pk - F("item") - 1)
Assignment.objects.update(position=-F("position"))
connection.cursor().execute("VACUUM adjudication_assignment")
print(json.dumps([seconds, dict(audit.queues.values_list("annotator__username", "pk"))]))
"""
_READ_LABELS = """
import json
from adjudication.models import Label
labels = Label.objects.filter(assignment__queue={queue})
print(json.dumps(list(labels.values_list("assignment__item__trajectory__entries__case", "value"))))
"""


class HarnessLab(Product):
    name = "Harness Lab"
    measurements = (
        *("import", "jobs", "storage", "submit", "server", "first-load"),
        *("list", "search", "memory", "export", "start"),
    )
    shown = """() => document.querySelector(".steps .step:not(.pending)")?.offsetHeight
        && document.querySelector(".verdicts") && document.querySelector(".steps").dataset.parts"""

    def __init__(self, run, folder):
        super().__init__(run, folder)
        self._running = ExitStack()

    def install(self):
        """It runs from this checkout."""

    def load(self):
        """The whole import command, Python's start included, and creating the audit."""
        self.start()
        self.settle()
        self._bytes_before = table_bytes(self._site.home), self._index_bytes()
        with self.run.file.open("rb") as file:  # into the page cache, as the peers' input is
            while file.read(2**20):
                pass
        imported, cost = self._command("import", self.run.file)
        assert [run["trajectories"] for run in imported["runs"]] == [len(self.run.cases)], imported
        assigning, self._queues = json.loads(self._site.python(_CREATE_AUDIT))
        [(self._run_id,)] = query(self._site.home, "SELECT id FROM benchmarks_run")
        return cost._replace(seconds=cost.seconds + assigning)

    def _command(self, *arguments):
        began = time.perf_counter()
        process = self._site.start(*arguments, "--json")
        with peak_of(process.pid) as peak:
            answer, errors = process.communicate(timeout=_PATIENCE)
            seconds = time.perf_counter() - began
        assert not process.returncode, errors
        return json.loads(answer), Cost(seconds, peak.bytes)

    def settle(self):
        """Waits for every background job."""
        deadline = time.monotonic() + _PATIENCE
        while query(self._site.home, "SELECT FROM jobs_job WHERE state IN ('queued', 'running')"):
            assert time.monotonic() < deadline, "a background job did not end"
            time.sleep(1)
        super().settle()

    def job_seconds(self):
        """From a job's first claim to its end. The jobs share the cores with each other."""
        jobs = query(self._site.home, "SELECT kind, state, message, ended_at - started_at FROM jobs_job ORDER BY id")
        seconds = {}
        for kind, state, message, took in jobs:
            assert state == "done", f"{kind}: {message}"
            seconds[kind] = seconds.get(kind, 0) + took.total_seconds()
        return seconds

    def start(self):
        self._site = self._running.enter_context(Site(self.folder))
        self.url, self.pid = self._site.serve().url, self._site.server.pid
        Client(self.url).ask("/login/")

    def close(self):
        with redirect_stdout(StringIO()) as log:
            self._running.close()
        if "Traceback" in log.getvalue():
            print(log.getvalue())

    def sign_in(self, page, annotator):
        page.goto("/login/")
        page.fill("[name=username]", annotator)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "/login/" not in url)

    def review_path(self, annotator, index):
        return f"/review/{self._queues[annotator]}/{index + 1}/"

    def choose(self, page, value):
        return lambda: page.keyboard.press(value[0])

    def save_and_next(self, client, annotator, index, value):
        progress = client.ask(
            f"{self.review_path(annotator, index)}label/",
            {"value": value, "submission": uuid4().hex, "seconds": 1},
            _FETCH | {"X-CSRFToken": client.cookies["csrftoken"]},
        )
        following = json.loads(progress)["next"]
        assert following == self.review_path(annotator, index + 1)
        assert 'class="step' in client.ask(following, headers=_FETCH)

    def stored_labels(self, annotator):
        return json.loads(self._site.python(_READ_LABELS.format(queue=self._queues[annotator])))

    def lead_cookies(self, browser):
        return sign_in(browser, self, _LEAD)

    def list_page(self, client, number):
        page = client.ask(f"/runs/{self._run_id}/?verdict=pass&page={number}")
        return re.findall(r'/trajectories/\d+/" title="([^"]+)"', page)

    def index_transcripts(self):
        return self.job_seconds()[_INDEXING]

    def search(self, client, word):
        return re.findall(r"<li><header><a [^>]+>([^<]+)</a>", client.ask(f"/search/?q={word}"))

    def export(self, file):
        """The whole export command, Python's start included."""
        return self._command("export", "--output", file)[1]

    def count_exported(self, file):
        with file.open("rb") as lines:
            return sum(line.startswith(b'{"type":"trajectory"') for line in lines)

    def stored_bytes(self):
        """The database's share includes the verdicts, the findings and the audit's three queues."""
        tables_before, index_before = self._bytes_before
        index = self._index_bytes() - index_before
        originals = (path for path in (self.folder / "artifacts").rglob("*") if path.is_file())
        return {
            "database": table_bytes(self._site.home) - tables_before - index,
            "originals": sum(path.stat().st_size for path in originals),
            "search index": index,
        }

    def _index_bytes(self):
        return table_bytes(self._site.home, "benchmarks_search%")
