"""Decides which lines of a staged export this site already has. It writes only to the temporary tables."""

from collections.abc import Iterable

from adjudication.exchange import catalogue
from adjudication.exchange.catalogue import AUDIT, AUDIT_RUN, ENTRY, EVALUATION, ITEM, QUEUE, RUN, TRAJECTORY, VERDICT
from adjudication.exchange.record_type import RecordType
from adjudication.exchange.staging import matched, resolved, staged
from harnesslab import bulk

Pair = tuple[int, int]
"""A line's number, and a row of this site."""


def _twins(kind: RecordType) -> str | None:
    """For types without a key: a query of the rows that each line could be, the likeliest first."""
    if kind is RUN:  # as in an ordinary import: it shares trajectories, and has no other one in their places
        theirs = f"(SELECT s.*, m.here FROM {staged(ENTRY)} s JOIN {matched(TRAJECTORY)} m ON m.source = trajectory_id)"
        return f"""SELECT s.id, r.id FROM (
                       SELECT x.run_id AS source, e.run_id AS here, count(*) AS shared
                       FROM {theirs} x JOIN benchmarks_entry e ON e.trajectory_id = x.here GROUP BY 1, 2) c
                   JOIN {staged(RUN)} s ON s.id = c.source JOIN benchmarks_run r ON r.id = c.here
                   WHERE NOT EXISTS (
                       SELECT FROM {theirs} x JOIN benchmarks_entry e USING ("case", trial, suite)
                       WHERE x.run_id = s.id AND e.run_id = r.id AND e.trajectory_id <> x.here)
                   ORDER BY s.created_at <> r.created_at, s.name <> r.name, shared DESC, s.id, r.id"""
    if kind is EVALUATION:  # the same evaluator, with no verdict that contradicts
        return f"""SELECT s.id, n.id FROM {resolved(EVALUATION)} s
                   JOIN benchmarks_evaluation n USING (run_id, evaluator)
                   WHERE NOT EXISTS (
                       SELECT FROM {staged(VERDICT)} x JOIN {matched(TRAJECTORY)} m ON m.source = x.trajectory_id
                       JOIN benchmarks_verdict v ON v.trajectory_id = m.here
                       WHERE x.evaluation_id = s.id AND v.evaluation_id = n.id AND v.digest <> x.digest)
                   ORDER BY s.created_at <> n.created_at, s.repeat <> n.repeat, s.id, n.id"""
    if kind is AUDIT:  # made at the same instant, or from labels that both sites imported for one run
        return f"""SELECT s.id, a.id FROM {staged(AUDIT)} s JOIN adjudication_audit a USING (by_model, imported)
                   WHERE s.created_at = a.created_at OR imported AND s.name = a.name AND EXISTS (
                       SELECT FROM {staged(AUDIT_RUN)} x JOIN {matched(RUN)} m ON m.source = x.run_id
                       JOIN {AUDIT_RUN.table} t ON t.run_id = m.here WHERE x.audit_id = s.id AND t.audit_id = a.id)
                   ORDER BY s.created_at <> a.created_at, s.id, a.id DESC"""
    return None


def match() -> set[int]:
    """Returns the audits, by their numbers in the file, that this site has in a form which they cannot join."""
    refused: set[Pair] = set()
    kinds = catalogue.RECORD_TYPES
    while True:
        for kind in kinds:
            _match(kind, refused if kind is AUDIT else set())
        if not (clashing := _clashing_audits()):
            return {source for source, _ in refused}
        refused |= clashing
        kinds = kinds[kinds.index(AUDIT) :]


