"""A failure as the API tells it: its status, its envelope and its headers."""

import sys
from typing import Any, Final

from starlette.responses import Response

from hornbook._results import RunError
from hornbook.hosting.responses import json_response
from hornbook_kernel.errors import HornbookError

_TYPES: Final = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "requests_error",
}
_HEADERS: Final = {
    "invalid_api_key": {"WWW-Authenticate": 'Bearer realm="viable-harness"'},
    "rate_limit_exceeded": {"Retry-After": "1"},
    "conversation_busy": {"Retry-After": "2"},
    "idempotency_key_in_use": {"Retry-After": "2"},
    "too_many_wrong_tokens": {"Retry-After": "60"},
}


def as_told(error: BaseException, request_id: str) -> HornbookError:
    """What the caller is told. The operator gets a code or a type, which no learner wrote."""
    if not isinstance(error, HornbookError):
        print(f"Request {request_id} met a fault: {type(error).__name__}.", file=sys.stderr)
        return HornbookError("server_error", "The server could not answer.", 500)
    if error.code.endswith("provider_error"):
        # The endpoint's 401 or 404 is about this server's request, and not about the caller's.
        return HornbookError(error.code, error.message, 429 if error.status == 429 else 502)
    if isinstance(error, RunError) and error.status == 500:
        print(f"Request {request_id} failed with {error.code}.", file=sys.stderr)
        return HornbookError("agent_run_failed", "The agent could not finish this run.", 500)
    return error


def envelope(error: HornbookError, request_id: str, run_id: str = "") -> dict[str, Any]:
    """`run_id` is that of a failed run that can be read back."""
    usual = "provider_error" if error.status >= 500 else "invalid_request_error"
    kind = _TYPES.get(error.status, usual)
    told = {"message": str(error), "type": kind, "code": error.code, "request_id": request_id}
    return {"error": told | ({"run_id": run_id} if run_id else {})}


def error_response(error: HornbookError, request_id: str, run_id: str = "") -> Response:
    return json_response(
        envelope(error, request_id, run_id), error.status, _HEADERS.get(error.code)
    )
