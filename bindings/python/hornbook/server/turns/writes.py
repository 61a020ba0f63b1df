"""What a turn leaves in the store, as JSON data, and the functions that store it.

It is data so that it can wait on the disk while the store is down, and be stored by another
process. A change to these shapes is a new version of the spool's format.
"""

import base64
from typing import Any, Final, NotRequired, TypedDict

from sqlalchemy import Connection

from hornbook._store import (
    allowances,
    concerns,
    conversations,
    evidence,
    idempotency,
    learners,
    media,
    receipts,
    runs,
    unanswered,
    work,
)
from hornbook._store.backlog import Handler
from hornbook._store.concerns import Writing
from hornbook._store.conversations import StoredConversation, Ticket
from hornbook._store.idempotency import Claim
from hornbook._store.message_ages import Ages
from hornbook._store.tables import lock_name
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_maps

STOPPED: Final = ("stopped", "The turn was stopped by its sender, or by a shutdown.")

_RUNS_IN_MEMORY: Final = 500
_MEDIA_IN_MEMORY: Final = 200


class Message(TypedDict):
    """What a learner sent."""

    run: str
    activity: str
    user: str | None
    enrolled: str | None
    """The course's learner whom it is from. Nothing is stored once they have been forgotten."""
    named_conversation: str | None
    conversation: str | None
    words: str
    at: int
    keeps_words: bool
    has_stored_words: bool
    seconds: int
    """How long it may go unanswered before it counts as failed."""
    concern_id: str
    concern: Map | None
    is_store_in_memory: bool


class Charge(TypedDict):
    """A cost that counts against a page's cap."""

    place: str
    cost: float


class WorkEntry(TypedDict):
    """One entry of a list in a learner's work."""

    place: str
    learner: str
    part: str
    entry: Map


class Records(TypedDict):
    """What an answered turn leaves besides its conversation and its run."""

    evidence: list[dict[str, Any]]
    """The fields of each `Evidence`."""
    origin: str
    receipt: NotRequired[Map]
    """The answer that its message gets if it comes again, however much later."""
    media: NotRequired[dict[str, str]]
    """Files by name, in base 64."""


class AnsweredTurn(TypedDict):
    message: Message
    learner: str | None
    charge: Charge | None
    conversation: dict[str, Any] | None
    """The fields of the `StoredConversation`, with the new messages in it."""
    run: Map
    media_folder: str | None
    records: Records
    ticket: dict[str, Any] | None
    claim: dict[str, str] | None
    claims_answer: Map | None
    """The answer that the claim's key keeps. With None, the key is freed."""


class FailedTurn(TypedDict):
    message: Message
    learner: str | None
    charge: Charge | None
    cause: tuple[str, str]
    """A code and a message."""
    run: Map | None
    """None if it never began to run."""
    undone: WorkEntry | None


def hold_learner(db: Connection, message: Message) -> None:
    """Raise if the learner has been forgotten, and otherwise hold them until the commit."""
    if message["enrolled"] and not learners.get_locked(db, message["enrolled"]):
        raise HornbookError("learner_not_found", "This learner's work has been erased.", 404)


def add_message(db: Connection, message: Message) -> None:
    """Store the learner's words, unless they are there, and any concern."""
    if message["keeps_words"] and not message["has_stored_words"]:
        unanswered.add(db, message["run"], _writing(db, message), message["seconds"])
    _add_concern(db, message)


def save_unless_stopped(db: Connection, turn: AnsweredTurn, can_be_stopped: bool) -> bool:
    """Store a turn that has not been answered yet. Say whether it is now in its conversation."""
    message = turn["message"]
    hold_learner(db, message)
    if can_be_stopped and turn["claim"] and not idempotency.is_held(db, Claim(**turn["claim"])):
        _charge(db, turn["charge"])
        unanswered.fail(db, message["run"], *STOPPED)
        _add_concern(db, message)
        _give_back_leases(db, turn)
        return False
    return _save(db, turn)


def save_again(db: Connection, turn: AnsweredTurn, can_be_stopped: bool = False) -> bool:
    """`save_unless_stopped`, after a try whose commit may or may not have been made."""
    message = turn["message"]
    lock_name(db, message["run"])
    if runs.exists(db, message["run"]):
        return True
    hold_learner(db, message)
    if not can_be_stopped and turn["claim"] and _is_answered_again(db, Claim(**turn["claim"])):
        # The other turn has the message's place in the conversation and in the learner's record.
        no_records = Records(evidence=[], origin=turn["records"]["origin"])
        _save(db, turn | {"conversation": None, "records": no_records})
        return False
    return save_unless_stopped(db, turn, can_be_stopped)


