import re
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from adjudication.actions.allocation import share_out
from adjudication.actions.reuse import reuse_rulings
from adjudication.models import Assignment, Audit, Design, Item, Queue
from adjudication.sampling import Plan, draw, draw_more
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
    plan: Plan | None = None,
    third_on_split: bool = False,
    reuses_rulings: bool = False,
) -> Audit:
    """`scripted` names voters without an account, whose labels are a model's."""
    voters = [*(Queue(annotator=one) for one in annotators), *(Queue(imported_name=one) for one in scripted)]
    if not (runs and voters and labels_per_item > 0):
        raise Refusal("An audit needs at least one run and one annotator.")
    if third_on_split and len(annotators) < 3:
        raise Refusal("Asking a third annotator where two differ takes at least three annotators.")
    plan = plan or Plan()
    if plan.design == Design.CALIBRATION:
        labels_per_item, third_on_split, reuses_rulings = len(voters), False, False
    audit = Audit.objects.create(
        design=plan.design,
        seed=plan.seed if plan.design not in (Design.ALL, Design.FILTER) else None,
        third_on_split=third_on_split,
        reuses_rulings=reuses_rulings,
        name=name or f"Audit of {runs[0].name}"[:180] + (f" and {len(runs) - 1} more" if runs[1:] else ""),
        labels_per_item=2 if third_on_split else min(labels_per_item, len(voters)),
        show_reference=show_reference,
        by_model=bool(scripted),
        demo=all(run.demo for run in runs),
        created_by=actor,
    )
    audit.runs.set(runs)
    revise_guideline(actor, audit, guideline)
    for queue in voters:
        queue.audit = audit
    Queue.objects.bulk_create(voters)
    _hand_out(audit, [item_id for run in runs for item_id in draw(audit, run, plan)])
    log_event(actor, "created an audit", audit.name)
    return audit


@transaction.atomic
def extend_sample(actor: User, audit: Audit, more: int) -> None:
    """Draws the next ones in the stored order, `more` for each run."""
    audit.refresh_from_db(from_queryset=Audit.objects.select_for_update(no_key=True))
    if not audit.sampled or audit.closed_at or audit.imported:
        raise Refusal("Only an open, sampled audit can be extended.")
    # Stopping once an interval looks good misses the truth far more often than one time in twenty.
    audit.exploratory |= audit.queues.filter(done__gt=0).exists() or audit.items.filter(ever_ruled=True).exists()
    audit.save(update_fields=["exploratory"])
    _hand_out(audit, [item_id for run in audit.runs.all() for item_id in draw_more(audit, run, more)])
    log_event(actor, "extended an audit", f"{audit.name}, to {audit.size}")


def _hand_out(audit: Audit, item_ids: list[int]) -> None:
    if not item_ids:
        raise Refusal("There is no trajectory left to draw.")
    reused = reuse_rulings(audit, item_ids) if audit.reuses_rulings else set()
    queues = audit.queues.exclude(annotator__is_active=False).order_by("pk")
    if not queues:
        raise Refusal("None of this audit's annotators is active.")
    share_out(list(queues), [pk for pk in item_ids if pk not in reused], audit.labels_per_item)
    if audit.size >= _LARGE:
        bulk.analyze(Item, Assignment)


@transaction.atomic
def revise_guideline(actor: User | None, audit: Audit, text: str) -> None:
    text = text.replace("\r\n", "\n").strip()
    for model in audit.runs.values_list("model", flat=True):
        short = model.rpartition("/")[2]
        if len(short) >= _SHORTEST_MODEL_NAME and re.search(rf"(?<!\w){re.escape(short)}(?!\w)", text, re.IGNORECASE):
            raise Refusal(f"The guideline names the model ({short}), which annotators must not learn.")
    audit.refresh_from_db(from_queryset=Audit.objects.select_for_update(no_key=True))
    if audit.guidelines.filter(version=audit.guideline_version, text=text).exists():
        return
    audit.guideline_version += 1
    audit.save(update_fields=["guideline_version"])
    audit.guideline = audit.guidelines.create(version=audit.guideline_version, text=text, created_by=actor)


@transaction.atomic
def set_closed(actor: User, audit: Audit, closed: bool) -> None:
    """A closed audit takes no more labels. Leads can still rule."""
    audit.closed_at = timezone.now() if closed else None
    audit.save(update_fields=["closed_at"])
    log_event(actor, "closed an audit" if closed else "reopened an audit", audit.name)
