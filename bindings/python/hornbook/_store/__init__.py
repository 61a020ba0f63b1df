"""What hosts keep, in SQLite or PostgreSQL (docs/operators/serving.md).

`Store` holds the database. The other modules are plain functions of a connection, a module
for each kind of thing, which `Store.run` calls in one transaction.
"""

# Forgetting and sweeping go through every table, so each must be known from the start.
from hornbook._store import concern_tables  # noqa: F401
from hornbook._store.database import Store

__all__ = ["Store"]
