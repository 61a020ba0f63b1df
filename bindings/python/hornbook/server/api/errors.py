"""A failure as the API tells it: its status, its envelope and its headers."""

from typing import Final

from starlette.responses import Response

from hornbook._http.responses import json_response
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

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


def envelope(error: HornbookError, request_id: str, run_id: str = "") -> Map:
    """`run_id` is that of a failed run that can be read back."""
    usual = "provider_error" if error.status >= 500 else "invalid_request_error"
    kind = _TYPES.get(error.status, usual)
    told: Map = {"message": str(error), "type": kind, "code": error.code, "request_id": request_id}
    if run_id:
        told["run_id"] = run_id
    return {"error": told}


def error_response(error: HornbookError, request_id: str, run_id: str = "") -> Response:
    headers = _HEADERS.get(error.code, {"Retry-After": "5"} if error.status == 429 else None)
    return json_response(envelope(error, request_id, run_id), error.status, headers)
