"""Gives a command a running, migrated database, private or external."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import OperationalError, connection, connections

from harnesslab.errors import Refusal
from harnesslab.local import schema
from harnesslab.local.home import Home
from harnesslab.local.postgres import Postgres

_MIGRATION_LOCK = 0x4861726E  # any number that every process agrees on


@contextmanager
def database(*, migrate: bool = True, back_up: bool = False) -> Iterator[Postgres | None]:
    """Yields the private server, or None where DATABASE_URL names another.

    `back_up` is for a caller that migrates by itself.
    """
    private = Postgres(Home(settings.HOME)) if settings.PRIVATE_DATABASE else None
    with private.in_use() if private else nullcontext():
        try:
            _connect()
            applied = schema.applied()
            schema.refuse_newer(applied, "The database")
            if (migrate or back_up) and schema.shipped() - applied:
                _upgrade(migrate=migrate)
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


def _upgrade(*, migrate: bool) -> None:
    from harnesslab.custody.upgrading import back_up_before_upgrade  # most starts need none of it

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        if schema.shipped() - schema.applied():  # or another process has just done it
            back_up_before_upgrade(Home(settings.HOME))
            if migrate:
                schema.migrate()
    finally:
        connection.close()  # releases the lock
