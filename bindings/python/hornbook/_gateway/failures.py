"""A failure as the gateway tells it: OpenAI's error envelope, and a line in the log."""

from starlette.requests import Request
from starlette.responses import Response

from hornbook._http.log import log_line
from hornbook._http.responses import json_response
from hornbook.services.openai.address import Address
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map


def log_failure(error: Exception, upstream: Address) -> HornbookError:
    """Log the failure if it is not the caller's, and give what the caller may be told of it."""
    if not isinstance(error, HornbookError):
        log_line(code="gateway_failed", reason=type(error).__name__)
        return HornbookError("gateway_failed", "The gateway met an unexpected error.", 500)
    if error.status >= 500:
        # A message can quote an endpoint, which can quote a learner.
        log_line(code=error.code, status=error.status)
    return HornbookError(error.code, upstream.mask(error.message), error.status)


def envelope(error: HornbookError) -> Map:
    usual = "upstream_error" if error.status >= 500 else "invalid_request_error"
    kind = "authentication_error" if error.status == 401 else usual
    return {"error": {"message": error.message, "type": kind, "param": None, "code": error.code}}


def error_response(request: Request, error: HornbookError) -> Response:
    headers = {"Retry-After": "1"} if error.status == 429 else {}
    if error.status == 401:
        scheme = "Basic" if request.scope["path"].startswith("/teacher") else "Bearer"
        headers["WWW-Authenticate"] = f'{scheme} realm="viable-harness"'
    return json_response(envelope(error), error.status, headers)
