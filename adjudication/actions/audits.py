import re
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from adjudication.actions.allocation import share_out
from adjudication.models import Assignment, Audit, Item, Queue
from benchmarks.models import Run
from harnesslab import bulk
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal

DEFAULT_GUIDELINE = """\
Did the user get what they asked for, within the policy?

- **Pass** if so, by whatever path.
- **Fail** if something is missing, wrong or forbidden, or if the answer claims what the tools did not show.
- **Unsure** if the trajectory cannot tell you. Say why in a note.

Flag the task as broken if it cannot be done as written, or if the simulated user left its instructions."""
_SHORTEST_MODEL_NAME = 4
_LARGE = 2_000


@transaction.atomic
def create_audit(
    actor: User | None,
    *,
    name: str,
    runs: Sequence[Run],
    annotators: Sequence[User],
    guideline: str = DEFAULT_GUIDELINE,
    labels_per_item: int = 3,
    show_reference: bool = False,
    scripted: Sequence[str] = (),
) -> Audit:
    """`scripted` names voters without an account, whose labels are a model's."""
    voters = [*(Queue(annotator=one) for one in annotators), *(Queue(imported_name=one) for one in scripted)]
    if not (runs and voters and labels_per_item > 0):
        raise Refusal("An audit needs at least one run and one annotator.")
    audit = Audit.objects.create(
        name=name or f"Audit of {runs[0].name}"[:180] + (f" and {len(runs) - 1} more" if runs[1:] else ""),
        labels_per_item=min(labels_per_item, len(voters)),
        show_reference=show_reference,
        by_model=bool(scripted),
        demo=all(run.demo for run in runs),
        created_by=actor,
    )
    audit.runs.set(runs)
    revise_guideline(actor, audit, guideline)
    item_ids = []
    for run in runs:
        item_ids += add_items(audit, run, run.entries.order_by("position").values_list("trajectory", flat=True))
    for queue in voters:
        queue.audit = audit
    share_out(Queue.objects.bulk_create(voters), item_ids, audit.labels_per_item)
    if audit.size >= _LARGE:
        bulk.analyze(Item, Assignment)
    log_event(actor, "created an audit", audit.name)
    return audit


def add_items(audit: Audit, run: Run, trajectory_ids: Iterable[int]) -> list[int]:
    """Returns the ids of the items that the audit did not have."""
    added = bulk.query(
        """INSERT INTO adjudication_item (audit_id, run_id, trajectory_id) SELECT %s, %s, unnest(%s::bigint[])
           ON CONFLICT DO NOTHING RETURNING id""",
        [audit.pk, run.pk, list(trajectory_ids)],
    )
    audit.size += len(added)
    audit.save(update_fields=["size"])
    return [item_id for (item_id,) in added]


@transaction.atomic
def revise_guideline(actor: User | None, audit: Audit, text: str) -> None:
    text = text.replace("\r\n", "\n").strip()
    for model in audit.runs.values_list("model", flat=True):
        short = model.rpartition("/")[2]
        if len(short) >= _SHORTEST_MODEL_NAME and re.search(rf"(?<!\w){re.escape(short)}(?!\w)", text, re.IGNORECASE):
            raise Refusal(f"The guideline names the model ({short}), which annotators must not learn.")
    audit.refresh_from_db(from_queryset=Audit.objects.select_for_update(no_key=True))
    if (current := audit.guideline) and current.text == text:
        return
    audit.guideline_version += 1
    audit.save(update_fields=["guideline_version"])
    audit.guidelines.create(version=audit.guideline_version, text=text, created_by=actor)


@transaction.atomic
def set_closed(actor: User, audit: Audit, closed: bool) -> None:
    """A closed audit takes no more labels. Leads can still rule."""
    audit.closed_at = timezone.now() if closed else None
    audit.save(update_fields=["closed_at"])
    log_event(actor, "closed an audit" if closed else "reopened an audit", audit.name)
