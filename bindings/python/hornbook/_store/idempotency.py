"""Idempotency keys: a request that is sent again gets the first one's result, and no second run."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection, and_, bindparam, select

from hornbook._io.clock import now
from hornbook._store.conversations import LEASE_MS
from hornbook._store.statements import Statement, insert_unless_present, named
from hornbook._store.tables import idempotency_keys
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

_KEPT_MS: Final = 24 * 60 * 60 * 1000

_c: Final = idempotency_keys.c
_IS_KEY: Final = _c.id == bindparam("id")
_IS_HELD: Final = and_(_IS_KEY, _c.holder == bindparam("holder"), _c.content.is_(None))
# Another key's holder may only have been unable to renew it, while the store was down.
_IS_OVER: Final = _c.content.is_not(None) | (_c.expires < bindparam("long_ago"))

_DROP_EXPIRED: Final = Statement(
    idempotency_keys.delete().where(_c.expires < bindparam("now"), _IS_OVER | _IS_KEY)
)
_READ: Final = Statement(select(_c.request, _c.holder, _c.content).where(_IS_KEY))
_RENEW: Final = Statement(idempotency_keys.update().where(_IS_HELD).values(named("expires")))
_RELEASE: Final = Statement(idempotency_keys.delete().where(_IS_HELD))
_FIND_RUNNING: Final = Statement(
    select(_c.id).where(_IS_KEY, _c.content.is_(None), _c.expires >= bindparam("now"))
)
_LOCK_HELD: Final = Statement(select(_c.id).where(_IS_HELD).with_for_update())
_SETTLE: Final = Statement(
    idempotency_keys.update()
    .where(_IS_HELD)
    .values(named("learner", "conversation", "content", "expires"))
)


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
    _DROP_EXPIRED.run(db, id=claim.id, now=now(), long_ago=now() - _KEPT_MS)
    row = vars(claim) | {"expires": now() + LEASE_MS, "at": now()}
    if insert_unless_present(db, idempotency_keys, row):
        return None
    [[request, holder, content]] = _READ.rows(db, id=claim.id) or [[claim.request, None, None]]
    result: Map | None = content
    if request != claim.request:
        message = "This Idempotency-Key was used for another request."
        raise HornbookError("idempotency_key_reused", message, 422)
    if result is None and holder != claim.holder:
        message = "A request with this Idempotency-Key is still running."
        raise HornbookError("idempotency_key_in_use", message, 409)
    return result


def renew(db: Connection, claim: Claim) -> None:
    _RENEW.run(db, id=claim.id, holder=claim.holder, expires=now() + LEASE_MS)


def release_claim(db: Connection, claim: Claim) -> None:
    """Free a key whose run gave no result, so that it can be tried again."""
    _RELEASE.run(db, id=claim.id, holder=claim.holder)


def is_running(db: Connection, id: str) -> bool:
    return _FIND_RUNNING.value(db, id=id, now=now()) is not None


def is_held(db: Connection, claim: Claim) -> bool:
    """If it is, it cannot be revoked until the transaction ends."""
    return _LOCK_HELD.value(db, id=claim.id, holder=claim.holder) is not None


def not_held(db: Connection, claims: Sequence[Claim]) -> list[Claim]:
    holders = set(db.scalars(select(_c.holder).where(_c.id.in_([each.id for each in claims]))))
    return [each for each in claims if each.holder not in holders]


def revoke(db: Connection, id: str) -> None:
    """Take the key from its holder, whose run is then to stop."""
    db.execute(idempotency_keys.delete().filter_by(id=id))


def settle(db: Connection, claim: Claim, result: Map, learner: str | None) -> None:
    about = {"learner": learner, "conversation": result["conversation_id"]}
    settled = about | {"content": result, "expires": now() + _KEPT_MS}
    _SETTLE.run(db, id=claim.id, holder=claim.holder, **settled)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
