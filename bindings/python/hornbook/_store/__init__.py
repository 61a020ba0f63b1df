"""What hosts keep, in SQLite or PostgreSQL (docs/serving.md).

`Store` holds the database. The other modules are plain functions of a connection, a module
for each kind of thing, which `Store.run` calls in one transaction.
"""

from hornbook._store.database import Store

__all__ = ["Store"]
