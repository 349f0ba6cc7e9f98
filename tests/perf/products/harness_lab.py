"""A real `harnesslab serve` with its default settings."""

import json
import shutil
import time
from contextlib import ExitStack
from uuid import uuid4

from tests.perf.client import Client
from tests.perf.products.product import ANNOTATORS, PASSWORD, Product
from tests.site import Site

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
    shown = """() => document.querySelector(".steps .step:not(.pending)")?.offsetHeight
        && document.querySelector(".verdicts") && document.querySelector(".steps").dataset.parts"""

    def __init__(self, run, folder):
        super().__init__(run, folder)
        self._running = ExitStack()

    def install(self):
        """It runs from this checkout."""

    def load(self):
        """The whole import command, Python's start included, and creating the audit."""
        self.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.start()
        self.settle()
        began = time.perf_counter()
        imported = self._site.json("import", self.run.file)
        importing = time.perf_counter() - began
        assert [run["trajectories"] for run in imported["runs"]] == [len(self.run.cases)], imported
        assigning, self._queues = json.loads(self._site.python(_CREATE_AUDIT))
        return importing + assigning

    def start(self):
        self._site = self._running.enter_context(Site(self.folder))
        self.url = self._site.serve().url
        Client(self.url).ask("/login/")

    def close(self):
        self._running.close()
        self.url = None

    def sign_in(self, page, annotator):
        page.goto("/login/")
        page.fill("[name=username]", annotator)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url("**/review/")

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
