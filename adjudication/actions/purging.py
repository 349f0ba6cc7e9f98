"""Deleting a run for good, sparing what other runs share."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from adjudication.models import Assignment, Audit, Diagnosis, Item, Label, Queue, Ruling
from benchmarks.actions.importing import lock_imports
from benchmarks.actions.runs import lock_run
from benchmarks.models import Artifact, Entry, Run, RunFile, Trajectory, Verdict
from benchmarks.search.indexing import start_indexing
from harnesslab import cascade
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.custody.originals import wait_for_readers
from harnesslab.errors import Refusal
from harnesslab.text import counted

_SHARED = (Run, Trajectory, Audit, Artifact)


@dataclass(frozen=True)
class Purge:
    """What deleting a run would take, and what it would leave."""

    trajectories: list[int]
    items: list[int]
    moved: dict[int, list[int]]
    """The items that stay, by the run that takes them over."""
    audits_gone: list[Audit]
    audits_kept: list[Audit]
    goes: dict[str, int]
    stays: dict[str, int]

    @property
    def lines_going(self) -> list[str]:
        return _lines(self.goes)

    @property
    def lines_staying(self) -> list[str]:
        return _lines(self.stays)


def plan_purge(run: Run) -> Purge:
    elsewhere = Entry.objects.filter(trajectory=OuterRef("trajectory")).exclude(run=run).order_by("run")
    trajectories = list(run.entries.filter(~Exists(elsewhere)).values_list("trajectory", flat=True))
    items, moved = _sort_items(run, elsewhere)
    doomed = cascade.with_ids(Item, items)
    others = Item.objects.filter(audit=OuterRef("pk")).exclude(run=run)
    moving = cascade.with_ids(Item, (pk for ids in moved.values() for pk in ids))
    touched = Q(pk__in=run.audits.values("pk")) | Q(pk__in=Item.objects.filter(run=run).values("audit"))
    audits = Audit.objects.filter(touched).order_by("pk")
    kept = list(audits.filter(Exists(others) | Q(pk__in=moving.values("audit"))))
    gone = [audit for audit in audits if audit not in kept]
    shared_files = run.files.filter(Exists(RunFile.objects.filter(artifact=OuterRef("artifact")).exclude(run=run)))
    goes = {
        "trajectories": len(trajectories),
        "verdicts": Verdict.objects.filter(evaluation__run=run).count(),
        "labels": Label.objects.filter(assignment__item__in=doomed).values("assignment").distinct().count(),
        "rulings": doomed.exclude(outcome="").count(),
        "diagnoses": Diagnosis.objects.filter(Q(item__in=doomed) | Q(evaluation__run=run), current=True).count(),
        "items": len(items),
        "audits": len(gone),
        "originals": run.files.count() - shared_files.count(),
    }
    stays = {"trajectories": run.size - len(trajectories), "items": moving.count(), "originals": shared_files.count()}
    return Purge(trajectories, items, moved, gone, kept, goes, stays)


@transaction.atomic
def purge_run(actor: User | None, run: Run, labels_confirmed: int | None = None) -> Purge:
    """`labels_confirmed` is how many labels the person was told would go."""
    lock_run(run)
    list(Item.objects.filter(run=run).select_for_update(no_key=True).order_by("pk").values_list("pk"))
    purge = plan_purge(run)
    if labels_confirmed not in (None, purge.goes["labels"]):
        raise Refusal("The run's labels have changed since this page was shown; check what goes, then confirm again.")
    for heir, ids in purge.moved.items():
        items = cascade.with_ids(Item, ids)
        items.update(run=heir)
        Run(pk=heir).audits.add(*items.values_list("audit", flat=True).distinct())
    originals = list(run.files.values_list("artifact", flat=True))
    cascade.delete(cascade.with_ids(Item, purge.items), _SHARED)
    cascade.delete(cascade.with_ids(Audit, (audit.pk for audit in purge.audits_gone)), _SHARED)
    cascade.delete(Run.objects.filter(pk=run.pk), _SHARED)
    cascade.delete(cascade.with_ids(Trajectory, purge.trajectories), _SHARED)
    _recount(purge.audits_kept)
    unused = list(cascade.unreferenced(Artifact.objects.filter(pk__in=originals)))
    cascade.delete(Artifact.objects.filter(pk__in=[artifact.pk for artifact in unused]))
    log_event(actor, "deleted a run", f"{run.name}: {', '.join(purge.lines_going) or 'all it held is shared'}")
    start_indexing()  # which drops the deleted words
    transaction.on_commit(partial(_remove_stored, unused))
    return purge


def _sort_items(run: Run, elsewhere: QuerySet[Entry]) -> tuple[list[int], dict[int, list[int]]]:
    """An item stays if another run of its audit lists its trajectory, or any run does and someone has judged it."""
    rows = Item.objects.filter(run=run).annotate(
        in_audit=Subquery(elsewhere.filter(run__audits=OuterRef("audit")).values("run")[:1]),
        anywhere=Subquery(elsewhere.values("run")[:1]),
        judged=Exists(Label.objects.filter(assignment__item=OuterRef("pk")))
        | Exists(Ruling.objects.filter(item=OuterRef("pk"))),
    )
    going, moved = [], defaultdict(list)
    for pk, in_audit, anywhere, judged in rows.values_list("pk", "in_audit", "anywhere", "judged"):
        if heir := in_audit or (judged and anywhere):
            moved[heir].append(pk)
        else:
            going.append(pk)
    return going, dict(moved)


def _recount(audits: list[Audit]) -> None:
    def count(rows: QuerySet[Item] | QuerySet[Assignment], owner: str) -> Coalesce:
        return Coalesce(
            Subquery(rows.filter(**{owner: OuterRef("pk")}).values(owner).annotate(n=Count("*")).values("n")), 0
        )

    Audit.objects.filter(pk__in=[audit.pk for audit in audits]).update(size=count(Item.objects.all(), "audit"))
    places = Assignment.objects.all()
    Queue.objects.filter(audit__in=audits).update(
        size=count(places, "queue"), done=count(places.exclude(value=""), "queue")
    )


@transaction.atomic
def _remove_stored(artifacts: list[Artifact]) -> None:
    """After the commit, since a file cannot be rolled back. An import may have brought one back by then."""
    wait_for_readers()
    lock_imports()
    back = set(Artifact.objects.filter(pk__in=[artifact.pk for artifact in artifacts]).values_list("pk", flat=True))
    for artifact in artifacts:
        if artifact.pk not in back:
            default_storage.delete(artifact.storage_name)


def _lines(counts: dict[str, int]) -> list[str]:
    words = {
        "trajectories": ("trajectory", "trajectories"),
        "verdicts": ("verdict", ""),
        "labels": ("label", ""),
        "rulings": ("ruling", ""),
        "diagnoses": ("root-cause diagnosis", "root-cause diagnoses"),
        "items": ("audit item", ""),
        "audits": ("audit", ""),
        "originals": ("original file", ""),
    }
    return [counted(count, *words[name]) for name, count in counts.items() if count]
