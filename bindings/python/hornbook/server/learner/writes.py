"""Taking each of a page's writes once. A page sends one again until it has had an answer."""

from collections.abc import Callable

from sqlalchemy import Connection

from hornbook._store import receipts
from hornbook._store.tables import lock_name
from hornbook.server.learner import identity
from hornbook.server.learner.chats import page_chat_session
from hornbook.server.learner.visits import LearnerVisit
from hornbook_kernel.values import Map

Answer = Callable[[Connection, LearnerVisit], Map]


def once(answer: Answer) -> Answer:
    """The endpoint, giving a `write_id` that it has had before the answer that it gave then.

    That answer stands even if the activity or its step has closed since. A refusal leaves no
    receipt, so the same write can be tried again.
    """

    def answer_once(db: Connection, visit: LearnerVisit) -> Map:
        if not visit.write_id:
            return answer(db, visit)
        learner = _lock_writer(db, visit)
        id = receipts.key(learner, visit.request.path_params["name"], visit.write_id)
        if (given := receipts.find(db, id)) is None:
            receipts.add(db, id, learner, given := answer(db, visit))
        return given

    return answer_once


def _lock_writer(db: Connection, visit: LearnerVisit) -> str:
    if visit.is_in_course:
        return identity.require_learner(db, visit).id
    lock_name(db, learner := page_chat_session(visit).learner)
    return learner
