"""An invented run, and an audit of it that lacks only the newcomer's labels."""

from pathlib import Path
from uuid import uuid4

import msgspec
from django.db import transaction

from adjudication.actions.allocation import append_work
from adjudication.actions.audits import create_audit
from adjudication.actions.labelling import Submission, save_label
from adjudication.actions.settling import settle
from adjudication.models import Assignment, Audit
from benchmarks.actions.importing import import_files
from benchmarks.formats.reading import SourceFile
from benchmarks.models import Run
from harnesslab.accounts.models import User

FOLDER = Path(__file__).parents[1] / "demo"
RUN_FILE = FOLDER / "demo-retail.json"
AUDIT_NAME = "Demo: retail support"
VOTERS = ("Scripted voter A", "Scripted voter B")


@transaction.atomic
def load_demo(user: User | None) -> Audit:
    """The first user to ask becomes its third annotator. Asking again changes nothing."""
    # The import's lock lasts until this transaction ends, so a double click makes one audit.
    (imported,) = import_files([SourceFile(RUN_FILE, RUN_FILE.name, named=True)], user=user).runs
    run = imported.run
    Run.objects.filter(pk=run.pk).update(demo=True)
    run.demo = True
    audit = run.audits.filter(by_model=True, name=AUDIT_NAME).first()
    if audit is None:
        audit = create_audit(user, name=AUDIT_NAME, runs=[run], annotators=[user] if user else [], scripted=VOTERS)
        _vote(audit, run)
    elif user and not audit.closed_at and not audit.queues.exclude(annotator=None).exists():
        _join(audit, user)
    return audit


def _vote(audit: Audit, run: Run) -> None:
    votes = msgspec.json.decode((FOLDER / "votes.json").read_bytes())
    cases = dict(run.entries.values_list("trajectory", "case"))
    scripted = Assignment.objects.filter(queue__audit=audit, queue__annotator=None)
    for assignment in scripted.select_related("queue__audit", "item__trajectory"):
        vote = votes[cases[assignment.item.trajectory_id]][VOTERS.index(assignment.queue.name)]
        save_label(assignment, Submission(submission=uuid4(), **vote))


def _join(audit: Audit, user: User) -> None:
    """For a demo that was loaded before the site had an admin."""
    items = list(audit.items.select_for_update(no_key=True).order_by("pk"))
    append_work(audit.queues.create(annotator=user), [item.pk for item in items])
    settle(items, labels_changed=False)
    audit.labels_per_item += 1
    audit.save(update_fields=["labels_per_item"])
