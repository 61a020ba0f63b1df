"""A failure as a learner's browser is told it."""

import logging
from typing import Final

from starlette.responses import Response

from hornbook._http.responses import json_response
from hornbook.server.learner.pages.languages import Language
from hornbook.server.turns.failures import redact_error
from hornbook_kernel.classroom.workspace import StepNotOpen
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value

_log = logging.getLogger(__name__)

NO_STORE: Final = {"Cache-Control": "no-store"}

_RETRY_AFTER: Final = {
    "rate_limited": 60,
    "chat_page_visitor_limit": 3600,
    "chat_page_daily_limit": 3600,
    "chat_busy": 5,
    "reply_pending": 5,
}


class LearnerError(HornbookError):
    """One that is written for a learner, whatever its status. `about` is for the page's script."""

    def __init__(self, code: str, message: str, status: int, **about: Value) -> None:
        super().__init__(code, message, status)
        self.about = about


def redact_for_learner(error: Exception, request_id: str) -> HornbookError:
    """A fault of the server's is the operator's to read: it may name a path or a database."""
    told = redact_error(error, request_id)
    if isinstance(told, StepNotOpen):
        return LearnerError(told.code, told.message, told.status, opens_at=told.opens_at)
    if told.status < 500 or isinstance(told, LearnerError):
        return told
    if told is error:
        _log.warning("Request %s failed. %s", request_id, told)
    return HornbookError("server_error", "Something went wrong. Try again shortly.", told.status)


def envelope(error: HornbookError, request_id: str, language: Language) -> Map:
    told = {
        "message": language.translate(error.message),
        "code": error.code,
        "request_id": request_id,
    }
    about = error.about if isinstance(error, LearnerError) else None
    return {"error": told | ({"details": about} if about else {})}


def refusal_response(error: HornbookError, request_id: str, language: Language) -> Response:
    wait = _RETRY_AFTER.get(error.code)
    headers = NO_STORE | ({"Retry-After": str(wait)} if wait else {})
    return json_response(envelope(error, request_id, language), error.status, headers)
