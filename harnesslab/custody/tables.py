"""The site's tables as the database has them now, which before an upgrade is not what the models say."""

from collections.abc import Iterable, Iterator

from django.apps import apps
from django.db import connection
from psycopg import sql

from harnesslab import bulk

# Sign-ins, failed sign-ins and live workers belong to the running site, and a backup leaves them out.
_PASSING = ("django_session", "axes_", "jobs_worker")
# A site that nobody has used yet has rows in these too.
_SCAFFOLDING = (*_PASSING, "django_content_type", "auth_permission", "accounts_link")


def names() -> list[str]:
    """Another program's tables in the same database are left alone."""
    ours = ("django_content_type", "django_session", *(f"{app.label}_" for app in apps.get_app_configs()))
    return sorted(name for name in connection.introspection.table_names() if name.startswith(ours))


def lasting() -> list[str]:
    return [name for name in names() if not name.startswith(_PASSING)]


def quoted(identifiers: Iterable[str]) -> str:
    return sql.SQL(", ").join(map(sql.Identifier, identifiers)).as_string()


def hold_data() -> bool:
    probes = [f"EXISTS (TABLE {quoted([name])})" for name in names() if not name.startswith(_SCAFFOLDING)]
    return bool(probes) and bulk.query(f"SELECT {' OR '.join(probes)}")[0][0]


def columns(table: str) -> list[str]:
    found = bulk.query(
        """SELECT attname FROM pg_attribute
           WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum""",
        [quoted([table])],
    )
    return [name for (name,) in found]


def last_ids(table: str) -> dict[str, int]:
    """Kept so that an address of something deleted never comes to mean something else."""
    found = bulk.query(
        """SELECT attname, pg_sequence_last_value(pg_get_serial_sequence(attrelid::regclass::text, attname))
           FROM pg_attribute WHERE attrelid = %s::regclass AND attidentity <> '' AND NOT attisdropped""",
        [quoted([table])],
    )
    return {column: last for column, last in found if last is not None}


def rows_out(table: str, fields: list[str]) -> Iterator[memoryview]:
    """COPY's text format, which every version of Postgres reads, whatever this server's own styles are."""
    bulk.execute("SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = iso_8601; SET LOCAL extra_float_digits = 3")
    with connection.cursor() as cursor, cursor.copy(f"COPY {quoted([table])} ({quoted(fields)}) TO STDOUT") as copy:
        yield from copy


def rows_in(table: str, fields: list[str], chunks: Iterable[bytes]) -> None:
    with connection.cursor() as cursor, cursor.copy(f"COPY {quoted([table])} ({quoted(fields)}) FROM STDIN") as copy:
        for chunk in chunks:
            copy.write(chunk)


def drop_all() -> None:
    doomed = [*names(), "django_migrations"]
    functions = bulk.query(
        """SELECT DISTINCT tgfoid::regprocedure::text FROM pg_trigger
           WHERE NOT tgisinternal AND tgrelid = ANY(%s::text[]::regclass[])""",
        [doomed],
    )
    bulk.execute(f"DROP TABLE {quoted(doomed)}")
    for (function,) in functions:
        bulk.execute(f"DROP FUNCTION {function}")
