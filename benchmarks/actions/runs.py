"""Corrections to a run, and putting it away."""

from django.db import transaction
from django.utils import timezone

from benchmarks.actions.examining import start_examining
from benchmarks.actions.importing import lock_imports
from benchmarks.actions.verdicts import copy_official_to_entries
from benchmarks.models import Evaluation, Run
from benchmarks.models.runs import check_name
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal


@transaction.atomic
def correct_run(
    actor: User | None,
    run: Run,
    *,
    name: str | None = None,
    model: str | None = None,
    official: Evaluation | None = None,
) -> list[str]:
    """`None` leaves a thing as it is. Returns the changes, which the provenance and the log keep."""
    lock_run(run)
    changes = []
    if name is not None and (name := name.strip()) != run.name:
        check_name(name)
        if not name:
            raise Refusal("A run needs a name.")
        if Run.objects.filter(name=name).exists():
            raise Refusal(f"There is already a run named {name!r}.")
        changes.append(f"name from {run.name} to {name}")
        run.name = name
    if model is not None and (model := model.strip()) != run.model:
        check_name(model, "A model's name")
        changes.append(f"model from {run.model or 'none'} to {model or 'none'}")
        run.model = model
    if official and official != run.official:
        if official.run_id != run.pk:
            raise Refusal("That evaluator has not judged this run.")
        if official.corrects:
            raise Refusal("A corrected evaluator stands beside the official one, and cannot replace it.")
        changes.append(f"official evaluator from {run.official.name if run.official else 'none'} to {official.name}")
        run.official, run.official_stands_in = official, False
        copy_official_to_entries(run)
    if changes:
        by = f" by {actor.username}" if actor else ""
        run.provenance.append([f"Corrected {timezone.now():%Y-%m-%d %H:%M} UTC{by}", "; ".join(changes)])
        run.save()
        start_examining(run)
        log_event(actor, "corrected a run", f"{run.name}: {'; '.join(changes)}")
    return changes


@transaction.atomic
def set_archived(actor: User | None, run: Run, archived: bool) -> None:
    lock_run(run)
    if archived != bool(run.archived_at):
        run.archived_at = timezone.now() if archived else None
        run.save(update_fields=["archived_at"])
        log_event(actor, "archived a run" if archived else "restored a run", run.name)


def lock_run(run: Run) -> None:
    """An import saves the whole of a run that it extends, so it goes first."""
    lock_imports()
    try:
        run.refresh_from_db(from_queryset=Run.objects.select_for_update(no_key=True))
    except Run.DoesNotExist:
        raise Refusal("This run has been deleted.") from None