def learner_of(db: Connection, user: str | None, conversation: str | None) -> str | None:
    """Whom a message is from. Without a store, a user's label may be text that cannot be kept."""
    if user:
        return user if user.isprintable() else None
    return conversations.owner(db, conversation) if conversation else None


def _is_answered_again(db: Connection, claim: Claim) -> bool:
    """Whether another turn has taken the message's key. If none has, the claim is taken back."""
    try:
        return bool(receipts.find(db, claim.id) or idempotency.claim(db, claim))
    except HornbookError as error:
        return error.code == "idempotency_key_in_use"


def _save(db: Connection, turn: AnsweredTurn) -> bool:
    message, is_in_conversation = turn["message"], True
    _charge(db, turn["charge"])
    if not unanswered.remove(db, message["run"]) and message["has_stored_words"]:
        raise _erased()
    if after := turn["conversation"]:
        after = after | {"ages": Ages(**after["ages"])}
        is_in_conversation = conversations.save_turn(db, StoredConversation(**after))
    _add_records(db, turn)
    _add_run(db, message, turn["run"], turn["learner"], turn["media_folder"])
    _add_concern(db, message)
    if turn["claim"] and turn["claims_answer"] and is_in_conversation:
        idempotency.settle(db, Claim(**turn["claim"]), turn["claims_answer"], turn["learner"])
    _give_back_leases(db, turn)
    return is_in_conversation


def _add_records(db: Connection, turn: AnsweredTurn) -> None:
    message, records, learner = turn["message"], turn["records"], turn["learner"]
    origin: Any = records["origin"]
    items = (evidence.Evidence(**each) for each in records["evidence"])
    evidence.add(db, items, evidence.Origin(origin, message["conversation"], message["run"]))
    if turn["claim"] and learner and "receipt" in records:
        receipts.add(db, turn["claim"]["id"], learner, records["receipt"], message["conversation"])
    for name, content in records.get("media", {}).items():
        media.add(db, name, base64.b64decode(content), learner)
    if records.get("media") and message["is_store_in_memory"]:
        media.keep_newest(db, _MEDIA_IN_MEMORY)


def _give_back_leases(db: Connection, turn: AnsweredTurn) -> None:
    if turn["claim"]:
        idempotency.release_claim(db, Claim(**turn["claim"]))
    if turn["ticket"]:
        conversations.release_ticket(db, Ticket(**turn["ticket"]))


def _store_message(db: Connection, message: Message) -> None:
    """The turn may have been stored first, and its words are then not waiting for a reply."""
    lock_name(db, message["run"])
    hold_learner(db, message)
    if runs.exists(db, message["run"]) or evidence.has_run(db, message["run"]):
        _add_concern(db, message)
    else:
        add_message(db, message)


def _store_failure(db: Connection, turn: FailedTurn) -> None:
    message = turn["message"]
    id = message["run"]
    lock_name(db, id)
    hold_learner(db, message)
    if unanswered.has_failed(db, id) or runs.exists(db, id):
        return
    _charge(db, turn["charge"])
    add_message(db, message)
    if not unanswered.fail(db, id, *turn["cause"]) and message["has_stored_words"]:
        raise _erased()
    if turn["run"]:
        _add_run(db, message, turn["run"], turn["learner"], None)
    if undone := turn["undone"]:
        part = (undone["place"], undone["learner"], undone["part"])
        work.write(db, *part, [e for e in as_maps(work.read(db, *part)) if e != undone["entry"]])
    if message["is_store_in_memory"]:
        unanswered.keep_newest(db, _RUNS_IN_MEMORY)


def _charge(db: Connection, charge: Charge | None) -> None:
    if charge:
        allowances.spend(db, **charge)


def _add_concern(db: Connection, message: Message) -> None:
    if message["concern"]:
        concerns.add(db, message["concern_id"], _writing(db, message), message["concern"])


def _writing(db: Connection, message: Message) -> Writing:
    return Writing(
        activity=message["activity"],
        learner=learner_of(db, message["user"], message["named_conversation"]),
        conversation=message["conversation"],
        words=message["words"],
        at=message["at"],
    )


def _add_run(
    db: Connection, message: Message, run: Map, learner: str | None, media_folder: str | None
) -> None:
    runs.add(db, run, learner, media_folder)
    if message["is_store_in_memory"]:
        runs.keep_newest(db, _RUNS_IN_MEMORY)


def _erased() -> HornbookError:
    return HornbookError("turn_erased", "The learner or conversation has been erased.", 404)


HANDLERS: Final[dict[str, Handler]] = {
    "message": _store_message,
    "answered_turn": save_again,
    "failed_turn": _store_failure,
}
"""How each of these is stored when it has had to wait."""
