"""Gives a command a running, migrated database, private or external."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, connections
from django.db.migrations.recorder import MigrationRecorder

from harnesslab.errors import Refusal
from harnesslab.local.home import Home
from harnesslab.local.postgres import Postgres

_MIGRATION_LOCK = 0x4861726E  # any number that every process agrees on


@contextmanager
def database(*, migrate: bool = True) -> Iterator[Postgres | None]:
    """Yields the private server, or None where DATABASE_URL names another."""
    private = Postgres(Home(settings.HOME)) if settings.PRIVATE_DATABASE else None
    with private.in_use() if private else nullcontext():
        try:
            _connect()
            if migrate and _has_unapplied_migrations():
                _migrate()
            yield private
        finally:
            connections.close_all()


def _connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise Refusal(f"Cannot reach the database ({str(error).splitlines()[0]}); check DATABASE_URL.") from error
    encoding = connection.connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise Refusal(f"The database's encoding is {encoding}; create one with UTF8 and name it in DATABASE_URL.")


def _has_unapplied_migrations() -> bool:
    """Goes by file names, which spares every command the import of all migrations."""
    shipped = {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }
    return not shipped <= MigrationRecorder(connection).applied_migrations().keys()


def _migrate() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    finally:
        connection.close()  # releases the lock
