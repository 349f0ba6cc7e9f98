"""SQL tools on a real SQLite file. A statement reaches no other file, no extension and no real clock."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.veritas.matching import moment
from benchmarks.veritas.tools import Provider, ToolError, declare

MOST_ROWS, MOST_PAGES, MOST_VALUE_BYTES, MOST_THOUSAND_STEPS = 500, 1000, 100_000, 3000
MOST_TABLE_ROWS, MOST_ROW_TEXT = 10_000, 2_000_000
_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"}
_FORBIDDEN = {sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_CREATE_VTABLE}
_PLAINER = {
    "interrupted": "The statement took too long.",
    "not authorized": "Not allowed here: other databases, settings, temporary objects and transaction control.",
}
_TRANSACTIONS = {sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT}
_CLOCKS = ("date", "time", "datetime", "julianday", "unixepoch", "strftime")


class Database(Provider):
    tools = [
        declare("sql_schema", "Show the SQLite database's tables, indexes, views and triggers.", {}, False),
        declare("sql_query", "Run one statement that only reads, and return its rows.", {"sql": "text"}, False),
        declare(
            "sql_execute", "Run statements that change the database. Each call is one transaction.", {"sql": "text"}
        ),
    ]

    def __init__(self, path: Path, script: str, now: str) -> None:
        path.write_bytes(_built(script, now))
        self._clock = sqlite3.connect(":memory:")
        self._db = _connect(str(path), now, self._clock)
        self._view = self._read_all()

    def close(self) -> None:
        self._db.close()
        self._clock.close()

    def readers(self) -> dict[str, Callable[..., Any]]:
        return {"sql": self.sql_query, "scalar": lambda sql: next(iter(self.sql_query(sql)[0].values()))}

    def view(self) -> dict[str, Any]:
        return self._view

    def _read_all(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        schema: dict[str, Any] = {"tables": {}, "indexes": {}, "views": {}, "triggers": {}}
        for kind, name, table, text in self._objects():
            if kind == "table":
                columns = self._db.execute("SELECT name, type, pk FROM pragma_table_info(?)", [name]).fetchall()
                schema["tables"][name] = {column: declared.upper() for column, declared, _ in columns}
                keys = [column for column, _, key in sorted(columns, key=lambda each: each[2]) if key]
                quoted = name.replace('"', '""')
                found = _rows(self._db.execute(f'SELECT {"" if keys else "rowid AS _key, "}* FROM "{quoted}"'))
                data[name] = {",".join(str(row[key]) for key in keys) or str(row.pop("_key")): row for row in found}
            elif kind == "index":
                columns = [row[0] for row in self._db.execute("SELECT name FROM pragma_index_info(?)", [name])]
                schema["indexes"][name] = {"table": table, "columns": columns, "unique": "UNIQUE" in text[:14].upper()}
            else:
                schema[f"{kind}s"][name] = text
        return {"db": data, "schema": schema}

    def sql_schema(self) -> str:
        return "\n".join(f"{text};" for *_, text in self._objects())

    def sql_query(self, sql: str) -> list[dict[str, Any]]:
        self._db.execute("PRAGMA query_only = ON")
        try:
            return self._run([sql])
        finally:
            self._db.execute("PRAGMA query_only = OFF")

    def sql_execute(self, sql: str) -> dict[str, Any]:
        statements = list(_statements(sql))
        if len(statements) > 2 and [
            each.upper().split()[0].rstrip(";") for each in (statements[0], statements[-1])
        ] in (
            ["BEGIN", "COMMIT"],
            ["BEGIN", "END"],
        ):
            statements = statements[1:-1]
        before = self._db.total_changes
        rows = self._run(statements, writes=True)
        return {"rows_changed": self._db.total_changes - before} | ({"rows": rows} if rows else {})

    def _objects(self) -> list[Any]:
        query = "SELECT type, name, tbl_name, sql FROM sqlite_master WHERE sql NOT NULL AND name NOT GLOB 'sqlite_*'"
        return self._db.execute(query).fetchall()

    def _run(self, statements: list[str], writes: bool = False) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        steps = count()  # a budget of steps, unlike one of seconds, runs out at the same place in a replay
        self._db.execute("BEGIN")
        try:
            self._db.set_authorizer(_authorize)
            self._db.set_progress_handler(lambda: next(steps) > MOST_THOUSAND_STEPS, 1000)
            try:
                for statement in statements:
                    with closing(self._db.execute(statement)) as cursor:
                        rows = _rows(cursor, MOST_ROWS)
            finally:
                self._db.set_authorizer(None)
                self._db.set_progress_handler(None, 0)
            view = self._read_all() if writes else self._view  # what cannot be read back is not committed
            self._db.commit()
            self._view = view
        except (sqlite3.Error, ValueError, MemoryError) as error:
            raise ToolError(_PLAINER.get(str(error), f"{error}.")) from None
        finally:
            self._db.rollback()
        return rows


@lru_cache(maxsize=64)
def _built(script: str, now: str) -> bytes:
    with closing(sqlite3.connect(":memory:")) as clock, closing(_connect(":memory:", now, clock)) as db:
        db.execute("PRAGMA foreign_keys = OFF")  # the script may fill its tables in any order
        db.set_authorizer(lambda action, *rest: 0 if action in _TRANSACTIONS else _authorize(action, *rest))
        try:
            db.executescript(script)
            db.set_authorizer(None)
            return db.serialize()
        except sqlite3.Error as error:
            raise ToolError(f"its `sql` fails with: {error}") from None


def _connect(path: str, now: str, clock: sqlite3.Connection) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, cached_statements=0)
    db.executescript(
        "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON;"
        f"PRAGMA max_page_count = {MOST_PAGES}; PRAGMA temp.max_page_count = {MOST_PAGES}"
    )
    db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    db.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, 200)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_VALUE_BYTES)
    fixed = moment(now).isoformat(" ")

    def at_fixed_time(function: str, *given: Any) -> Any:
        values = [fixed if str(each).lower() == "now" else each for each in given if each not in ("localtime", "utc")]
        values += [fixed] * (len(values) == (function == "strftime"))
        return clock.execute(f"SELECT {function}({', '.join('?' * len(values))})", values).fetchone()[0]

    for name in _CLOCKS:
        db.create_function(name, -1, partial(at_fixed_time, name), deterministic=True)
    for name, function in (("current_date", "date"), ("current_time", "time"), ("current_timestamp", "datetime")):
        db.create_function(name, 0, partial(at_fixed_time, function))
    return db


def _authorize(action: int, first: str | None, second: str | None, database: str | None, _: str | None) -> int:
    refused = (
        action in _FORBIDDEN | _TRANSACTIONS
        # A temporary table could stand in for the real one that a gate reads.
        or (action == sqlite3.SQLITE_INSERT and database == "temp")
        or (action == sqlite3.SQLITE_PRAGMA and (first or "").lower() not in _PRAGMAS)
        or (
            action == sqlite3.SQLITE_FUNCTION and second in ("load_extension", "fts3_tokenizer", "random", "randomblob")
        )
    )
    return sqlite3.SQLITE_DENY if refused else sqlite3.SQLITE_OK


def _statements(script: str) -> Iterator[str]:
    if script.count(";") > MOST_ROWS:
        raise ToolError(f"A call holds at most {MOST_ROWS} statements.")
    pending = ""
    for piece in script.split(";"):
        pending += f"{piece};"
        if sqlite3.complete_statement(pending):
            if pending.strip("; \t\r\n"):
                yield pending
            pending = ""
    if pending:
        yield pending


def _rows(cursor: sqlite3.Cursor, most: int = MOST_TABLE_ROWS) -> list[dict[str, Any]]:
    names: list[str] = []
    for name, *_ in cursor.description or ():
        names.append(f"{name}:{len(names) + 1}" if name in names else name)
    found, size = [], 0
    for row in cursor:
        found.append({n: v.hex() if isinstance(v, bytes) else v for n, v in zip(names, row, strict=True)})
        size += len(str(row))
        if len(found) > most or size > MOST_ROW_TEXT:
            raise ToolError(f"That makes more than {most:,} rows or {MOST_ROW_TEXT:,} characters.")
    return found