def _match(kind: RecordType, refused: set[Pair]) -> None:
    bulk.execute(f"TRUNCATE {matched(kind)}")
    if twins := _twins(kind):
        pairs = _one_to_one(pair for pair in bulk.query(twins) if pair not in refused)
        rows = ((source, here, False) for source, here in pairs.items())
        bulk.copy_rows(matched(kind), {"source": "bigint", "here": "bigint", "fresh": "boolean"}, rows)
        bulk.execute(f"SELECT FROM {kind.table} WHERE id = ANY(%s::bigint[]) FOR NO KEY UPDATE", [[*pairs.values()]])
    else:
        _match_by_key(kind)
    if kind is ITEM:  # so that no lead rules between the comparison of histories and the write
        bulk.execute(
            f"SELECT FROM {ITEM.table} WHERE id IN (SELECT here FROM {matched(ITEM)}) ORDER BY id FOR NO KEY UPDATE"
        )
    bulk.execute(  # new numbers rise as the file's do, since a history's order is that of its numbers
        f"""INSERT INTO {matched(kind)} (source, here, fresh)
            SELECT id, nextval((SELECT pg_get_serial_sequence('{kind.table}', 'id')::regclass)), true
            FROM (SELECT id FROM {staged(kind)} EXCEPT SELECT source FROM {matched(kind)} ORDER BY id) new;
            ANALYZE {matched(kind)}"""
    )


def _one_to_one(pairs: Iterable[Pair]) -> dict[int, int]:
    chosen: dict[int, int] = {}
    taken = set()
    for source, here in pairs:
        if source not in chosen and here not in taken:
            chosen[source] = here
            taken.add(here)
    return chosen


def _match_by_key(kind: RecordType) -> None:
    key = [kind.column(name) for name in kind.key]
    ours = kind.table
    if kind is QUEUE:
        ours = f"""(SELECT q.id, q.audit_id, coalesce(u.username, q.imported_name) AS imported_name
                    FROM {ours} q LEFT JOIN accounts_user u ON u.id = q.annotator_id)"""
    place = f"row_number() OVER (PARTITION BY {key[0] if kind.history else ', '.join(key)} ORDER BY id) AS place"
    required = [column for name, column in zip(kind.key, key, strict=True) if not kind.model._meta.get_field(name).null]
    same = [f"s.{column} {'=' if column in required else 'IS NOT DISTINCT FROM'} t.{column}" for column in key]
    bulk.execute(
        f"""WITH s AS (SELECT id, {", ".join(key)}, {place} FROM {resolved(kind)} r)
            INSERT INTO {matched(kind)} (source, here, fresh) SELECT s.id, t.id, false FROM s JOIN (
                SELECT id, {", ".join(key)}, {place} FROM {ours} o WHERE {key[0]} IN (SELECT {key[0]} FROM s)) t
            ON s.place = t.place AND {" AND ".join(same)}"""
    )


def _clashing_audits() -> set[Pair]:
    """Those that would gain something while people here work in them, or where an item went on differently here.

    On the way, a row is marked `gained` if the file adds to what it owns, and `ahead` if this site has.
    """
    for kind in reversed(catalogue.RECORD_TYPES):
        if (owner := catalogue.owner_of(kind)) and catalogue.lookup_of(kind, AUDIT):
            column = kind.column(kind.key[0])
            bulk.execute(
                f"""UPDATE {matched(owner)} SET gained = true WHERE NOT fresh AND source IN (
                        SELECT {column} FROM {staged(kind)} JOIN {matched(kind)} ON source = id WHERE fresh OR gained);
                    UPDATE {matched(owner)} SET ahead = true WHERE NOT fresh AND here IN (
                        SELECT {column} FROM {kind.table} LEFT JOIN {matched(kind)} ON here = id
                        WHERE here IS NULL OR ahead)"""
            )
    return set(
        bulk.query(
            f"""SELECT source, here FROM {matched(AUDIT)} WHERE gained AND (
                    here IN (SELECT audit_id FROM {QUEUE.table} WHERE annotator_id IS NOT NULL) OR source IN (
                        SELECT audit_id FROM {staged(ITEM)} JOIN {matched(ITEM)} ON source = id
                        WHERE gained AND ahead))"""
        )
    )
