"""Writes of many rows at once, for which the ORM's own bulk methods are several times too slow."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

_quote = connection.ops.quote_name


def copy_rows(table: str, columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
    """COPY rows in; `columns` maps each name to its exact Postgres type."""
    statement = f"COPY {table} ({', '.join(map(_quote, columns))}) FROM STDIN (FORMAT BINARY)"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)


def column_types(model: type[Model], names: Iterable[str]) -> dict[str, str]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    return {name: str(fields[name].db_type(connection)).partition("(")[0] for name in names}


def insert(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Columns that are not named need a database default."""
    copy_rows(model._meta.db_table, column_types(model, names), rows)


def update(objects: Sequence[Model], names: Sequence[str]) -> None:
    if not objects:
        return
    model = type(objects[0])
    columns = column_types(model, ["id", *names])
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {model._meta.db_table} t SET {', '.join(f'{_quote(n)} = v.{_quote(n)}' for n in names)} "
            f"FROM unnest({', '.join(f'%s::{kind}[]' for kind in columns.values())}) "
            f"AS v({', '.join(map(_quote, columns))}) WHERE t.id = v.id",
            [[getattr(one, name) for one in objects] for name in columns],
        )


def reserve_ids(model: type[Model], count: int) -> list[int]:
    """Primary keys for rows about to be copied in, since COPY returns none."""
    statement = "SELECT array(SELECT nextval(s) FROM pg_get_serial_sequence(%s, 'id') s, generate_series(1, %s))"
    return query(statement, [model._meta.db_table, count])[0][0]


def query(statement: str, parameters: Sequence[Any] | dict[str, Any] | None = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()


def execute(statement: str, parameters: Sequence[Any] | dict[str, Any] | None = None) -> int:
    """Returns how many rows it touched."""
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.rowcount


def work_in_memory() -> None:
    """For the rest of this transaction. By default a large run's joins and groups spill to disk."""
    execute("SET LOCAL work_mem = '128MB'")


def analyze(*models: type[Model]) -> None:
    """Tell the planner about a large write now; until autovacuum does, it plans for the old size."""
    execute(f"ANALYZE (SKIP_LOCKED) {', '.join(model._meta.db_table for model in models)}")
