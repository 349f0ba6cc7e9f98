"""Which trajectories an audit gets."""

import random
import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.http import QueryDict

from adjudication.models import Audit, Design, Item, State, Stratum
from benchmarks.analysis.suspects import suspects
from benchmarks.case_filter import CaseFilter
from benchmarks.models import Entry, Run
from harnesslab import bulk
from harnesslab.errors import Refusal
from harnesslab.stats.sampled import allocate


@dataclass(frozen=True)
class Plan:
    design: str = Design.ALL.value
    size: int = 0
    """Trajectories from each run."""
    seed: int = field(default_factory=lambda: secrets.randbelow(10**9))
    cases: str = ""
    """The query string of a run page's filter."""


def draw(audit: Audit, run: Run, plan: Plan) -> list[int]:
    """Returns the ids of the new items."""
    if plan.design in (Design.ALL, Design.FILTER):
        return add_items(audit, run, whole_entries(run, plan).values_list("trajectory", flat=True))
    if plan.size < 1:
        raise Refusal("Say how many trajectories to draw from each run.")
    if plan.design == Design.CALIBRATION:
        return _draw_ruled(audit, run, plan)
    # Half are suspects at most, so that being in the queue tells an annotator nothing.
    picked = [one.position for one in suspects(run, limit=plan.size // 2)] if plan.design == Design.SUSPECTS else []
    members = positions_by_verdict(run, besides=picked)
    for name, positions in members.items():
        random.Random(f"{plan.seed}:{name}").shuffle(positions)
    strata = [Stratum(audit=audit, run=run, name=name, size=len(order), order=order) for name, order in members.items()]
    Stratum.objects.bulk_create(strata)
    known = Stratum(audit=audit, run=run, name=Stratum.PICKED, size=len(picked), order=picked)
    return (_take(audit, known, len(picked)) if picked else []) + draw_more(audit, run, plan.size - len(picked))


def draw_more(audit: Audit, run: Run, more: int) -> list[int]:
    strata = list(audit.strata.filter(run=run).exclude(name=Stratum.PICKED).select_related("run").order_by("name"))
    counts = allocate([one.size for one in strata], sum(one.drawn for one in strata) + more)
    return [pk for stratum, count in zip(strata, counts, strict=True) for pk in _take(audit, stratum, count)]


def whole_entries(run: Run, plan: Plan) -> QuerySet[Entry]:
    query = QueryDict(plan.cases if plan.design == Design.FILTER else "")
    return CaseFilter(query, run, list(run.evaluations.current())).entries()


def positions_by_verdict(run: Run, besides: Iterable[int] = ()) -> dict[str, list[int]]:
    members, left_out = defaultdict(list), set(besides)
    for position, outcome in run.entries.order_by("position").values_list("position", "outcome"):
        if position not in left_out:
            members[outcome if outcome in ("pass", "fail") else "unscored"].append(position)
    return dict(sorted(members.items()))


def add_items(audit: Audit, run: Run, trajectory_ids: Iterable[int], stratum: str = "") -> list[int]:
    """Returns the ids of the items that the audit did not have."""
    added = bulk.query(
        """INSERT INTO adjudication_item (audit_id, run_id, stratum, trajectory_id)
           SELECT %s, %s, %s, unnest(%s::bigint[]) ON CONFLICT DO NOTHING RETURNING id""",
        [audit.pk, run.pk, stratum, list(trajectory_ids)],
    )
    audit.size += len(added)
    audit.save(update_fields=["size"])
    return [item_id for (item_id,) in added]


def earlier_rulings(audit: Audit) -> QuerySet[Item]:
    """The latest by people on each trajectory, from other audits."""
    ruled = Item.objects.filter(state=State.RULED, audit__by_model=False).exclude(audit=audit)
    return ruled.exclude(audit__design=Design.CALIBRATION).order_by("trajectory", "-audit_id").distinct("trajectory")


def _take(audit: Audit, stratum: Stratum, count: int) -> list[int]:
    positions = stratum.order[stratum.drawn : count]
    entries = stratum.run.entries.filter(position__in=positions).order_by("position")
    added = add_items(audit, stratum.run, entries.values_list("trajectory", flat=True), stratum.name)
    if len(added) < len(positions):
        raise Refusal("These runs share trajectories, so sample each in an audit of its own.")
    stratum.drawn += len(added)
    stratum.save()
    return added


def _draw_ruled(audit: Audit, run: Run, plan: Plan) -> list[int]:
    latest = earlier_rulings(audit).filter(trajectory__entries__run=run).values_list("trajectory", "outcome")
    ruled = {pk: outcome for pk, outcome in latest if outcome in ("pass", "fail")}
    if not ruled:
        raise Refusal(f"People have ruled on nothing in {run.name}, so there is nothing to calibrate against.")
    chosen = random.Random(plan.seed).sample(list(ruled), min(plan.size, len(ruled)))
    added = add_items(audit, run, chosen)
    for outcome in ("pass", "fail"):
        audit.items.filter(trajectory__in=[pk for pk in chosen if ruled[pk] == outcome]).update(expected=outcome)
    return added
