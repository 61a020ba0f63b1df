"""Either database. PostgreSQL's is made once and emptied, since making one takes a second."""

from contextlib import closing

import pytest

from hornbook._store import Store
from hornbook._store.tables import METADATA
from tests.server.conftest import postgres


@pytest.fixture(scope="session")
def one_postgres():
    """Its URL, the store, and the rows that a new one starts with."""
    for url in postgres.__wrapped__():
        with closing(Store.open(database_url=url)) as opened:
            yield url, opened, opened.run_now(_rows)


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """The keywords that name an empty store."""
    if request.param == "sqlite":
        return {"data_dir": tmp_path / "data"}
    url, opened, rows = request.getfixturevalue("one_postgres")
    opened.run_now(_put_back, rows)
    return {"database_url": url}


def _rows(db):
    return {table: db.execute(table.select()).mappings().all() for table in METADATA.sorted_tables}


def _put_back(db, rows):
    for table in reversed(rows):
        db.execute(table.delete())
    for table, own in rows.items():
        for row in own:
            db.execute(table.insert(), dict(row))
