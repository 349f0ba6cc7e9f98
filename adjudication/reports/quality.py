"""How each annotator of an audit labels, from the labels that they gave before any ruling."""

from dataclasses import dataclass

from adjudication.models import Audit, Design, Queue
from harnesslab import bulk, stats


@dataclass(frozen=True)
class Quality:
    queue: Queue
    with_others: stats.Estimate | None
    with_rulings: stats.Estimate | None
    with_lead: stats.Estimate | None
    """On the items that a lead ruled, where a person's own label did not make the ruling."""
    pass_rate: stats.Estimate | None
    unsure: int
    median_seconds: float | None
    guideline_versions: list[int]


def quality_of(audit: Audit) -> list[Quality]:
    ruling = "i.expected" if audit.design == Design.CALIBRATION else "i.outcome"
    decided, said = f"{ruling} IN ('pass', 'fail')", "a.independent_value"
    own = bulk.query(
        f"""SELECT a.queue_id, count(*) FILTER (WHERE {said} = {ruling}), count(*) FILTER (WHERE {decided}),
                   count(*) FILTER (WHERE i.with_lead AND {said} = {ruling}),
                   count(*) FILTER (WHERE i.with_lead AND {decided}),
                   count(*) FILTER (WHERE {said} = 'pass'), count(*), count(*) FILTER (WHERE {said} = 'unsure'),
                   percentile_cont(0.5) WITHIN GROUP (ORDER BY a.seconds) FILTER (WHERE a.seconds > 0)
            FROM adjudication_assignment a JOIN adjudication_item i ON i.id = a.item_id
            WHERE i.audit_id = %s AND a.value <> '' GROUP BY 1""",
        [audit.pk],
    )
    pairs: dict[int, dict[tuple[int, int], int]] = {}
    for queue_id, alike, others, count in bulk.query(
        f"""SELECT a.queue_id, CASE {said} WHEN 'pass' THEN i.passes WHEN 'fail' THEN i.fails ELSE i.unsures END - 1,
                   i.passes + i.fails + i.unsures - 1, count(*)
            FROM adjudication_assignment a JOIN adjudication_item i ON i.id = a.item_id
            WHERE i.audit_id = %s AND a.value <> '' AND NOT a.tiebreak GROUP BY 1, 2, 3""",
        [audit.pk],
    ):
        pairs.setdefault(queue_id, {})[alike, others] = count
    queues = audit.queues.select_related("annotator").order_by("pk").in_bulk()
    versions = dict(
        bulk.query(
            """SELECT a.queue_id, array_agg(DISTINCT l.guideline_version) FROM adjudication_assignment a
               JOIN adjudication_label l ON l.assignment_id = a.id WHERE a.queue_id = ANY(%s::bigint[]) GROUP BY 1""",
            [list(queues)],
        )
    )
    return [
        Quality(
            queues[pk],
            stats.clustered_rate(pairs.get(pk, {})),
            stats.wilson(right, ruled),
            stats.wilson(upheld, disputed),
            stats.wilson(passes, labels),
            unsure,
            seconds,
            [version for version in versions[pk] if version],
        )
        for pk, right, ruled, upheld, disputed, passes, labels, unsure, seconds in sorted(own)
    ]
