"""A turn that the AI begins: the page's word is checked, and a turn that fails is not counted."""

from typing import Final

from sqlalchemy import Connection

from hornbook._io.clock import now
from hornbook.server.learner import identity
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.page_turn import PageTurn
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.turns.writes import WorkEntry
from hornbook_kernel.classroom.workspace.triggers import LearnerWork, admit_first_word
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.teaching.speaking_first import page_triggers, speaks_up
from hornbook_kernel.values import Map, as_map, as_maps, as_text, to_number

_SPOKEN: Final = "spoken_first"
_LAST_MESSAGE: Final = "last_message_at"


class FirstTurn(PageTurn):
    may_wait = False

    def count(self, db: Connection) -> None:
        session = ActivitySession(db, self._visit)
        done = LearnerWork(
            session.workspace,
            session.place,
            session.events,
            {panel: as_map(draft) for panel, draft in session.drafts().items()},
            int(to_number(session.read(_LAST_MESSAGE) or 0)),
            as_maps(session.read(_SPOKEN)),
        )
        setting = speaks_up(session.served.teaching, session.learner.section)
        sent = session.body.get("workspace")
        spoken = admit_first_word(setting, kind_of_event(self._visit), sent, done, now())
        session.write(_SPOKEN, [*spoken])
        self.undone_by_failure = WorkEntry(
            place=session.served.place, learner=session.learner.id, part=_SPOKEN, entry=spoken[-1]
        )
        super().count(db)


def kind_of_event(visit: LearnerVisit) -> str | None:
    """The trigger that a request to `messages` reports. None for a learner's own message."""
    if (event := visit.body.get("event")) is None:
        return None
    if not visit.is_in_course:
        raise HornbookError("speaks_first_off", "The AI does not write first here.", 409)
    return as_text(as_map(event).get("kind"))


def note_message(session: ActivitySession) -> None:
    """A message ends a silence, even one that gets no reply."""
    if speaks_up(session.served.teaching, session.learner.section):
        session.write(_LAST_MESSAGE, now())


def describe_learner(db: Connection, visit: LearnerVisit) -> Map:
    """An activity's `learner`, with the triggers that their page should watch for."""
    answer = identity.describe_learner(db, visit)
    if not answer["joined"] or not as_map(visit.activity.teaching):
        return answer
    triggers = page_triggers(visit.activity.teaching, identity.require_learner(db, visit).section)
    return answer | ({"speaks_up": triggers} if triggers else {})
