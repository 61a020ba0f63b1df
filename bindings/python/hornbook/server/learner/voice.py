"""The `transcribe` endpoint: a learner's recording, written down by the agent's Transcribe step.

The page then sends the words as a message, so that they are read, limited and kept as typed words
are. The recording is kept nowhere.
"""

import logging
from typing import Final

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._api.loaded_agent import Agent
from hornbook._http.responses import json_response
from hornbook._io.contents import objects
from hornbook._store import allowances
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.chats import activity_chat_session, page_chat_session
from hornbook.server.learner.refusals import NO_STORE, LearnerError
from hornbook.server.learner.site import ServedChat
from hornbook.server.learner.visits import LearnerVisit
from hornbook.services import OpenAITranscription, Services
from hornbook_kernel.classroom.workspace import require_ai
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_map, as_text

_log = logging.getLogger(__name__)

_TIMEOUT_SECONDS: Final = 60


def listening_step(chat: ServedChat) -> Map | None:
    """The settings of the step that hears a learner. With none, the page has no microphone."""
    if as_map(chat.page.settings["voice"]).get("input") is False:
        return None
    steps = (step for step in objects(chat.agent.graph, "nodes[]") if step["type"] == "transcribe")
    configs = (as_map(step.get("config")) for step in steps)
    return next((config for config in configs if not config.get("audio")), None)


def no_voice_error() -> HornbookError:
    return HornbookError(
        "voice_not_available", "You cannot speak to the AI here. Type your message.", 400
    )


async def transcribe(visit: LearnerVisit) -> Response:
    chat = visit.activity.chat if visit.is_in_course else visit.chat
    if not (chat and (step := listening_step(chat))):
        raise no_voice_error()
    if not (audio := as_text(visit.body.get("audio"))).startswith("data:audio/"):
        raise _not_a_recording()
    if not visit.snapshot.has_model:
        raise LearnerError("no_model_set", "The AI has not been set up yet.", 503)
    await visit.server.store.run(_admit, visit)
    if not (heard := await _hear(visit, chat, step, audio))["text"]:
        raise _nothing_heard()
    return json_response({"object": "chat.dictation", **heard}, 200, NO_STORE)


def _admit(db: Connection, visit: LearnerVisit) -> None:
    """Recordings have the limits that messages have, and are counted apart from them."""
    if visit.is_in_course:
        session = ActivitySession(db, visit)
        require_ai(session.workspace, session.place)
        sender = activity_chat_session(visit, session.learner.id)
    else:
        sender = page_chat_session(visit)
    if visit.finds_all_open:
        return
    place, limits = f"recordings {sender.chat.place}", sender.chat.page.limits
    own = limits.visitor_per_day
    has_own_left = not own or allowances.take(db, place, sender.learner, own)
    if not (has_own_left and allowances.take(db, place, None, limits.per_day)):
        message = "No more recordings can be sent today. Type your message."
        raise HornbookError("recordings_used_up", message, 403)


async def _hear(visit: LearnerVisit, chat: ServedChat, step: Map, audio: str) -> Map:
    graph: Map = {
        "entry": "heard",
        "variables": as_map(chat.agent.graph).get("variables") or {},
        "nodes": [
            {"id": "heard", "type": "transcribe", "config": step, "next": "end"},
            {"id": "end", "type": "output", "config": {"data": "{{heard}}"}},
        ],
    }
    snapshot, endpoint = visit.snapshot, visit.snapshot.endpoint
    own: Services = {"transcribe": OpenAITranscription(endpoint.base_url, endpoint.api_key)}
    try:
        result = await Agent(graph, {}).run_async(
            [{"type": "file", "file": {"file_data": audio}}],
            models=snapshot.models,
            services=own | snapshot.services(chat.agent),
            timeout_seconds=min(_TIMEOUT_SECONDS, visit.server.settings.timeout),
        )
    except HornbookError as error:
        if error.code == "transcribe_audio_invalid":
            raise _not_a_recording() from None
        if error.code == "nothing_heard":
            raise _nothing_heard() from None
        _log.warning("Request %s failed with %s.", visit.request.state.request_id, error.code)
        message = "Your recording could not be written down. Try again, or type your message."
        raise LearnerError("transcription_failed", message, 502) from None
    return {key: as_map(result.data).get(key) for key in ("text", "language")}


def _not_a_recording() -> HornbookError:
    return HornbookError("invalid_voice_message", "That recording cannot be read.", 400)


def _nothing_heard() -> HornbookError:
    message = "No words were heard. Check your microphone, and speak again."
    return HornbookError("nothing_heard", message, 422)
