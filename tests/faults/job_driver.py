"""Runs inside a served site's `shell`, so that the tests need not start a process for each look at a job."""

import json
import sys
import time
import traceback
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import close_old_connections
from django.test import Client

from adjudication.actions.audits import create_audit
from adjudication.models import Audit, Item, Label
from benchmarks.actions.judging import start_judging
from benchmarks.actions.uploads import start_upload
from benchmarks.models import Evaluation, Run, Trajectory
from harnesslab.accounts.models import Role, User
from harnesslab.celery import app
from harnesslab.errors import Refusal
from harnesslab.jobs.models import Job, Unit, Worker
from harnesslab.jobs.sweeper import TASK


def upload(name, records):
    lead, _ = User.objects.get_or_create(username="lead", role=Role.LEAD)
    return start_upload(lead, [SimpleUploadedFile("run.json", json.dumps(records).encode())], name).pk


def judge(endpoint, concurrency, run="cases"):
    return start_judging(None, Run.objects.get(name=run), "rubric", endpoint, "scripted", 1, concurrency).pk


def facts(job_id):
    job = Job.objects.get(pk=job_id)
    units = job.units.exclude(key=Unit.CONCLUSION)
    return {
        "state": job.state,
        "ended": job.units_ended,
        "busy": [int(unit.holder.partition("@")[0]) for unit in units.filter(state=Unit.State.CLAIMED)],
        "finishers": [int(unit.holder.partition("@")[0]) for unit in units.filter(state=Unit.State.DONE)],
    }


def verdicts(job_id):
    evaluation = Evaluation.objects.get(pk=Job.objects.get(pk=job_id).params["evaluations"][0])
    found = sorted([int(one.trajectory.record.case), one.outcome] for one in evaluation.verdicts.all())
    return found, [evaluation.score.passed, evaluation.score.failed, evaluation.score.errors]


def send_again(job_id, times):
    for _ in range(times):
        app.send_task(TASK, [job_id], queue="long")


def workers():
    return list(Worker.objects.alive().values_list("name", flat=True))


def active_jobs():
    return Job.objects.filter(state__in=Job.ACTIVE).count()


def failed_jobs():
    failed = Job.objects.filter(state=Job.State.FAILED) | Job.objects.filter(units_failed__gt=0)
    return list(failed.values_list("title", "message"))


def stored():
    """How many trajectories there are, and how many each run lists."""
    return Trajectory.objects.count(), {run.name: run.entries.count() for run in Run.objects.all()}


def _session(user):
    client = Client()
    client.force_login(user, "harnesslab.accounts.sessions.ModelBackend")
    return client.session.session_key


def new_lead():
    return _session(User.objects.create(username=uuid4().hex, role=Role.LEAD))


def audit(run, annotators, labels_per_item):
    people = [User.objects.create(username=uuid4().hex, role=Role.ANNOTATOR) for _ in range(annotators)]
    runs = [Run.objects.get(name=run)]
    made = create_audit(None, name="", runs=runs, annotators=people, labels_per_item=labels_per_item)
    return made.pk, [(_session(queue.annotator), queue.pk, queue.size) for queue in made.queues.order_by("pk")]


def labels(audit_id):
    """Every stored label, and the two counts of them that the site keeps."""
    rows = Label.objects.filter(assignment__queue__audit=audit_id).select_related("assignment")
    kept = Audit.objects.get(pk=audit_id)
    return (
        [(row.assignment.get_absolute_url(), row.submission.hex, row.value) for row in rows],
        sum(queue.done for queue in kept.queues.all()),
        sum(item.passes + item.fails + item.unsures for item in kept.items.all()),
    )


def disputed(audit_id):
    return Item.objects.filter(audit=audit_id, state="disputed").values_list("pk", "version").first()


def rulings(item_id):
    item = Item.objects.get(pk=item_id)
    return item.outcome, list(item.rulings.values_list("outcome", flat=True))


def refusal(*arguments):
    """A command's refusal, and the processor time that it took."""
    began = time.process_time()
    try:
        call_command(*arguments, stdout=sys.stderr)
    except Refusal as refused:
        return str(refused), time.process_time() - began
    raise AssertionError("It was accepted.")


def answer():
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        close_old_connections()  # Postgres may have been killed since the last call
        try:
            reply = {"value": globals()[name](*arguments)}
        except Exception:
            reply = {"error": traceback.format_exc(-12)}
        print(json.dumps(reply), flush=True)
