"""Writes what a matched export adds, out of the way of what this site has."""

from django.db import connection

from adjudication.exchange import catalogue
from adjudication.exchange.catalogue import ASSIGNMENT, ENTRY, EVALUATION, FILE, ITEM, QUEUE, RUN, TRAJECTORY
from adjudication.exchange.models import Signature, signed_field
from adjudication.exchange.record_type import RecordType, is_person
from adjudication.exchange.staging import matched, resolved, staged
from benchmarks.actions.importing.joining import free_name
from harnesslab import bulk


def store() -> None:
    _make_room()
    for kind in catalogue.RECORD_TYPES:
        if kind.changes:
            _continue(kind)
        if kind is not RUN:
            _insert(kind)
            continue
        for source, name in bulk.query(f"SELECT id, name FROM {resolved(RUN)} r WHERE fresh ORDER BY id"):
            bulk.execute(f"UPDATE {staged(RUN)} SET name = %s WHERE id = %s", [free_name(name), source])
            _insert(RUN, f"source = {source}")
    _take_fuller_records()


def _make_room() -> None:
    """New rows take the places and repeat numbers after those that their owner has here."""
    for kind, owner, place in (ENTRY, "run_id", "position"), (ASSIGNMENT, "queue_id", "position"):
        bulk.execute(
            f"""UPDATE {staged(kind)} s SET {place} = n.place FROM (
                    SELECT r.id, top + row_number() OVER (PARTITION BY {owner} ORDER BY r.{place}) AS place
                    FROM {resolved(kind)} r JOIN (
                        SELECT {owner}, max({place}) AS top FROM {kind.table} GROUP BY 1) t USING ({owner})
                    WHERE fresh) n
                WHERE s.id = n.id"""
        )
    bulk.execute(
        f"""UPDATE {staged(EVALUATION)} s SET repeat = n.repeat FROM (
                SELECT r.id, top + row_number() OVER (PARTITION BY run_id, evaluator ORDER BY r.repeat) AS repeat
                FROM {resolved(EVALUATION)} r JOIN (
                    SELECT run_id, evaluator, max(repeat) AS top FROM {EVALUATION.table} GROUP BY 1, 2
                ) t USING (run_id, evaluator) WHERE fresh) n
            WHERE s.id = n.id"""
    )


def _insert(kind: RecordType, only: str = "true") -> None:
    if kind is FILE:  # the bytes do not travel
        only = "artifact_id IN (SELECT sha256 FROM benchmarks_artifact)"
    columns = [kind.column(one.name) for one in kind.fields]
    left_out = [one for one in map(kind.model._meta.get_field, kind.omit) if not one.has_db_default()]
    defaults = [one.get_db_prep_save(one.get_default(), connection) for one in left_out]
    bulk.execute(
        f"""INSERT INTO {kind.table} (id, {", ".join(columns + [kind.column(one.name) for one in left_out])})
            SELECT here, {", ".join(columns + ["%s"] * len(defaults))} FROM {resolved(kind)} r
            WHERE fresh AND {only} ORDER BY here""",
        defaults,
    )
    for one in filter(is_person, kind.fields):
        bulk.execute(
            f"""INSERT INTO {Signature._meta.db_table} (field, "row", name)
                SELECT %s, here, "{one.column}" FROM {staged(kind)} JOIN {matched(kind)} ON source = id
                WHERE fresh AND {only} AND "{one.column}" IS NOT NULL""",
            [signed_field(kind.model, one.name)],
        )


def _continue(kind: RecordType) -> None:
    """Where the file continues an item's history, what sums that history up is the file's too."""
    stay = (*kind.key, "position", "created_at")
    columns = [kind.column(one.name) for one in kind.fields if not one.is_relation and one.name not in stay]
    changes = [f"{column} = r.{column}" for column in columns] + ["version = version + 1"] * (kind is ITEM)
    bulk.execute(
        f"""UPDATE {kind.table} t SET {", ".join(changes)} FROM {resolved(kind)} r WHERE t.id = r.here
            AND t.{"id" if kind is ITEM else "item_id"} IN (SELECT here FROM {matched(ITEM)} WHERE gained)"""
    )


def _take_fuller_records() -> None:
    """By the rule of an ordinary import: the record that lacks least, and then the newest, is the one kept."""
    columns = [TRAJECTORY.column(one.name) for one in TRAJECTORY.fields]
    bulk.execute(
        f"""WITH fuller AS (
                UPDATE {TRAJECTORY.table} t SET {", ".join(f"{column} = r.{column}" for column in columns)}
                FROM {resolved(TRAJECTORY)} r
                WHERE t.id = r.here AND NOT fresh AND (r.lacks, t.record_version) < (t.lacks, r.record_version)
                RETURNING t.id)
            UPDATE {matched(TRAJECTORY)} SET gained = true WHERE here IN (SELECT id FROM fuller)"""
    )


def recount_audits() -> None:
    touched = f"(SELECT here FROM {matched(catalogue.AUDIT)} WHERE fresh OR gained)"
    bulk.execute(
        f"""UPDATE adjudication_audit a SET size = (SELECT count(*) FROM {ITEM.table} WHERE audit_id = a.id),
                guideline_version = (SELECT coalesce(max(version), 0) FROM adjudication_guideline WHERE audit_id = a.id)
            WHERE id IN {touched};
            UPDATE {QUEUE.table} q SET (size, done, last_position) = (
                SELECT count(*), count(*) FILTER (WHERE value <> ''), greatest(max(position), q.last_position)
                FROM {ASSIGNMENT.table} WHERE queue_id = q.id)
            WHERE audit_id IN {touched}"""
    )
