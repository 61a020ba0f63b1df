"""What each write from a page was answered, so that one which comes again is not done again.

A receipt lasts as long as the work that it is for: a browser may send a write weeks later.
"""

import hashlib
import json
from typing import Final

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store.statements import Statement, insert_unless_present, named
from hornbook._store.tables import receipts
from hornbook_kernel.values import Map

_FIND: Final = Statement(select(receipts.c.content).filter_by(**named("id")))


def key(*names: str) -> str:
    """A receipt's id, from whose write it is, where it went, and the id that its page gave it."""
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:32]


def find(db: Connection, id: str) -> Map | None:
    answer: Map | None = _FIND.value(db, id=id)
    return answer


def add(
    db: Connection, id: str, learner: str, answer: Map, conversation: str | None = None
) -> None:
    about = {"learner": learner, "conversation": conversation, "at": now()}
    insert_unless_present(db, receipts, {"id": id, "content": answer} | about)
