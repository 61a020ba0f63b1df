"""The memory service, in the store."""

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store.database import Store
from hornbook._store.statements import insert_unless_present
from hornbook._store.tables import memories
from hornbook.services.facts import answer_from
from hornbook_kernel.requests import MemoryRequest
from hornbook_kernel.values import Map


class StoredMemory:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def __call__(self, request: MemoryRequest, /) -> list[Map]:
        return await self._store.run(_serve, request)


def _serve(db: Connection, request: MemoryRequest) -> list[Map]:
    own = {"learner": request.learner}
    if request.action == "save":
        insert_unless_present(db, memories, own | {"at": now(), "content": []})
    stored = db.scalar(select(memories.c.content).filter_by(**own).with_for_update()) or []
    answer, kept = answer_from(stored, request)
    if kept != stored:
        db.execute(memories.update().filter_by(**own).values(content=kept, at=now()))
    return answer
