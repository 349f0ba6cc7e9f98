from adjudication.models import Audit, Item, Ruling, State
from adjudication.sampling import earlier_rulings
from harnesslab import bulk


def reuse_rulings(audit: Audit, item_ids: list[int]) -> set[int]:
    """Rules new items as people ruled their trajectories before. Returns the ids of those, which need no labels."""
    new = dict(Item.objects.filter(pk__in=item_ids).values_list("trajectory", "pk"))
    earlier = earlier_rulings(audit).filter(trajectory__in=new)
    items, history = [], []
    for trajectory_id, outcome, unblinded, name in earlier.values_list(
        "trajectory", "outcome", "unblinded", "audit__name"
    ):
        ruled = {"state": State.RULED.value, "outcome": outcome, "unblinded": unblinded, "ever_ruled": True}
        items.append(Item(id=new[trajectory_id], **ruled))
        history.append((new[trajectory_id], Ruling.Kind.REUSED.value, outcome, unblinded, f"As ruled in “{name}”."))
    bulk.update(items, ("state", "outcome", "unblinded", "ever_ruled"))
    bulk.insert(Ruling, ("item_id", "kind", "outcome", "unblinded", "reason"), history)
    return {item.pk for item in items}
