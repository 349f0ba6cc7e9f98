"""Writes a backup from one moment of the database, while the site carries on."""

from pathlib import Path

from django.db import transaction
from django.utils import timezone

from harnesslab import bulk
from harnesslab.custody import archive, originals, tables
from harnesslab.custody.archive import Content, Manifest, Table, Writer
from harnesslab.errors import Refusal
from harnesslab.local import schema


def back_up(target: Path, *, database_only: bool = False) -> Manifest:
    try:
        if target.exists() and not target.is_file():
            raise Refusal(f"{target} is not a file; name the file to write.")
        with archive.writing(target.resolve()) as writer, originals.held_in_place(), transaction.atomic():
            bulk.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            if not tables.hold_data():
                raise Refusal("This site holds nothing to back up; check HARNESSLAB_HOME and DATABASE_URL.")
            names = tables.lasting()
            bulk.execute(f"LOCK {tables.quoted(names)} IN ACCESS SHARE MODE")  # holds back a migration
            manifest = Manifest(
                format=archive.FORMAT,
                created_at=timezone.now(),
                migrations=sorted(schema.applied()),
                tables={name: _add_table(writer, name) for name in names},
                originals=None if database_only else [_add_original(writer, one) for one in originals.listed()],
            )
            writer.finish(manifest)
    except OSError as error:
        raise Refusal(f"The backup {target} cannot be written ({error.strerror}).") from error
    return manifest


def _add_table(writer: Writer, name: str) -> Table:
    columns = tables.columns(name)
    content = writer.add(archive.table_member(name), tables.rows_out(name, columns))
    return Table(columns, tables.last_ids(name), content)


def _add_original(writer: Writer, original: Content) -> Content:
    try:
        if writer.add(archive.original_member(original), originals.chunks(original)) == original:
            return original
    except OSError:
        if not originals.fault(original):
            raise
    raise Refusal(
        f"The original {original.sha256} is damaged or missing, so no backup was written; "
        "`harnesslab verify` names it, and --database-only saves the database."
    )
