"""Idempotency keys: a request that is sent again gets the first one's result, and no second run."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from sqlalchemy import ColumnElement, Connection, select

from hornbook._io.clock import now
from hornbook._store.conversations import LEASE_MS
from hornbook._store.tables import idempotency_keys, insert_unless_present
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

_KEPT_MS: Final = 24 * 60 * 60 * 1000


@dataclass(frozen=True)
class Claim:
    id: str
    """A digest of the agent and the key."""
    request: str
    """A digest of what was asked."""
    holder: str

    @classmethod
    def of(cls, key: object, request: object) -> "Claim":
        return cls(_digest(key), _digest(request), uuid.uuid4().hex)


def claim(db: Connection, claim: Claim) -> Map | None:
    """The result that the key already has, or None when the key is now this claim's.

    Like a ticket, a claim expires unless it is renewed.
    """
    keys = idempotency_keys
    # Another key's holder may only have been unable to renew it, while the store was down.
    is_over = keys.c.content.is_not(None) | (keys.c.expires < now() - _KEPT_MS)
    db.execute(keys.delete().where(keys.c.expires < now(), is_over | (keys.c.id == claim.id)))
    insert_unless_present(db, keys, vars(claim) | {"expires": now() + LEASE_MS, "at": now()})
    row = db.execute(select(keys).filter_by(id=claim.id)).first()
    if row and row.request != claim.request:
        message = "This Idempotency-Key was used for another request."
        raise HornbookError("idempotency_key_reused", message, 422)
    if not row or (row.content is None and row.holder != claim.holder):
        message = "A request with this Idempotency-Key is still running."
        raise HornbookError("idempotency_key_in_use", message, 409)
    result: Map | None = row.content
    return result


def renew(db: Connection, claim: Claim) -> None:
    db.execute(idempotency_keys.update().where(*_held(claim)).values(expires=now() + LEASE_MS))


def release_claim(db: Connection, claim: Claim) -> None:
    """Free a key whose run gave no result, so that it can be tried again."""
    db.execute(idempotency_keys.delete().where(*_held(claim)))


def is_running(db: Connection, id: str) -> bool:
    c = idempotency_keys.c
    live = select(c.id).where(c.id == id, c.content.is_(None), c.expires >= now())
    return db.scalar(live) is not None


def is_held(db: Connection, claim: Claim) -> bool:
    """If it is, it cannot be revoked until the transaction ends."""
    held = select(idempotency_keys.c.id).where(*_held(claim)).with_for_update()
    return db.scalar(held) is not None


def not_held(db: Connection, claims: Sequence[Claim]) -> list[Claim]:
    c = idempotency_keys.c
    holders = set(db.scalars(select(c.holder).where(c.id.in_([each.id for each in claims]))))
    return [each for each in claims if each.holder not in holders]


def revoke(db: Connection, id: str) -> None:
    """Take the key from its holder, whose run is then to stop."""
    db.execute(idempotency_keys.delete().filter_by(id=id))


def settle(db: Connection, claim: Claim, result: Map, learner: str | None) -> None:
    about = {"learner": learner, "conversation": result["conversation_id"]}
    settled = about | {"content": result, "expires": now() + _KEPT_MS}
    db.execute(idempotency_keys.update().where(*_held(claim)), settled)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _held(claim: Claim) -> list[ColumnElement[bool]]:
    c = idempotency_keys.c
    return [c.id == claim.id, c.holder == claim.holder, c.content.is_(None)]
