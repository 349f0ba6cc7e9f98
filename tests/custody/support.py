"""An invented site with labels and rulings, and what it says."""

import io
import json
from uuid import uuid4

from django.core.management import call_command

from adjudication.actions.demo import load_demo
from adjudication.actions.labelling import Submission, save_label
from adjudication.actions.ruling import awaits_lead, rule
from adjudication.models import Assignment, Label, Ruling
from benchmarks.models import Trajectory
from harnesslab.accounts.models import Role, User

RUN = "demo-retail"
NOTE = "Invented for the demo: tab\t, line\n\\.\n, backslash \\N, é 漢 🙂"


def fill_site():
    lead = User.objects.create_user("demo-admin", role=Role.ADMIN)
    audit = load_demo(lead)
    for assignment in Assignment.objects.filter(queue__annotator=lead).order_by("pk"):
        save_label(assignment, Submission("pass", uuid4(), NOTE, seconds=1 / 3))
    for item in filter(awaits_lead, audit.items.order_by("pk")):
        rule(lead, item, "fail", "An invented ruling.", item.version)


def answer(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(out := io.StringIO()), stderr=io.StringIO())
    return json.loads(out.getvalue())


def facts():
    """What no later release may change. Ids are left out, since an export's are given anew."""
    report = answer("report", RUN)
    (official,) = (one for one in report["evaluators"] if one["official"])
    errors = ("labelled", "false_positives", "false_negatives")
    records = (one.record for one in Trajectory.objects.all())
    found = {
        "official": {key: official[key] for key in ("passed", "failed", "errors")},
        "vs_model": {key: official["vs_model"][key] for key in errors},
        "steps": {record.case: [f"{step.id} {step.kind} {step.text}" for step in record.steps] for record in records},
        "labels": sorted(Label.objects.values_list("value", "note", "step_notes"), key=json.dumps),
        "rulings": sorted(Ruling.objects.values_list("kind", "outcome", "reason")),
    }
    return json.loads(json.dumps(found))
