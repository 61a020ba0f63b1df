"""Random secrets that are made once for a store, so that a digest is the same after a restart."""

import secrets
from typing import Final

from sqlalchemy import Connection, select

from hornbook._store.statements import Statement, insert_unless_present, named
from hornbook._store.tables import salts

_READ: Final = Statement(select(salts.c.salt).filter_by(**named("id")))


def get_or_create(db: Connection, id: str) -> str:
    if (salt := _READ.value(db, id=id)) is None:
        insert_unless_present(db, salts, {"id": id, "salt": secrets.token_hex(32)})
        salt = _READ.value(db, id=id)
    return str(salt)
