"""Fills an empty site from a backup, in one transaction."""

import tempfile
from pathlib import Path

import psycopg
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from harnesslab import bulk
from harnesslab.custody import archive, originals, tables
from harnesslab.custody.archive import Manifest, Reader
from harnesslab.errors import Refusal
from harnesslab.local import schema
from harnesslab.storage import original_name
from harnesslab.uploading import scratch_folder


def restore(source: Path) -> Manifest:
    _refuse_used_site()
    written: list[str] = []
    try:
        with source.open("rb") as stream:
            reader = Reader(source, stream)
            schema.refuse_newer(set(reader.manifest.migrations), str(source))
            reader.check()
            with transaction.atomic():
                bulk.execute(f"LOCK {tables.quoted(tables.names())}")
                _refuse_used_site()
                try:
                    _fill(reader, written)
                except BaseException:
                    for name in written:
                        default_storage.delete(name)
                    raise
    except OSError as error:
        raise Refusal(f"{source} cannot be restored ({error.strerror}).") from error
    except (DataError, IntegrityError, psycopg.DataError, psycopg.IntegrityError) as error:
        raise archive.damaged(source, "the database rejects its rows") from error
    bulk.execute(f"ANALYZE {tables.quoted(tables.names())}")
    return reader.manifest


def _refuse_used_site() -> None:
    if tables.hold_data():
        raise Refusal("This site already holds data; restore into a new HARNESSLAB_HOME or an empty database.")


def _fill(reader: Reader, written: list[str]) -> None:
    """Rows go into the tables of the release that wrote them, and are then upgraded like any site's."""
    older = set(reader.manifest.migrations) != schema.applied()
    if older:
        tables.drop_all()
        _create_tables(set(reader.manifest.migrations))
    _load_tables(reader)
    _store_originals(reader, written)
    if older:
        schema.migrate()


def _create_tables(migrations: schema.Migrations) -> None:
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [(step, back) for step, back in whole if (step.app_label, step.name) in migrations])


def _load_tables(reader: Reader) -> None:
    saved = reader.manifest.tables
    expected = {name: sorted(tables.columns(name)) for name in tables.lasting()}
    if {name: sorted(table.columns) for name, table in saved.items()} != expected:
        raise archive.damaged(reader.source, "its tables are not those of the release that it names")
    bulk.execute(f"TRUNCATE {tables.quoted(tables.names())} RESTART IDENTITY")
    bulk.execute("SET CONSTRAINTS ALL DEFERRED")  # migrations leave some immediate
    _switch_triggers("DISABLE")  # what they wrote the first time is in the backup
    for name, table in saved.items():
        tables.rows_in(name, table.columns, reader.chunks(archive.table_member(name), table.content))
        for column in table.last_ids.keys() & set(table.columns):
            bulk.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [name, column, table.last_ids[column]])
    bulk.execute("SET CONSTRAINTS ALL IMMEDIATE")  # no table can be altered while checks are pending
    _switch_triggers("ENABLE")


def _switch_triggers(switch: str) -> None:
    bulk.execute(";".join(f"ALTER TABLE {tables.quoted([name])} {switch} TRIGGER USER" for name in tables.names()))


def _store_originals(reader: Reader, written: list[str]) -> None:
    if reader.manifest.originals is None:
        return
    if set(reader.manifest.originals) != set(originals.listed()):
        raise archive.damaged(reader.source, "its originals are not those that its database lists")
    for original in filter(originals.fault, reader.manifest.originals):
        with tempfile.TemporaryFile(dir=scratch_folder()) as copy:
            copy.writelines(reader.chunks(archive.original_member(original), original))
            copy.seek(0)
            written.append(name := original_name(original.sha256))
            default_storage.delete(name)
            default_storage.save(name, File(copy, name))
