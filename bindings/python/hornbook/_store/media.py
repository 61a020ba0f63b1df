"""The audio and pictures that pages show. They are rows, so every replica can serve them."""

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store.statements import insert
from hornbook._store.tables import media


def add(db: Connection, name: str, content: bytes, learner: str | None) -> None:
    insert(db, media, {"id": name, "content": content, "learner": learner, "at": now()})


def read(db: Connection, name: str, since: int) -> bytes | None:
    kept = select(media.c.content).where(media.c.id == name, media.c.at >= since)
    content: bytes | None = db.scalar(kept)
    return content


def keep_newest(db: Connection, count: int) -> None:
    newest = select(media.c.id).order_by(media.c.at.desc()).limit(count)
    db.execute(media.delete().where(media.c.id.not_in(newest)))
