"""Runs inside a served site's `shell`, so that the tests need not start a process for each look at a job."""

import json
import sys

from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.actions.judging import start_judging
from benchmarks.actions.uploads import start_upload
from benchmarks.models import Evaluation, Run
from harnesslab.accounts.models import Role, User
from harnesslab.celery import app
from harnesslab.jobs.models import Job, Unit, Worker
from harnesslab.jobs.sweeper import TASK


def upload(name, records):
    lead, _ = User.objects.get_or_create(username="lead", role=Role.LEAD)
    return start_upload(lead, [SimpleUploadedFile("run.json", json.dumps(records).encode())], name).pk


def judge(endpoint, concurrency):
    return start_judging(None, Run.objects.get(name="cases"), "rubric", endpoint, "scripted", 1, concurrency).pk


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


def answer():
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), flush=True)
