"""Statements that every turn runs, compiled once and sent straight to the database's driver.

SQLAlchemy takes many times longer to build and run a small statement than SQLite takes to carry
it out. A `Statement` is written with SQLAlchemy as any other is, but that work is done only once.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Final, NamedTuple, TypeAlias

from sqlalchemy import ClauseElement, Connection, Table, bindparam
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.dialects.postgresql import psycopg
from sqlalchemy.sql.compiler import SQLCompiler

_Convert: TypeAlias = Callable[[Any], Any]

# Both of these take their parameters by name.
_DIALECTS: Final = {
    "sqlite": sqlite.dialect(paramstyle="named"),
    "postgresql": psycopg.dialect(),  # type: ignore[no-untyped-call]
}


class _Compiled(NamedTuple):
    sql: str
    constants: Mapping[str, object]
    writers: Mapping[str, _Convert]
    """How a parameter is converted for the driver, by its name."""
    readers: Mapping[int, _Convert]
    """How a column is converted from the driver, by its position."""


class Statement:
    """Its values are `bindparam`s, each of which is given by name when it is run."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, _Compiled] = {}

    def run(self, db: Connection, /, **values: object) -> int:
        """Give the number of rows that it changed."""
        count: int = self._send(db, values)[0].rowcount
        return count

    def rows(self, db: Connection, /, **values: object) -> list[Any]:
        """Give each row as a sequence of its columns."""
        cursor, compiled = self._send(db, values)
        rows = [list(row) for row in cursor.fetchall()]
        for position, read in compiled.readers.items():
            for row in rows:
                row[position] = read(row[position])
        return rows

    def value(self, db: Connection, /, **values: object) -> Any:
        """Give the first column of the first row, or None if there is no row."""
        rows = self.rows(db, **values)
        return rows[0][0] if rows else None

    def _send(self, db: Connection, values: dict[str, object]) -> tuple[Any, _Compiled]:
        name = db.dialect.name
        if (compiled := self._compiled.get(name)) is None:
            compiled = self._compiled[name] = _compile(self._statement, name)
        values |= compiled.constants
        for key, write in compiled.writers.items():
            values[key] = write(values[key])
        return send(db, compiled.sql, values), compiled


def send(db: Connection, sql: str, values: Mapping[str, object] | None = None) -> Any:
    """Run SQL on the driver's connection, inside the transaction of `db`. Gives the cursor."""
    driver: Any = db.connection.dbapi_connection
    return driver.execute(sql, values or {})


def insert(db: Connection, table: Table, row: Mapping[str, object]) -> None:
    _inserting(db.dialect.name, table, tuple(row), "fail").run(db, **row)


def insert_unless_present(db: Connection, table: Table, row: Mapping[str, object]) -> bool:
    """Say whether the row was added."""
    return bool(_inserting(db.dialect.name, table, tuple(row), "ignore").run(db, **row))


def insert_or_replace(db: Connection, table: Table, row: Mapping[str, object]) -> None:
    _inserting(db.dialect.name, table, tuple(row), "replace").run(db, **row)


def named(*columns: str) -> dict[str, Any]:
    """Make a parameter for each column, under the column's name, for `values` or `filter_by`."""
    return {name: bindparam(name) for name in columns}


@cache
def _inserting(dialect: str, table: Table, columns: tuple[str, ...], on_conflict: str) -> Statement:
    empty = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    adding = empty.values(named(*columns)).inline()
    if on_conflict == "ignore":
        return Statement(adding.on_conflict_do_nothing())
    if on_conflict == "replace":
        new = {name: adding.excluded[name] for name in columns}
        return Statement(adding.on_conflict_do_update(index_elements=table.primary_key, set_=new))
    return Statement(adding)


def _compile(statement: ClauseElement, name: str) -> _Compiled:
    dialect = _DIALECTS[name]
    compiled = statement.compile(dialect=dialect)
    assert isinstance(compiled, SQLCompiler)
    parameters = {key: parameter for parameter, key in compiled.bind_names.items()}
    writers = {
        key: each.type.dialect_impl(dialect).bind_processor(dialect)
        for key, each in parameters.items()
    }
    readers = [
        column.type.dialect_impl(dialect).result_processor(dialect, None)
        for column in getattr(statement, "exported_columns", ())
    ]
    return _Compiled(
        str(compiled),
        {key: each.value for key, each in parameters.items() if not each.required},
        {key: write for key, write in writers.items() if write},
        {position: read for position, read in enumerate(readers) if read},
    )
