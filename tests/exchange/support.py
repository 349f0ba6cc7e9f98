import json

from django.db import connection

from adjudication.actions.ruling import diagnose, reopen
from adjudication.exchange.catalogue import RECORD_TYPES
from adjudication.exchange.exporting import export
from adjudication.exchange.models import Signature
from adjudication.models import CustomCause
from benchmarks.actions.examining import examine_now
from benchmarks.models import Artifact, Run
from tests.adjudication.support import item_of, label, report_json, rule, vote

MODELS = [*(kind.model for kind in RECORD_TYPES), Signature, Artifact]


def work_through(lead, audit, annotators):
    """Of a run judged "ppff": agreed, ruled twice and diagnosed twice, disputed, and still waiting."""
    examine_now(audit.runs.get())
    label(audit, 0, annotators[0], "f", note="Second thoughts follow.")
    vote(audit, 0, annotators, "ppp", step_notes={"m1c0": "看这里"}, seconds=3.5)
    vote(audit, 1, annotators, "pff", note="=1+1")
    item = rule(lead, audit, 1, "pass")
    reopen(lead, item, "Look again.", item.version)
    item = rule(lead, audit, 1, "fail", "It never refunded.")
    CustomCause.objects.create(name="Own", definition="Ours.", created_by=lead)
    for causes in ["exact_match"], ["custom:Own", "wrong_ground_truth"]:
        diagnose(lead, item, [item_of(audit, 1).run.official], causes, "Why.")
    vote(audit, 2, annotators, "pfu")
    label(audit, 3, annotators[0], "f")


def exported(path, *runs):
    path.write_bytes(b"".join(export(None, runs)))
    return path


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def empty_the_site():
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")
        cursor.execute(f"TRUNCATE {', '.join(model._meta.db_table for model in MODELS)} CASCADE")


def everything():
    return {model: list(model.objects.order_by("pk").values_list()) for model in MODELS}


def report_of(name):
    report = report_json(Run.objects.named(name))
    if report["audit"]:
        del report["audit"]["id"]
    return report
